# Under Set: where the simulator shows a property, its value at creation, and its value in the update if it has one.
Resources: {} # so that the template reader takes this file
Base: { Name: a, DBInstanceClass: db.r6g.large }
Scenes:
  - Set:
      AutoMinorVersionUpgrade: [/Member/AutoMinorVersionUpgrade, false, true]
      AvailabilityZone: [/Member/AvailabilityZone, us-east-1b]
      CACertificateIdentifier: [/Member/CACertificateIdentifier, rds-ca-rsa4096-g1, rds-ca-ecc384-g1]
      CertificateRotationRestart: [/Sent/CertificateRotationRestart, null, false]
      CopyTagsToSnapshot: [/Member/CopyTagsToSnapshot, true, false]
      DBInstanceClass: [/Member/DBInstanceClass, db.r6g.large, db.r7g.xlarge]
      DBInstanceIdentifier: [/Member/DBInstanceIdentifier, first]
      DBParameterGroupName: [/Member/DBParameterGroups/0/DBParameterGroupName, one, two]
      DBSubnetGroupName: [/Member/DBSubnetGroup/DBSubnetGroupName, private]
      EnablePerformanceInsights: [/Member/PerformanceInsightsEnabled, true]
      Engine: [/Member/Engine, aurora-mysql]
      MonitoringInterval: [/Member/MonitoringInterval, 30, 60]
      MonitoringRoleArn:
        [/Member/MonitoringRoleArn, "arn:aws:iam::123456789012:role/one", "arn:aws:iam::123456789012:role/two"]
      PerformanceInsightsKMSKeyId:
        [/Member/PerformanceInsightsKMSKeyId, "arn:aws:kms:us-east-1:123456789012:key/22222222-2222-2222-2222-222222222222"]
      PerformanceInsightsRetentionPeriod: [/Member/PerformanceInsightsRetentionPeriod, 31, 62]
      PreferredMaintenanceWindow: [/Member/PreferredMaintenanceWindow, "mon:08:00-mon:09:00", "tue:08:00-tue:09:00"]
      PromotionTier: [/Member/PromotionTier, 5, 0]
      PubliclyAccessible: [/Member/PubliclyAccessible, true, false]
      Tags: [/Member/TagList, [{ Key: team, Value: red }], [{ Key: stage, Value: live }]]

  - Set:
      DBInstanceIdentifier: [/Member/DBInstanceIdentifier, first, second]
      EnablePerformanceInsights: [/Member/PerformanceInsightsEnabled, false, true]

Refused:
  AdditionalStorageVolumes: any
  AllocatedStorage: any
  AllowMajorVersionUpgrade: any
  ApplyImmediately: false
  AssociatedRoles: any
  AutomaticBackupReplicationKmsKeyId: any
  AutomaticBackupReplicationRegion: any
  AutomaticBackupReplicationRetentionPeriod: any
  BackupRetentionPeriod: any
  BackupTarget: any
  CharacterSetName: any
  CustomIAMInstanceProfile: any
  DBClusterIdentifier: any
  DBClusterSnapshotIdentifier: any
  DBName: any
  DBSecurityGroups: any
  DBSnapshotIdentifier: any
  DBSystemId: any
  DatabaseInsightsMode: any
  DedicatedLogVolume: any
  DeleteAutomatedBackups: any
  DeletionProtection: any
  Domain: any
  DomainAuthSecretArn: any
  DomainDnsIps: any
  DomainFqdn: any
  DomainIAMRoleName: any
  DomainOu: any
  EnableCloudwatchLogsExports: any
  EnableIAMDatabaseAuthentication: any
  EngineLifecycleSupport: any
  EngineVersion: any
  Iops: any
  KmsKeyId: any
  LicenseModel: any
  ManageMasterUserPassword: any
  MasterUserAuthenticationType: any
  MasterUserPassword: any
  MasterUserSecret: any
  MasterUsername: any
  MaxAllocatedStorage: any
  MultiAZ: true
  NcharCharacterSetName: any
  NetworkType: any
  OptionGroupName: any
  Port: any
  PreferredBackupWindow: any
  ProcessorFeatures: any
  ReplicaMode: any
  RestoreTime: any
  SourceDBClusterIdentifier: any
  SourceDBInstanceAutomatedBackupsArn: any
  SourceDBInstanceIdentifier: any
  SourceDbiResourceId: any
  SourceRegion: any
  StorageEncrypted: any
  StorageThroughput: any
  StorageType: any
  TdeCredentialArn: any
  TdeCredentialPassword: any
  Timezone: any
  UseDefaultProcessorFeatures: any
  UseLatestRestorableTime: any
  VPCSecurityGroups: any
