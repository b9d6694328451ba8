//! Simulated AWS and CloudFormation on a virtual clock.
//!
//! A [`Simulation`] lends the SDK an HTTP client and a clock, and is handed the custom resource function as a
//! JSON-to-JSON callback. It speaks AWS's wire protocols, so the code under test is the code that ships. It is written
//! from AWS's documents and API models, shares no rule with the planner, and is as awkward as AWS: statuses show late,
//! lists come in pages, and a failed upgrade ends in `available`. Routes and durations are illustrative.
//!
//! The same seed and the same steps give the same run.
//!
//! ```
//! use holdfast_sim::{Deployment, Settings, Simulation, StackStatus};
//! use holdfast_template::Template;
//!
//! let mut simulation = Simulation::new(Settings::default(), |_sdk_config| |_event| async { Err("no provider") });
//! let template = Template::parse(
//!     "Resources:
//!        Database:
//!          Type: AWS::RDS::DBCluster
//!          Properties:
//!            { DBClusterIdentifier: shop, Engine: aurora-mysql, MasterUsername: admin, ManageMasterUserPassword: true }",
//! )?;
//! assert_eq!(simulation.deploy(Deployment::new("shop", template))?, StackStatus::CreateComplete);
//! assert!(simulation.cloud().account.rds.cluster("shop").is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Cloud`] holds the [`Account`] and the [`Record`]. Faults go in through [`Cloud::intercept`] and [`Script`].

mod account;
mod api;
mod clock;
mod cloud;
mod cloudformation;
mod faults;
mod iam;
mod kms;
mod lambda;
mod opensearch;
mod rds;
mod record;
mod secrets_manager;
mod settings;
mod simulation;
mod ssm;
mod step_functions;
mod sts;
mod tasks;
mod throttle;
mod wire;
mod world;

pub use account::{Account, Data, Holder, Tags};
pub use api::{ApiError, Service};
pub use cloud::Cloud;
pub use cloudformation::{
    Deployment, OnFailure, Rejection, ResourceStatus, SERVICE_TOKEN, Stack, StackResource, StackStatus,
};
pub use faults::{Fate, Script, UpgradeFailure};
pub use iam::{PROVIDER_TEMPLATE, Role};
pub use kms::Kms;
pub use opensearch::{Domain, DomainPhase, DomainScript, DomainVersion, DroppedUpgrade, PassingError};
pub use rds::{
    BlueGreen, Cluster, Engine, GroupKind, Instance, ParameterGroup, Quotas, Rds, Snapshot, Status, Version,
};
pub use record::{Call, Caller, Entry, Event, Outage, OutageCause, Record, Reply, Request, Served};
pub use secrets_manager::Secret;
pub use settings::{ACCOUNT_ID, Durations, REGION, Settings};
pub use simulation::Simulation;
pub use ssm::Parameter;
pub use step_functions::{Ending, Execution, HistoryEvent, STATE_MACHINE_ARN};
pub use throttle::RateLimit;
