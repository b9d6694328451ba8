Description: A few of the faults and traps that check knows
Parameters:
  Stage: { Type: String }
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
Resources:
  Key:
    Type: AWS::KMS::Key
  Database:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Engine: aurora-postgresql
      EngineVersion: 16.10
      MasterUserPassword: hunter22
      KmsKeyId: !GetAtt Key.Arn
      BackupRetentionPeriod: !If [IsProd, 90, 1]
  Search:
    Type: AWS::OpenSearchService::Domain
Outputs:
  Endpoint:
    Value: !GetAtt Database.Endpoint.Adress
