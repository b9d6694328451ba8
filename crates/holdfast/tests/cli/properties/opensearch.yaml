# Under Set: where the simulator shows a property, its value at creation, and its value in the update if it has one.
Resources: {} # so that the template reader takes this file
Base: { DomainName: search }
Scenes:
  - Set:
      AIMLOptions:
        - /Domain/AIMLOptions
        - { S3VectorsEngine: { Enabled: true }, ServerlessVectorAcceleration: { Enabled: true } }
        - { S3VectorsEngine: { Enabled: false }, ServerlessVectorAcceleration: { Enabled: false } }
      AcceptedWarnings: [/Sent/AcceptedWarnings, null, [SomeWarning]]
      AccessPolicies:
        - /Domain/AccessPolicies
        - { Version: "2012-10-17", Statement: [{ Effect: Allow, Principal: { AWS: "*" }, Action: "es:ESHttpGet" }] }
        - { Version: "2012-10-17", Statement: [{ Effect: Deny, Principal: { AWS: "*" }, Action: "es:ESHttpPut" }] }
      AdvancedOptions:
        [/Domain/AdvancedOptions, { indices.fielddata.cache.size: "30" }, { indices.fielddata.cache.size: "40" }]
      AdvancedSecurityOptions:
        - /Domain/AdvancedSecurityOptions
        - Enabled: true
          InternalUserDatabaseEnabled: true
          MasterUserOptions: { MasterUserName: owner, MasterUserPassword: First-password1 }
          IAMFederationOptions: { Enabled: true, RolesKey: roles, SubjectKey: subject }
          JWTOptions: { Enabled: true, PublicKey: first-key, RolesKey: roles, SubjectKey: subject }
          SAMLOptions:
            Enabled: true
            Idp: { EntityId: first, MetadataContent: <first/> }
            MasterBackendRole: admins
            MasterUserName: ada
            RolesKey: roles
            SessionTimeoutMinutes: 30
            SubjectKey: subject
        - Enabled: true
          AnonymousAuthEnabled: true
          InternalUserDatabaseEnabled: false
          MasterUserOptions: { MasterUserARN: "arn:aws:iam::123456789012:role/master" }
          IAMFederationOptions: { Enabled: true, RolesKey: groups, SubjectKey: user }
          JWTOptions: { Enabled: true, PublicKey: second-key, RolesKey: groups, SubjectKey: user }
          SAMLOptions:
            Enabled: true
            Idp: { EntityId: second, MetadataContent: <second/> }
            MasterBackendRole: owners
            MasterUserName: bo
            RolesKey: groups
            SessionTimeoutMinutes: 90
            SubjectKey: user
      AutomatedSnapshotPauseOptions:
        - /Domain/AutomatedSnapshotPauseOptions
        - { Enabled: true, StartTime: "2026-01-06T00:00:00Z", EndTime: "2026-01-07T00:00:00Z" }
        - { Enabled: false }
      ClusterConfig:
        - /Domain/ClusterConfig
        - InstanceType: r6g.large.search
          InstanceCount: 3
          DedicatedMasterEnabled: true
          DedicatedMasterType: m6g.large.search
          DedicatedMasterCount: 5
          ZoneAwarenessEnabled: true
          ZoneAwarenessConfig: { AvailabilityZoneCount: 3 }
          MultiAZWithStandbyEnabled: true
          WarmEnabled: true
          WarmType: ultrawarm1.medium.search
          WarmCount: 2
          ColdStorageOptions: { Enabled: true }
          NodeOptions: [{ NodeType: coordinator, NodeConfig: { Enabled: true, Type: m6g.large.search, Count: 3 } }]
        - InstanceType: r6g.xlarge.search
          InstanceCount: 4
          DedicatedMasterEnabled: true
          DedicatedMasterType: m6g.xlarge.search
          DedicatedMasterCount: 3
          ZoneAwarenessEnabled: true
          ZoneAwarenessConfig: { AvailabilityZoneCount: 2 }
          MultiAZWithStandbyEnabled: false
          WarmEnabled: true
          WarmType: ultrawarm1.large.search
          WarmCount: 3
          ColdStorageOptions: { Enabled: false }
          NodeOptions: [{ NodeType: coordinator, NodeConfig: { Enabled: true, Type: m6g.xlarge.search, Count: 2 } }]
      CognitoOptions:
        - /Domain/CognitoOptions
        - { Enabled: true, UserPoolId: one, IdentityPoolId: "us-east-1:1", RoleArn: "arn:aws:iam::123456789012:role/one" }
        - { Enabled: true, UserPoolId: two, IdentityPoolId: "us-east-1:2", RoleArn: "arn:aws:iam::123456789012:role/two" }
      DeploymentStrategyOptions:
        [/Domain/DeploymentStrategyOptions, { DeploymentStrategy: CapacityOptimized }, { DeploymentStrategy: Default }]
      DomainEndpointOptions:
        - /Domain/DomainEndpointOptions
        - EnforceHTTPS: true
          TLSSecurityPolicy: Policy-Min-TLS-1-2-PFS-2023-10
          CustomEndpointEnabled: true
          CustomEndpoint: one.example.com
          CustomEndpointCertificateArn: arn:aws:acm:us-east-1:123456789012:certificate/one
        - EnforceHTTPS: true
          TLSSecurityPolicy: Policy-Min-TLS-1-2-2019-07
          CustomEndpointEnabled: true
          CustomEndpoint: two.example.com
          CustomEndpointCertificateArn: arn:aws:acm:us-east-1:123456789012:certificate/two
      DomainName: [/Domain/DomainName, search]
      EBSOptions:
        - /Domain/EBSOptions
        - { EBSEnabled: true, VolumeType: gp3, VolumeSize: 100, Iops: 4000, Throughput: 250 }
        - { EBSEnabled: true, VolumeType: io1, VolumeSize: 200, Iops: 5000 }
      EncryptionAtRestOptions:
        - /Domain/EncryptionAtRestOptions
        - Enabled: true
          EncryptionMode: NATIVE
          KmsKeyId: arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111
      EngineMode: [/Domain/EngineMode, OPTIMIZED]
      EngineVersion: [/Domain/EngineVersion, OpenSearch_2.17, OpenSearch_2.19]
      IPAddressType: [/Domain/IPAddressType, ipv4, dualstack]
      IdentityCenterOptions:
        - /Domain/IdentityCenterOptions
        - { EnabledAPIAccess: true, IdentityCenterInstanceARN: "arn:aws:sso:::instance/one", SubjectKey: Email, RolesKey: GroupName }
        - { EnabledAPIAccess: true, IdentityCenterInstanceARN: "arn:aws:sso:::instance/two", SubjectKey: UserId, RolesKey: GroupId }
      LogPublishingOptions:
        - /Domain/LogPublishingOptions
        - { AUDIT_LOGS: { Enabled: true, CloudWatchLogsLogGroupArn: "arn:aws:logs:us-east-1:123456789012:log-group:one" } }
        - { INDEX_SLOW_LOGS: { Enabled: true, CloudWatchLogsLogGroupArn: "arn:aws:logs:us-east-1:123456789012:log-group:two" } }
      NodeToNodeEncryptionOptions: [/Domain/NodeToNodeEncryptionOptions, { Enabled: true }]
      OffPeakWindowOptions:
        - /Domain/OffPeakWindowOptions
        - { Enabled: true, OffPeakWindow: { WindowStartTime: { Hours: 22, Minutes: 30 } } }
        - { Enabled: true, OffPeakWindow: { WindowStartTime: { Hours: 0, Minutes: 0 } } }
      SnapshotOptions: [/Domain/SnapshotOptions, { AutomatedSnapshotStartHour: 3 }, { AutomatedSnapshotStartHour: 4 }]
      SoftwareUpdateOptions:
        - /Domain/SoftwareUpdateOptions
        - { AutoSoftwareUpdateEnabled: true, UseLatestServiceSoftwareForBlueGreen: false }
        - { AutoSoftwareUpdateEnabled: false, UseLatestServiceSoftwareForBlueGreen: true }
      Tags: [/Domain/TagList, [{ Key: team, Value: red }], [{ Key: stage, Value: live }]]
      UseCase: [/Domain/UseCase, SEARCH, VECTOR]
      VPCOptions:
        - /Domain/VPCOptions
        - { SubnetIds: [subnet-1, subnet-2, subnet-3], SecurityGroupIds: [sg-1], EgressEnabled: true }
        - { SubnetIds: [subnet-1, subnet-4], SecurityGroupIds: [sg-2], EgressEnabled: false }

  - Set:
      EncryptionAtRestOptions: [/Domain/EncryptionAtRestOptions, { Enabled: false }, { Enabled: true }]
      NodeToNodeEncryptionOptions: [/Domain/NodeToNodeEncryptionOptions, { Enabled: false }, { Enabled: true }]

Refused:
  SkipShardMigrationWait: true
