# Under Set: where the simulator shows a property, its value at creation, and its value in the update if it has one.
Resources: {} # so that the template reader takes this file
Base: { DBInstanceIdentifier: db, Engine: postgres, DBInstanceClass: db.r6g.large, AllocatedStorage: 100 }
Scenes:
  - With: { EngineVersion: "16.8", MasterUsername: owner, ManageMasterUserPassword: true }
    Set:
      AllocatedStorage: [/Instance/AllocatedStorage, 400, 500]
      AssociatedRoles:
        - /Instance/AssociatedRoles
        - [{ RoleArn: "arn:aws:iam::123456789012:role/one", FeatureName: s3Import }]
        - [{ RoleArn: "arn:aws:iam::123456789012:role/two", FeatureName: s3Import }]
      AutoMinorVersionUpgrade: [/Instance/AutoMinorVersionUpgrade, false, true]
      AvailabilityZone: [/Instance/AvailabilityZone, us-east-1b]
      BackupRetentionPeriod: [/Instance/BackupRetentionPeriod, 7, 14]
      CACertificateIdentifier: [/Instance/CACertificateIdentifier, rds-ca-rsa4096-g1, rds-ca-ecc384-g1]
      CertificateRotationRestart: [/Sent/CertificateRotationRestart, null, true]
      CopyTagsToSnapshot: [/Instance/CopyTagsToSnapshot, true, false]
      DBInstanceClass: [/Instance/DBInstanceClass, db.r6g.large, db.m7g.xlarge]
      DBInstanceIdentifier: [/Instance/DBInstanceIdentifier, db]
      DBParameterGroupName: [/Instance/DBParameterGroups/0/DBParameterGroupName, one, two]
      DBSubnetGroupName: [/Instance/DBSubnetGroup/DBSubnetGroupName, private]
      DatabaseInsightsMode: [/Instance/DatabaseInsightsMode, advanced, standard]
      DedicatedLogVolume: [/Instance/DedicatedLogVolume, true, false]
      DeletionProtection: [/Instance/DeletionProtection, true, false]
      Domain: [/Instance/DomainMemberships/0/Domain, d-0000000001, d-0000000002]
      DomainIAMRoleName: [/Instance/DomainMemberships/0/IAMRoleName, one, two]
      EnableCloudwatchLogsExports: [/Instance/EnabledCloudwatchLogsExports, [postgresql], [upgrade]]
      EnableIAMDatabaseAuthentication: [/Instance/IAMDatabaseAuthenticationEnabled, true, false]
      EnablePerformanceInsights: [/Instance/PerformanceInsightsEnabled, true]
      Iops: [/Instance/Iops, 12000, 16000]
      MaxAllocatedStorage: [/Instance/MaxAllocatedStorage, 1000, 2000]
      MonitoringInterval: [/Instance/MonitoringInterval, 30, 60]
      MonitoringRoleArn:
        [/Instance/MonitoringRoleArn, "arn:aws:iam::123456789012:role/one", "arn:aws:iam::123456789012:role/two"]
      NetworkType: [/Instance/NetworkType, DUAL, IPV4]
      OptionGroupName: [/Instance/OptionGroupMemberships/0/OptionGroupName, one, two]
      PerformanceInsightsKMSKeyId:
        [/Instance/PerformanceInsightsKMSKeyId, "arn:aws:kms:us-east-1:123456789012:key/22222222-2222-2222-2222-222222222222"]
      PerformanceInsightsRetentionPeriod: [/Instance/PerformanceInsightsRetentionPeriod, 465, 31]
      Port: [/Instance/Endpoint/Port, 5433, 5434]
      PreferredBackupWindow: [/Instance/PreferredBackupWindow, "01:00-02:00", "02:00-03:00"]
      PreferredMaintenanceWindow: [/Instance/PreferredMaintenanceWindow, "mon:08:00-mon:09:00", "tue:08:00-tue:09:00"]
      PubliclyAccessible: [/Instance/PubliclyAccessible, true, false]
      StorageThroughput: [/Instance/StorageThroughput, 600, 700]
      StorageType: [/Instance/StorageType, gp3]
      Tags: [/Instance/TagList, [{ Key: team, Value: red }], [{ Key: stage, Value: live }]]
      VPCSecurityGroups: [/Instance/VpcSecurityGroups, [sg-1, sg-2], [sg-2, sg-3]]

  - Set:
      DBName: [/Instance/DBName, orders]
      Engine: [/Instance/Engine, postgres]
      EngineLifecycleSupport:
        [/Instance/EngineLifecycleSupport, open-source-rds-extended-support-disabled, open-source-rds-extended-support]
      EngineVersion: [/Instance/EngineVersion, "16.8", "16.10"]
      KmsKeyId: [/Instance/KmsKeyId, "arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111"]
      LicenseModel: [/Instance/LicenseModel, postgresql-license]
      MasterUserPassword: [/Password, first-password, second-password]
      MasterUsername: [/Instance/MasterUsername, owner]
      MultiAZ: [/Instance/MultiAZ, true, false]
      StorageEncrypted: [/Instance/StorageEncrypted, true]
      StorageType: [/Instance/StorageType, gp2, gp3]

  - With: { MasterUsername: owner }
    Set:
      AllowMajorVersionUpgrade: [/Sent/AllowMajorVersionUpgrade, null, true]
      EnablePerformanceInsights: [/Instance/PerformanceInsightsEnabled, true, false]
      EngineVersion: [/Instance/EngineVersion, "16.8", "17.6"]
      ManageMasterUserPassword: [/Sent/ManageMasterUserPassword, true]
      MasterUserAuthenticationType: [/Sent/MasterUserAuthenticationType, password, iam-db-auth]
      MasterUserSecret:
        - /Instance/MasterUserSecret
        - { KmsKeyId: "arn:aws:kms:us-east-1:123456789012:key/33333333-3333-3333-3333-333333333333" }

  - With: { MasterUsername: owner, ManageMasterUserPassword: true }
    Deleted: true
    Set:
      DeleteAutomatedBackups: [/Sent/DeleteAutomatedBackups, true]

  # A restore takes none of these but the snapshot and the key, so the others follow it.
  - Copied: true
    Set:
      BackupRetentionPeriod: [/Instance/BackupRetentionPeriod, 7]
      DBSnapshotIdentifier: [/Sent/DBSnapshotIdentifier, saved]
      KmsKeyId: [/Instance/KmsKeyId, "arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111"]
      MasterUserPassword: [/Password, after-the-restore]
      MaxAllocatedStorage: [/Instance/MaxAllocatedStorage, 1000]
      PreferredMaintenanceWindow: [/Instance/PreferredMaintenanceWindow, "mon:08:00-mon:09:00"]

  - Copied: true
    Set:
      RestoreTime: [/Sent/RestoreTime, "2026-01-05T09:06:00Z"]
      SourceDbiResourceId: [/Sent/SourceDbiResourceId, db-SOURCE]

  - Copied: true
    Set:
      SourceDBInstanceAutomatedBackupsArn:
        [/Sent/SourceDBInstanceAutomatedBackupsArn, "arn:aws:rds:us-east-1:123456789012:auto-backup:ab-source"]
      UseLatestRestorableTime: [/Sent/UseLatestRestorableTime, true]

Refused:
  AdditionalStorageVolumes: any
  ApplyImmediately: false
  AutomaticBackupReplicationKmsKeyId: any
  AutomaticBackupReplicationRegion: any
  AutomaticBackupReplicationRetentionPeriod: any
  BackupTarget: outposts
  CharacterSetName: any
  CustomIAMInstanceProfile: any
  DBClusterIdentifier: any
  DBClusterSnapshotIdentifier: any
  DBSecurityGroups: any
  DBSystemId: any
  DomainAuthSecretArn: any
  DomainDnsIps: any
  DomainFqdn: any
  DomainOu: any
  NcharCharacterSetName: any
  ProcessorFeatures: any
  PromotionTier: 2
  ReplicaMode: any
  SourceDBClusterIdentifier: any
  SourceDBInstanceIdentifier: any
  SourceRegion: any
  TdeCredentialArn: any
  TdeCredentialPassword: any
  Timezone: any
  UseDefaultProcessorFeatures: true
