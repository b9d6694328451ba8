use super::*;

fn warnings(type_name: &str, properties: &str) -> Vec<String> {
    let text = format!("{PREAMBLE}\n  Database: {{ Type: '{type_name}', Properties: {{ {properties} }} }}");
    findings(&text).into_iter().filter(|it| it.rule == Rule::EndOfSupport).map(|it| it.message).collect()
}

#[test]
fn a_version_near_or_past_its_end_is_named_with_the_date_and_what_follows() {
    let (charges, upgrades) = ("charges extra for it", "upgrades it unasked");
    let declined = "Engine: mysql, EngineVersion: 8.0.42, \
                    EngineLifecycleSupport: open-source-rds-extended-support-disabled";
    for (type_name, properties, name, end, consequence) in [
        ("Custom::RdsInstance", "Engine: postgres, EngineVersion: '14'", "postgres 14", "2027-02-28", charges),
        (
            "AWS::RDS::DBCluster",
            "Engine: aurora-postgresql, EngineVersion: '13.9'",
            "aurora-postgresql 13.9",
            "2026-02-28",
            charges,
        ),
        ("AWS::RDS::DBInstance", "Engine: mariadb, EngineVersion: '10.6'", "mariadb 10.6", "2026-12-31", upgrades),
        ("AWS::RDS::DBInstance", declined, "mysql 8.0.42", "2026-07-31", upgrades),
        ("AWS::Elasticsearch::Domain", "ElasticsearchVersion: '7.4'", "Elasticsearch_7.4", "2025-11-07", charges),
        ("Custom::OpenSearchDomain", "EngineVersion: OpenSearch_2.9", "OpenSearch_2.9", "2025-11-07", charges),
    ] {
        let wanted = format!("{name} has standard support only until {end}; after that day AWS {consequence}");
        assert_eq!(warnings(type_name, properties), [wanted]);
    }
}

#[test]
fn a_supported_or_unknown_version_and_a_member_get_no_warning() {
    for properties in [
        "Engine: postgres, EngineVersion: '15.4'",
        "Engine: postgres, EngineVersion: !Ref Stage",
        "Engine: oracle-ee, EngineVersion: '12'",
        "Engine: aurora-postgresql, EngineVersion: '13.9', DBClusterIdentifier: orders",
    ] {
        assert_eq!(warnings("AWS::RDS::DBInstance", properties), NONE, "{properties}");
    }
}
