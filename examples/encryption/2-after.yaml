AWSTemplateFormatVersion: "2010-09-09"
Description: Encrypts the instance, and keeps its data and its endpoint

Resources:
  # Blue/green cannot be used while RDS manages the password.
  Password:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      GenerateSecretString: { ExcludePunctuation: true }

  Database:
    Type: Custom::RdsInstance
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBInstanceIdentifier: billing
      Engine: mysql
      EngineVersion: "8.4.6"
      DBInstanceClass: db.m7g.large
      AllocatedStorage: 200
      BackupRetentionPeriod: 7
      MasterUsername: admin
      MasterUserPassword: !Sub "{{resolve:secretsmanager:${Password}}}"
      StorageEncrypted: true # with alias/aws/rds, unless KmsKeyId names another key
      UpgradeStrategy: BlueGreen
      Switchover: Automatic

Outputs:
  Endpoint:
    Value: !GetAtt Database.Endpoint.Address
