AWSTemplateFormatVersion: "2010-09-09"
Description: Switches over to the copy, and keeps blue

Resources:
  # Blue/green cannot be used while RDS manages the password.
  Password:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      GenerateSecretString: { ExcludePunctuation: true }

  # Green follows blue through the binary log.
  ClusterGroup:
    Type: AWS::RDS::DBClusterParameterGroup
    Properties:
      Description: Turns the binary log on
      Family: aurora-mysql8.0
      Parameters:
        binlog_format: ROW

  Database:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBClusterIdentifier: shop
      Engine: aurora-mysql
      EngineVersion: "8.0.mysql_aurora.3.10.0"
      UpgradeStrategy: BlueGreen
      Switchover: Automatic # was Hold
      DBClusterParameterGroupName: !Ref ClusterGroup
      MasterUsername: admin
      MasterUserPassword: !Sub "{{resolve:secretsmanager:${Password}}}"
      StorageEncrypted: true
      Instances:
        - { Name: a, DBInstanceClass: db.r6g.large }
        - { Name: b, DBInstanceClass: db.r6g.large }

Outputs:
  Endpoint:
    Value: !GetAtt Database.Endpoint.Address
