//! The engines that histories use, and their versions.

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Engine {
    MySql,
    PostgreSql,
    RdsMySql,
    RdsPostgreSql,
    MariaDb,
    OpenSearch,
    /// Declared with the legacy type.
    Elasticsearch,
}

impl Engine {
    pub(crate) const OF_RDS: [Self; 5] =
        [Self::MySql, Self::PostgreSql, Self::RdsMySql, Self::RdsPostgreSql, Self::MariaDb];

    pub(crate) fn is_rds(self) -> bool {
        Self::OF_RDS.contains(&self)
    }

    pub(crate) fn is_standalone(self) -> bool {
        self.is_rds() && !self.is_aurora()
    }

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
            Self::RdsMySql => &["5.7.44", "8.0.36", "8.0.42", "8.4.5", "8.4.7"],
            Self::RdsPostgreSql => &["13.20", "14.17", "14.19", "15.14", "16.10", "17.6"],
            Self::MariaDb => &["10.5.25", "10.6.18", "10.6.22", "10.11.13", "11.4.7"],
            Self::OpenSearch => {
                &["OpenSearch_1.2", "OpenSearch_1.3", "OpenSearch_2.9", "OpenSearch_2.19", "OpenSearch_3.1"]
            }
            Self::Elasticsearch => &["6.7", "6.8", "7.4", "7.10", "OpenSearch_1.3"],
        }
    }

    pub(crate) fn is_postgresql(self) -> bool {
        matches!(self, Self::PostgreSql | Self::RdsPostgreSql)
    }

    /// The parameter group family of a version of RDS.
    pub(crate) fn family(self, version: &str) -> String {
        let major: Vec<_> = version.split('.').take(if self.is_postgresql() { 1 } else { 2 }).collect();
        format!("{}{}", self.name(), major.join("."))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::MySql => "aurora-mysql",
            Self::PostgreSql => "aurora-postgresql",
            Self::RdsMySql => "mysql",
            Self::RdsPostgreSql => "postgres",
            Self::MariaDb => "mariadb",
            Self::OpenSearch => "OpenSearch",
            Self::Elasticsearch => "Elasticsearch",
        }
    }

    pub(crate) fn holdfast_type(self) -> &'static str {
        match self {
            Self::MySql | Self::PostgreSql => "Custom::RdsCluster",
            Self::RdsMySql | Self::RdsPostgreSql | Self::MariaDb => "Custom::RdsInstance",
            Self::OpenSearch => "Custom::OpenSearchDomain",
            Self::Elasticsearch => "Custom::ElasticsearchDomain",
        }
    }

    pub(crate) fn native_type(self) -> &'static str {
        match self {
            Self::MySql | Self::PostgreSql => "AWS::RDS::DBCluster",
            Self::RdsMySql | Self::RdsPostgreSql | Self::MariaDb => "AWS::RDS::DBInstance",
            Self::OpenSearch => "AWS::OpenSearchService::Domain",
            Self::Elasticsearch => "AWS::Elasticsearch::Domain",
        }
    }

    pub(crate) fn name_property(self) -> &'static str {
        match self {
            Self::MySql | Self::PostgreSql => "DBClusterIdentifier",
            Self::RdsMySql | Self::RdsPostgreSql | Self::MariaDb => "DBInstanceIdentifier",
            Self::OpenSearch | Self::Elasticsearch => "DomainName",
        }
    }

    /// An instance's members are its replicas.
    pub(crate) fn members_property(self) -> &'static str {
        if self.is_standalone() { "Replicas" } else { "Instances" }
    }

    pub(crate) fn version_property(self) -> &'static str {
        if self == Self::Elasticsearch { "ElasticsearchVersion" } else { "EngineVersion" }
    }
}
