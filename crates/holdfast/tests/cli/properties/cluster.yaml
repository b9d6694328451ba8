# Under Set: where the simulator shows a property, its value at creation, and its value in the update if it has one.
Resources: {} # so that the template reader takes this file
Base:
  { DBClusterIdentifier: db, Engine: aurora-mysql, Instances: [{ Name: a, DBInstanceClass: db.r6g.large }] }
Scenes:
  - Set:
      AssociatedRoles:
        - /Cluster/AssociatedRoles
        - [{ RoleArn: "arn:aws:iam::123456789012:role/one", FeatureName: s3Import }]
        - [{ RoleArn: "arn:aws:iam::123456789012:role/two", FeatureName: s3Import }]
      AutoMinorVersionUpgrade: [/Cluster/AutoMinorVersionUpgrade, false, true]
      AvailabilityZones: [/Cluster/AvailabilityZones, [us-east-1e, us-east-1f]]
      BacktrackWindow: [/Cluster/BacktrackWindow, 3600, 7200]
      BackupRetentionPeriod: [/Cluster/BackupRetentionPeriod, 7, 14]
      CopyTagsToSnapshot: [/Cluster/CopyTagsToSnapshot, true, false]
      DBClusterIdentifier: [/Cluster/DBClusterIdentifier, db]
      DBClusterParameterGroupName: [/Cluster/DBClusterParameterGroup, one, two]
      DBSubnetGroupName: [/Cluster/DBSubnetGroup, private]
      DatabaseInsightsMode: [/Cluster/DatabaseInsightsMode, advanced, standard]
      DatabaseName: [/Cluster/DatabaseName, orders]
      DeletionProtection: [/Cluster/DeletionProtection, true, false]
      Domain: [/Cluster/DomainMemberships/0/Domain, d-0000000001, d-0000000002]
      DomainIAMRoleName: [/Cluster/DomainMemberships/0/IAMRoleName, one, two]
      EnableCloudwatchLogsExports: [/Cluster/EnabledCloudwatchLogsExports, [audit, error], [error, slowquery]]
      EnableHttpEndpoint: [/Cluster/HttpEndpointEnabled, true, false]
      EnableIAMDatabaseAuthentication: [/Cluster/IAMDatabaseAuthenticationEnabled, true, false]
      EnableLocalWriteForwarding: [/Sent/EnableLocalWriteForwarding, true, false]
      Engine: [/Cluster/Engine, aurora-mysql]
      EngineLifecycleSupport:
        [/Cluster/EngineLifecycleSupport, open-source-rds-extended-support-disabled, open-source-rds-extended-support]
      EngineVersion: [/Cluster/EngineVersion, 8.0.mysql_aurora.3.08.2, 8.0.mysql_aurora.3.10.0]
      KmsKeyId: [/Cluster/KmsKeyId, "arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111"]
      MasterUserAuthenticationType: [/Sent/MasterUserAuthenticationType, password]
      MasterUserPassword: [/Password, first-password, second-password]
      MasterUsername: [/Cluster/MasterUsername, owner]
      MonitoringInterval: [/Cluster/MonitoringInterval, 30, 60]
      MonitoringRoleArn:
        [/Cluster/MonitoringRoleArn, "arn:aws:iam::123456789012:role/one", "arn:aws:iam::123456789012:role/two"]
      NetworkType: [/Cluster/NetworkType, DUAL, IPV4]
      PerformanceInsightsEnabled: [/Cluster/PerformanceInsightsEnabled, true]
      PerformanceInsightsKmsKeyId:
        [/Cluster/PerformanceInsightsKMSKeyId, "arn:aws:kms:us-east-1:123456789012:key/22222222-2222-2222-2222-222222222222"]
      PerformanceInsightsRetentionPeriod: [/Cluster/PerformanceInsightsRetentionPeriod, 465, 31]
      Port: [/Cluster/Port, 3307, 3308]
      PreferredBackupWindow: [/Cluster/PreferredBackupWindow, "01:00-02:00", "02:00-03:00"]
      PreferredMaintenanceWindow: [/Cluster/PreferredMaintenanceWindow, "mon:08:00-mon:09:00", "tue:08:00-tue:09:00"]
      ServerlessV2ScalingConfiguration:
        - /Cluster/ServerlessV2ScalingConfiguration
        - { MinCapacity: 0, MaxCapacity: 4, SecondsUntilAutoPause: 600 }
        - { MinCapacity: 0.5, MaxCapacity: 8 }
      StorageEncrypted: [/Cluster/StorageEncrypted, true]
      StorageType: [/Cluster/StorageType, null, aurora-iopt1]
      Tags: [/Cluster/TagList, [{ Key: team, Value: red }], [{ Key: stage, Value: live }]]
      VpcSecurityGroupIds: [/Cluster/VpcSecurityGroups, [sg-1, sg-2], [sg-2, sg-3]]

  - With: { MasterUsername: owner, AllowMajorVersionUpgrade: true }
    Set:
      DBInstanceParameterGroupName: [/Member/DBParameterGroups/0/DBParameterGroupName, null, next]
      EngineVersion: [/Cluster/EngineVersion, 8.0.mysql_aurora.3.10.0, 8.4.mysql_aurora.8.4.8]
      ManageMasterUserPassword: [/Sent/ManageMasterUserPassword, true]
      MasterUserSecret:
        - /Cluster/MasterUserSecret
        - { KmsKeyId: "arn:aws:kms:us-east-1:123456789012:key/33333333-3333-3333-3333-333333333333" }
      PerformanceInsightsEnabled: [/Cluster/PerformanceInsightsEnabled, true, false]
      StorageType: [/Cluster/StorageType, aurora-iopt1]

  - With: { MasterUsername: owner, ManageMasterUserPassword: true }
    Set:
      MasterUserAuthenticationType: [/Sent/MasterUserAuthenticationType, password, iam-db-auth]
      ReplicationSourceIdentifier: [/Cluster/ReplicationSourceIdentifier, "arn:aws:rds:us-east-1:123456789012:cluster:source"]

  - With: { MasterUsername: owner, ManageMasterUserPassword: true }
    Deleted: true
    Set:
      DeleteAutomatedBackups: [/Sent/DeleteAutomatedBackups, true]

  - With: { Engine: aurora-postgresql, SnapshotIdentifier: of-postgresql, EnableIAMDatabaseAuthentication: true }
    Set:
      EnableInternetAccessGateway: [/Cluster/InternetAccessGatewayEnabled, true]
      EnableVPCNetworking: [/Cluster/VPCNetworkingEnabled, false]

  - Copied: true
    Set:
      MasterUserPassword: [/Password, after-the-restore]
      PreferredMaintenanceWindow: [/Cluster/PreferredMaintenanceWindow, "mon:08:00-mon:09:00"]
      SnapshotIdentifier: [/Sent/SnapshotIdentifier, saved]

  - Copied: true
    Set:
      RestoreType: [/Sent/RestoreType, copy-on-write]
      SourceDBClusterIdentifier: [/Sent/SourceDBClusterIdentifier, source]
      UseLatestRestorableTime: [/Sent/UseLatestRestorableTime, true]

  - Copied: true
    Set:
      RestoreToTime: [/Sent/RestoreToTime, "2026-01-05T09:03:00Z"]
      SourceDbClusterResourceId: [/Sent/SourceDbClusterResourceId, cluster-SOURCE]

Refused:
  AllocatedStorage: 100
  ClusterScalabilityType: limitless
  DBClusterInstanceClass: db.r6gd.large
  DBSystemId: orcl
  EnableGlobalWriteForwarding: true
  EngineMode: serverless
  GlobalClusterIdentifier: world
  Iops: 3000
  PubliclyAccessible: true
  ScalingConfiguration: { AutoPause: true }
  SourceRegion: eu-west-1
  WithExpressConfiguration: true
