mod instances;
mod references;
mod selection;
mod twins;

use holdfast_template::{Inputs, Template};

use super::{Adoption, Error, adopt};

/// A named cluster, to which a test appends properties, attributes or other resources.
const CLUSTER: &str = "\
Resources:
  Db:
    Type: AWS::RDS::DBCluster
    Properties:
      DBClusterIdentifier: shop
      Engine: aurora-mysql
";

/// A member of [`CLUSTER`], to which a test appends.
const MEMBER: &str = "  Writer:
    Type: AWS::RDS::DBInstance
    Properties:
      DBClusterIdentifier: !Ref Db
      DBInstanceClass: db.r6g.large
";

fn attempt(text: &str) -> Result<Adoption, Error> {
    adopt(&Template::parse(text).unwrap(), &Inputs::default(), None)
}

fn adopted(text: &str) -> Adoption {
    let adoption = attempt(text).unwrap();
    assert!(adoption.problems.is_empty(), "{:?}", adoption.problems);
    adoption
}

/// The `Resources` of each step, as JSON.
fn resources(text: &str) -> [serde_json::Value; 2] {
    adopted(text).steps.map(|step| step.root().to_json()["Resources"].take())
}
