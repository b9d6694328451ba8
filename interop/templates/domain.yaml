Description: A domain for Holdfast's live check, which deletes it

Parameters:
  Name: { Type: String }
  Version: { Type: String }

Resources:
  # Without an access policy, the domain admits nobody from outside the account.
  Database:
    Type: Custom::OpenSearchDomain
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DomainName: !Ref Name
      EngineVersion: !Ref Version
      AllowMajorVersionUpgrade: true
      OnDelete: Delete
      ClusterConfig: { InstanceType: t3.medium.search, InstanceCount: 1 }
      EBSOptions: { EBSEnabled: true, VolumeType: gp3, VolumeSize: 10 }

  SecondHour:
    Type: Custom::HoldfastRelay
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Operation: !GetAtt Database.Operation

Outputs:
  Endpoint:
    Value: !GetAtt Database.DomainEndpoint
