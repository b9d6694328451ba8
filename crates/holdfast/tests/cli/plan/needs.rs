//! What a database needs, where each link of the chain is in another stack.

use super::tree::Tree;

const ROOT: &str = "Resources:
  Keys: { Type: AWS::CloudFormation::Stack, Properties: { TemplateURL: keys.yaml } }
  Network: { Type: AWS::CloudFormation::Stack, Properties: { TemplateURL: network.yaml } }
  Alias: { Type: AWS::KMS::Alias, Properties: { AliasName: alias/shop, TargetKeyId: !GetAtt Keys.Outputs.Storage } }
  Login:
    Type: AWS::SecretsManager::Secret
    Properties:
      Name: shop-login
      KmsKeyId: !GetAtt Keys.Outputs.Secrets
      GenerateSecretString: { SecretStringTemplate: '{\"username\":\"app\"}', GenerateStringKey: password }
  Data:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: data.yaml
      Parameters: { Subnet: !GetAtt Network.Outputs.Subnet, SecretsKey: !GetAtt Keys.Outputs.Secrets }
";
const KEYS: &str = "Resources:
  Storage: { Type: AWS::KMS::Key, Properties: { Description: storage } }
  Secrets: { Type: AWS::KMS::Key, Properties: { Description: secrets } }
  Key: { Type: AWS::KMS::Key, Properties: { Description: spare } }
Outputs: { Storage: { Value: !Ref Storage }, Secrets: { Value: !GetAtt Secrets.Arn } }
";
const NETWORK: &str = "Resources:
  Vpc: { Type: AWS::EC2::VPC, Properties: { CidrBlock: 10.0.0.0/16 } }
  A: { Type: AWS::EC2::Subnet, Properties: { VpcId: !Ref Vpc, CidrBlock: 10.0.1.0/24 } }
  B: { Type: AWS::EC2::Subnet, Properties: { VpcId: !Ref Vpc, CidrBlock: 10.0.2.0/24 } }
Outputs: { Subnet: { Value: !Ref A } }
";
const DATA: &str = "Parameters: { Subnet: { Type: String }, SecretsKey: { Type: String } }
Resources:
  Key: { Type: Custom::Key, Properties: { ServiceToken: token } }
  Db:
    Type: AWS::RDS::DBInstance
    Properties:
      KmsKeyId: !Sub 'arn:aws:kms:${AWS::Region}:${AWS::AccountId}:alias/shop'
      MasterUsername: '{{resolve:secretsmanager:shop-login:SecretString:username}}'
      MasterUserPassword: '{{resolve:secretsmanager:shop-login:SecretString:password}}'
  Managed:
    Type: AWS::RDS::DBCluster
    Properties: { KmsKeyId: !Ref Key, ManageMasterUserPassword: true, MasterUserSecret: { KmsKeyId: !Ref SecretsKey } }
  Search: { Type: AWS::OpenSearchService::Domain, Properties: { VPCOptions: { SubnetIds: [!Ref Subnet] } } }
";

fn shop() -> Tree {
    Tree::of(&[("root.yaml", ROOT), ("keys.yaml", KEYS), ("network.yaml", NETWORK), ("data.yaml", DATA)])
}

#[test]
fn a_key_is_followed_through_an_alias_in_a_third_stack() {
    let plan = shop().plan(&[("keys.yaml", "Description: storage", "Enabled: false")]);
    plan.exits(1).has("Data/Db", "unchanged", "Storage in the stack Keys is disabled");
}

#[test]
fn the_key_of_a_password_is_followed() {
    let plan = shop().plan(&[("keys.yaml", "Description: secrets", "Enabled: false")]);
    for database in ["Data/Db", "Data/Managed"] {
        plan.exits(1).has(database, "unchanged", "password cannot be read");
    }
}

#[test]
fn the_same_logical_id_in_another_stack_is_another_resource() {
    shop().plan(&[("keys.yaml", "Description: spare", "Enabled: false")]).exits(0);
}

#[test]
fn a_user_name_is_read_from_another_stacks_secret() {
    shop().plan(&[("root.yaml", "app", "admin")]).exits(1).has("Data/Db", "unknown", "Login in the top-level stack");
}

#[test]
fn a_domain_moves_only_within_another_stacks_vpc() {
    shop().plan(&[("network.yaml", "!Ref A", "!Ref B")]).exits(0).has("Data/Search", "in-place", "blue/green");
    shop().plan(&[("network.yaml", "0.0/16", "0.0/17")]).exits(1).has("Data/Search", "refused", "another VPC");
}
