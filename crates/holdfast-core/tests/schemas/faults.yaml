Description: With schemas/, cfn-lint must report each marked line under the rule that marks it, and no other line
Parameters:
  Stage: { Type: String }
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
Resources:
  Database:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Engine: aurora-postgresql
      EngineVersion: 16.4
      OnDelete: snapshot
      StorageType: ""
      Port: "5432"
      PubliclyAccessible: false
      EnableGlobalWriteForwarding: true # E3030
      BackupRetensionPeriod: 7 # E3002
      BackupRetentionPeriod: !If [IsProd, 90, 1] # E3034
      GlobalClusterIdentifier: world # E3002
      NetworkType: IPV6 # E3030
      DeletionProtection: perhaps # E3012
      Instances:
        - { Name: a, DBInstanceClass: db.r6g.large, MultiAZ: "false" }
        - { Name: b } # E3003
  Search:
    Type: Custom::OpenSearchDomain
    Properties: # E3003
      AccessPolicies: { Statement: [] }
      AdvancedOptions: { rest.action.multi.allow_explicit_index: true }
      LogPublishingOptions:
        SLOW_LOGS: { Enabled: true } # E3002
  Legacy:
    Type: Custom::ElasticsearchDomain
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      ElasticsearchVersion: "7.10"
      ClusterConfig: {} # E3002
  Hour2:
    Type: Custom::HoldfastRelay
    Properties: # E3003
      ServiceToken: !ImportValue HoldfastServiceToken
Outputs:
  Member:
    Value: !GetAtt Database.Instances.a.Id
