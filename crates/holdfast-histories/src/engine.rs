//! The engines that histories use, and their versions.

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Engine {
    MySql,
    PostgreSql,
    OpenSearch,
    /// Declared with the legacy type.
    Elasticsearch,
}

impl Engine {
    pub(crate) fn is_aurora(self) -> bool {
        matches!(self, Self::MySql | Self::PostgreSql)
    }

    /// Oldest first, and chosen so that some routes take several hops.
    pub(crate) fn versions(self) -> &'static [&'static str] {
        match self {
            Self::MySql => &[
                "5.7.mysql_aurora.2.11.2",
                "5.7.mysql_aurora.2.12.6",
                "8.0.mysql_aurora.3.04.0",
                "8.0.mysql_aurora.3.08.2",
                "8.0.mysql_aurora.3.10.0",
                "8.4.mysql_aurora.8.4.7",
            ],
            Self::PostgreSql => &["14.15", "15.3", "15.12", "16.8", "16.10", "17.6"],
            Self::OpenSearch => {
                &["OpenSearch_1.2", "OpenSearch_1.3", "OpenSearch_2.9", "OpenSearch_2.19", "OpenSearch_3.1"]
            }
            Self::Elasticsearch => &["6.7", "6.8", "7.4", "7.10", "OpenSearch_1.3"],
        }
    }

    /// The parameter group family of an Aurora version.
    pub(crate) fn family(self, version: &str) -> String {
        let length = if self == Self::MySql { "8.0".len() } else { "16".len() };
        format!("{}{version:.length$}", self.aurora_name())
    }

    pub(crate) fn aurora_name(self) -> &'static str {
        if self == Self::MySql { "aurora-mysql" } else { "aurora-postgresql" }
    }

    pub(crate) fn holdfast_type(self) -> &'static str {
        match self {
            Self::MySql | Self::PostgreSql => "Custom::RdsCluster",
            Self::OpenSearch => "Custom::OpenSearchDomain",
            Self::Elasticsearch => "Custom::ElasticsearchDomain",
        }
    }

    pub(crate) fn native_type(self) -> &'static str {
        match self {
            Self::MySql | Self::PostgreSql => "AWS::RDS::DBCluster",
            Self::OpenSearch => "AWS::OpenSearchService::Domain",
            Self::Elasticsearch => "AWS::Elasticsearch::Domain",
        }
    }

    pub(crate) fn name_property(self) -> &'static str {
        if self.is_aurora() { "DBClusterIdentifier" } else { "DomainName" }
    }

    pub(crate) fn version_property(self) -> &'static str {
        if self == Self::Elasticsearch { "ElasticsearchVersion" } else { "EngineVersion" }
    }
}
