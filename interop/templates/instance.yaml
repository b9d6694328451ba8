Description: An instance with a replica for Holdfast's live check, which deletes them

Parameters:
  Name: { Type: String }
  Version: { Type: String }
  # First RDS manages the password. Blue/green does not allow that, so it is declared before the instance is encrypted.
  Stage: { Type: String, AllowedValues: [managed, declared, encrypted] }
  SubnetGroup: { Type: String }

Conditions:
  HasSubnetGroup: !Not [!Equals [!Ref SubnetGroup, ""]]
  IsManaged: !Equals [!Ref Stage, managed]
  IsEncrypted: !Equals [!Ref Stage, encrypted]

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
    Type: Custom::RdsInstance
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBInstanceIdentifier: !Ref Name
      Engine: postgres
      EngineVersion: !Ref Version
      DBInstanceClass: db.t4g.small
      AllocatedStorage: 20
      MasterUsername: app
      ManageMasterUserPassword: !If [IsManaged, true, false]
      MasterUserPassword: !If [IsManaged, !Ref AWS::NoValue, !Sub "{{resolve:secretsmanager:${Password}}}"]
      DBSubnetGroupName: !If [HasSubnetGroup, !Ref SubnetGroup, !Ref AWS::NoValue]
      PubliclyAccessible: false
      DeleteAutomatedBackups: true
      StorageEncrypted: !If [IsEncrypted, true, false]
      UpgradeStrategy: !If [IsEncrypted, BlueGreen, InPlace]
      Switchover: !If [IsEncrypted, Automatic, !Ref AWS::NoValue]
      Replicas:
        - { Name: a, DBInstanceClass: db.t4g.small, PubliclyAccessible: false }

Outputs:
  Endpoint:
    Value: !GetAtt Database.Endpoint.Address
  ReplicaEndpoint:
    Value: !GetAtt Database.Replicas.a.Endpoint.Address
  Notes:
    Value: !Sub "Holdfast says: ${Database.Notes}"
