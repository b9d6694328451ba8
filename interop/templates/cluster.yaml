Description: A cluster for Holdfast's live check, which deletes it

Parameters:
  Name: { Type: String }
  Version: { Type: String }
  Username: { Type: String }
  SubnetGroup: { Type: String }

Conditions:
  HasSubnetGroup: !Not [!Equals [!Ref SubnetGroup, ""]]

Resources:
  Password:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      # Spelled out, because MiniStack ignores ExcludePunctuation.
      GenerateSecretString:
        ExcludeCharacters: '!"#$%&''()*+,-./:;<=>?@[\]^_`{|}~'

  Database:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBClusterIdentifier: !Ref Name
      Engine: aurora-postgresql
      EngineVersion: !Ref Version
      MasterUsername: !Ref Username
      MasterUserPassword: !Sub "{{resolve:secretsmanager:${Password}}}"
      DBSubnetGroupName: !If [HasSubnetGroup, !Ref SubnetGroup, !Ref AWS::NoValue]
      StorageEncrypted: true
      Instances:
        - { Name: z, DBInstanceClass: db.t4g.medium, PubliclyAccessible: false }
        - { Name: a, DBInstanceClass: db.t4g.medium, PubliclyAccessible: false }

Outputs:
  Version:
    Value: !GetAtt Database.EngineVersion
  Endpoint:
    Value: !GetAtt Database.Endpoint.Address
  Notes:
    Value: !Sub "Holdfast says: ${Database.Notes}"
