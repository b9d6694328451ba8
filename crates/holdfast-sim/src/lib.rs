//! Simulated AWS and CloudFormation on a virtual clock.
//!
//! A [`Simulation`] lends the SDK an HTTP client and a clock, and is handed the custom resource function as a
//! JSON-to-JSON callback. It speaks AWS's wire protocols, so the code under test is the code that ships. It is written
//! from AWS's documents and API models, shares no rule with the planner, and is as awkward as AWS: statuses show late,
//! lists come in pages, and a failed upgrade ends in `available`. Routes follow AWS's upgrade
//! tables. Durations are illustrative.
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
//!
//! # Layers
//!
//! From the bottom up, each in a folder:
//!
//! 1. `api` is the vocabulary of AWS's APIs: parameters, errors, pages, tags and ARNs. `settings` lies beside it.
//! 2. `wire` turns HTTP requests into calls, and answers into responses.
//! 3. `services` has RDS, OpenSearch, IAM and the smaller services: the state of each, and its actions.
//! 4. `cloudformation` deploys stacks by calling the services.
//! 5. `cloud` joins all their state into one [`Account`], routes calls, injects faults and keeps the [`Record`].
//! 6. `simulation` runs the function, its state machine and the stacks as tasks on the virtual clock.
//!
//! Imports point down, with one exception. The services and CloudFormation are handed the [`Cloud`] or its
//! [`Account`], because an action reads other services' state and schedules its own effects. So they import `cloud`.

mod api;
mod cloud;
mod cloudformation;
mod services;
mod settings;
mod simulation;
mod wire;

pub use api::arn::{SERVICE_TOKEN, STATE_MACHINE_ARN};
pub use api::{ApiError, Service, Tags};
pub use cloud::{
    Account, Call, Caller, Cloud, Data, Entry, Event, Fate, Holder, Outage, OutageCause, RateLimit, Record, Reply,
    Request, Script, Served, UpgradeFailure,
};
pub use cloudformation::{
    Deployment, OnFailure, OpaqueDatabase, Rejection, ResourceStatus, Stack, StackResource, StackStatus,
};
pub use services::iam::{PROVIDER_TEMPLATE, Role};
pub use services::kms::Kms;
pub use services::opensearch::{Domain, DomainPhase, DomainScript, DomainVersion, DroppedUpgrade, PassingError};
pub use services::rds::{
    BlueGreen, Cluster, Engine, GroupKind, Instance, InstanceSnapshot, Maintenance, OptionGroup, ParameterGroup,
    Quotas, Rds, Replication, Snapshot, Standalone, Status, Storage, Version,
};
pub use services::secrets_manager::Secret;
pub use services::sns::Message;
pub use services::ssm::Parameter;
pub use services::step_functions::{Ending, Execution, HistoryEvent};
pub use settings::{ACCOUNT_ID, Durations, REGION, Settings};
pub use simulation::Simulation;
