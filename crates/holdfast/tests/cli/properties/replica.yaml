# Under Set: where the simulator shows a property, its value at creation, and its value in the update if it has one.
Resources: {} # so that the template reader takes this file
Base: { Name: a, DBInstanceClass: db.r6g.large }
Scenes:
  - Set:
      AllocatedStorage: [/Replica/AllocatedStorage, 400, 500]
      AssociatedRoles:
        - /Replica/AssociatedRoles
        - [{ RoleArn: "arn:aws:iam::123456789012:role/one", FeatureName: s3Import }]
        - [{ RoleArn: "arn:aws:iam::123456789012:role/two", FeatureName: s3Import }]
      AutoMinorVersionUpgrade: [/Replica/AutoMinorVersionUpgrade, false, true]
      AvailabilityZone: [/Replica/AvailabilityZone, us-east-1b]
      BackupRetentionPeriod: [/Replica/BackupRetentionPeriod, 7, 14]
      CACertificateIdentifier: [/Replica/CACertificateIdentifier, rds-ca-rsa4096-g1, rds-ca-ecc384-g1]
      CertificateRotationRestart: [/Sent/CertificateRotationRestart, null, true]
      CopyTagsToSnapshot: [/Replica/CopyTagsToSnapshot, true, false]
      DBInstanceClass: [/Replica/DBInstanceClass, db.r6g.large, db.m7g.xlarge]
      DBInstanceIdentifier: [/Replica/DBInstanceIdentifier, first]
      DBParameterGroupName: [/Replica/DBParameterGroups/0/DBParameterGroupName, one, two]
      DBSubnetGroupName: [/Replica/DBSubnetGroup/DBSubnetGroupName, private]
      DatabaseInsightsMode: [/Replica/DatabaseInsightsMode, advanced, standard]
      DedicatedLogVolume: [/Replica/DedicatedLogVolume, true, false]
      DeletionProtection: [/Replica/DeletionProtection, true, false]
      Domain: [/Replica/DomainMemberships/0/Domain, d-0000000001, d-0000000002]
      DomainIAMRoleName: [/Replica/DomainMemberships/0/IAMRoleName, one, two]
      EnableCloudwatchLogsExports: [/Replica/EnabledCloudwatchLogsExports, [postgresql], [upgrade]]
      EnableIAMDatabaseAuthentication: [/Replica/IAMDatabaseAuthenticationEnabled, true, false]
      EnablePerformanceInsights: [/Replica/PerformanceInsightsEnabled, true]
      Iops: [/Replica/Iops, 12000, 16000]
      MaxAllocatedStorage: [/Replica/MaxAllocatedStorage, 1000, 2000]
      MonitoringInterval: [/Replica/MonitoringInterval, 30, 60]
      MonitoringRoleArn:
        [/Replica/MonitoringRoleArn, "arn:aws:iam::123456789012:role/one", "arn:aws:iam::123456789012:role/two"]
      NetworkType: [/Replica/NetworkType, DUAL, IPV4]
      OptionGroupName: [/Replica/OptionGroupMemberships/0/OptionGroupName, one, two]
      PerformanceInsightsKMSKeyId:
        [/Replica/PerformanceInsightsKMSKeyId, "arn:aws:kms:us-east-1:123456789012:key/22222222-2222-2222-2222-222222222222"]
      PerformanceInsightsRetentionPeriod: [/Replica/PerformanceInsightsRetentionPeriod, 465, 31]
      Port: [/Replica/Endpoint/Port, 5433, 5434]
      PreferredBackupWindow: [/Replica/PreferredBackupWindow, "01:00-02:00", "02:00-03:00"]
      PreferredMaintenanceWindow: [/Replica/PreferredMaintenanceWindow, "mon:08:00-mon:09:00", "tue:08:00-tue:09:00"]
      PubliclyAccessible: [/Replica/PubliclyAccessible, true, false]
      StorageThroughput: [/Replica/StorageThroughput, 600, 700]
      StorageType: [/Replica/StorageType, gp3]
      Tags: [/Replica/TagList, [{ Key: team, Value: red }], [{ Key: stage, Value: live }]]
      VPCSecurityGroups: [/Replica/VpcSecurityGroups, [sg-1, sg-2], [sg-2, sg-3]]

  - Set:
      EnablePerformanceInsights: [/Replica/PerformanceInsightsEnabled, false, true]
      MultiAZ: [/Replica/MultiAZ, true, false]
      StorageType: [/Replica/StorageType, gp2, gp3]

Refused:
  AdditionalStorageVolumes: any
  AllowMajorVersionUpgrade: any
  ApplyImmediately: false
  AutomaticBackupReplicationKmsKeyId: any
  AutomaticBackupReplicationRegion: any
  AutomaticBackupReplicationRetentionPeriod: any
  BackupTarget: outposts
  CharacterSetName: any
  CustomIAMInstanceProfile: any
  DBClusterIdentifier: any
  DBClusterSnapshotIdentifier: any
  DBName: any
  DBSecurityGroups: any
  DBSnapshotIdentifier: any
  DBSystemId: any
  DeleteAutomatedBackups: any
  DomainAuthSecretArn: any
  DomainDnsIps: any
  DomainFqdn: any
  DomainOu: any
  Engine: any
  EngineLifecycleSupport: any
  EngineVersion: any
  KmsKeyId: any
  LicenseModel: any
  ManageMasterUserPassword: any
  MasterUserAuthenticationType: any
  MasterUserPassword: any
  MasterUserSecret: any
  MasterUsername: any
  NcharCharacterSetName: any
  ProcessorFeatures: any
  PromotionTier: 2
  ReplicaMode: any
  RestoreTime: any
  SourceDBClusterIdentifier: any
  SourceDBInstanceAutomatedBackupsArn: any
  SourceDBInstanceIdentifier: any
  SourceDbiResourceId: any
  SourceRegion: any
  StorageEncrypted: any
  TdeCredentialArn: any
  TdeCredentialPassword: any
  Timezone: any
  UseDefaultProcessorFeatures: true
  UseLatestRestorableTime: any
