//! The stack `shop` on simulated AWS, and the commands that read it.

use std::collections::BTreeMap;

use holdfast_aws::{Aws, stacks};
use holdfast_commands::deployed::Deployed;
use holdfast_commands::{plan, status};
use holdfast_sim::{Caller, Deployment, Service, Settings, Simulation, StackStatus};
use holdfast_template::Template;
use serde_json::Value;

/// An instance with a replica. Tests put their own properties in the place of its `Port`.
pub(crate) const BILLING: &str = "
Resources:
  Billing:
    Type: Custom::RdsInstance
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBInstanceIdentifier: billing
      Engine: mysql
      EngineVersion: '8.0.39'
      DBInstanceClass: db.m6g.large
      AllocatedStorage: 200
      MasterUsername: app
      MasterUserPassword: correct-horse
      Port: 3306
      Replicas: [{ Name: reports, DBInstanceClass: db.m6g.large }]
";

pub(crate) fn example(path: &str) -> String {
    std::fs::read_to_string(format!("{}/../../examples/{path}.yaml", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub(crate) fn deployment(template: &str) -> Deployment {
    Deployment::new("shop", Template::parse(template).unwrap())
}

pub(crate) struct Shop {
    pub simulation: Simulation,
    pub aws: Aws,
}

impl Shop {
    pub(crate) fn with(template: &str) -> Self {
        let mut simulation = holdfast::simulation::with_provider(Settings::default());
        assert_eq!(simulation.deploy(deployment(template)), Ok(StackStatus::CreateComplete));
        Self { aws: Aws::new(simulation.sdk_config()), simulation }
    }

    #[track_caller]
    pub(crate) fn update(&mut self, template: &str) {
        assert_eq!(self.simulation.deploy(deployment(template)), Ok(StackStatus::UpdateComplete));
    }

    /// A call from outside the stack, and its effects.
    pub(crate) fn meddle(&mut self, service: Service, action: &str, parameters: Value) {
        self.simulation.cloud().call(service, action, parameters).unwrap();
        self.simulation.settle();
    }

    pub(crate) fn plan(&mut self, template: &str) -> plan::Report {
        let (aws, new) = (&self.aws, Template::parse(template).unwrap());
        let report = self.simulation.run(async {
            let stack = Deployed::load(aws, "shop").await.unwrap().unwrap();
            let old =
                stacks::parse_returned(&stacks::original_template_text(aws, &stack.stack.id).await.unwrap()).unwrap();
            let inputs = stack.inputs_for(&new, &BTreeMap::new());
            plan::live(aws, &stack, &old, (&new, inputs)).await
        });
        self.assert_only_read();
        report.unwrap()
    }

    pub(crate) fn status(&mut self) -> status::Report {
        let report = self.simulation.run(status::status(&self.aws, "shop")).unwrap();
        self.assert_only_read();
        report
    }

    fn assert_only_read(&self) {
        for served in self.simulation.cloud().record.calls.iter().filter(|it| it.call.caller == Caller::Client) {
            let is_secret = [Service::SecretsManager, Service::Ssm].contains(&served.call.service);
            assert!(!served.call.is_write() && !is_secret, "{served:?}");
        }
    }
}
