//! Why a rehearsal cannot begin. Nothing has been written by then.

use holdfast_core::Refusal;

/// Lines after a message's first give the detail and the way forward.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the upgrade of {logical_id} would be refused\n{}", lines(refusals))]
    Refused { logical_id: String, refusals: Vec<Refusal> },
    #[error("the stack {0} does not exist\nCheck its name, the account and the Region.")]
    NoSuchStack(String),
    #[error("the template has no parameter {0}")]
    NoSuchParameter(String),
    #[error("{0}\nRehearse once that is over.")]
    Busy(String),
    #[error("there is no upgrade to rehearse\n{}", lines(.0))]
    NoUpgrade(Vec<String>),
    #[error("{} are all candidates\nChoose one with --resource.", .0.join(", "))]
    SeveralClusters(Vec<String>),
    #[error("{logical_id} is no Custom::RdsCluster or Custom::RdsInstance of the stack {stack}")]
    NoSuchResource { logical_id: String, stack: String },
    #[error(
        "{property} of {logical_id} has no value until the template is deployed\n\
         If it names a new parameter group, add the group in a deployment of its own, and then rehearse.\n\
         If it comes from a parameter, pass --parameter."
    )]
    Unknown { logical_id: String, property: String },
    #[error("the cluster {0} has no writer, and AWS clones only a cluster that has one")]
    NoWriter(String),
    #[error("the instance {0} has no automated backups to restore a copy from\nDeploy a BackupRetentionPeriod first.")]
    NoBackups(String),
    #[error(
        "a green of {database} waits for its switchover\n\
         Test against it{}, or switch over or discard it before you rehearse.",
        endpoint.as_ref().map(|endpoint| format!(" at {endpoint}")).unwrap_or_default()
    )]
    GreenWaits { database: String, endpoint: Option<String> },
    #[error("the database {0} has the clone's name, but is not this rehearsal's\nRename or delete it.")]
    NameTaken(String),
    #[error(transparent)]
    Template(#[from] holdfast_template::Error),
    #[error(transparent)]
    Aws(#[from] holdfast_aws::Error),
}

impl Error {
    /// Whether the answer is that the upgrade will not work, as opposed to there being no answer.
    pub fn is_verdict(&self) -> bool {
        matches!(self, Self::Refused { .. })
    }
}

fn lines(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}
