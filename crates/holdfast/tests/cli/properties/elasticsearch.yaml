# Under Set: where the simulator shows a property, its value at creation, and its value in the update if it has one.
Resources: {} # so that the template reader takes this file
Base: { DomainName: search }
Scenes:
  - Set:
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
        - Enabled: true
          AnonymousAuthEnabled: true
          InternalUserDatabaseEnabled: false
          MasterUserOptions: { MasterUserARN: "arn:aws:iam::123456789012:role/master" }
      CognitoOptions:
        - /Domain/CognitoOptions
        - { Enabled: true, UserPoolId: one, IdentityPoolId: "us-east-1:1", RoleArn: "arn:aws:iam::123456789012:role/one" }
        - { Enabled: false }
      DomainEndpointOptions:
        - /Domain/DomainEndpointOptions
        - EnforceHTTPS: true
          TLSSecurityPolicy: Policy-Min-TLS-1-2-PFS-2023-10
          CustomEndpointEnabled: true
          CustomEndpoint: one.example.com
          CustomEndpointCertificateArn: arn:aws:acm:us-east-1:123456789012:certificate/one
        - { EnforceHTTPS: true, CustomEndpointEnabled: false }
      DomainName: [/Domain/DomainName, search]
      EBSOptions:
        - /Domain/EBSOptions
        - { EBSEnabled: true, VolumeType: io1, VolumeSize: 100, Iops: 4000 }
        - { EBSEnabled: true, VolumeType: gp2, VolumeSize: 200 }
      ElasticsearchClusterConfig:
        - /Domain/ClusterConfig
        - InstanceType: r5.xlarge.elasticsearch
          InstanceCount: 3
          DedicatedMasterEnabled: true
          DedicatedMasterType: m5.large.elasticsearch
          DedicatedMasterCount: 5
          ZoneAwarenessEnabled: true
          ZoneAwarenessConfig: { AvailabilityZoneCount: 3 }
          WarmEnabled: true
          WarmType: ultrawarm1.medium.elasticsearch
          WarmCount: 2
          ColdStorageOptions: { Enabled: true }
        - InstanceType: r5.2xlarge.elasticsearch
          InstanceCount: 1
          DedicatedMasterEnabled: false
          ZoneAwarenessEnabled: false
          WarmEnabled: false
          ColdStorageOptions: { Enabled: false }
      ElasticsearchVersion: [/Domain/EngineVersion, "7.9", "7.10"]
      EncryptionAtRestOptions:
        - /Domain/EncryptionAtRestOptions
        - { Enabled: true, KmsKeyId: "arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111" }
      LogPublishingOptions:
        - /Domain/LogPublishingOptions
        - { AUDIT_LOGS: { Enabled: true, CloudWatchLogsLogGroupArn: "arn:aws:logs:us-east-1:123456789012:log-group:one" } }
        - { INDEX_SLOW_LOGS: { Enabled: true, CloudWatchLogsLogGroupArn: "arn:aws:logs:us-east-1:123456789012:log-group:two" } }
      NodeToNodeEncryptionOptions: [/Domain/NodeToNodeEncryptionOptions, { Enabled: true }]
      SnapshotOptions: [/Domain/SnapshotOptions, { AutomatedSnapshotStartHour: 3 }, { AutomatedSnapshotStartHour: 4 }]
      Tags: [/Domain/TagList, [{ Key: team, Value: red }], [{ Key: stage, Value: live }]]
      VPCOptions:
        - /Domain/VPCOptions
        - { SubnetIds: [subnet-1, subnet-2, subnet-3], SecurityGroupIds: [sg-1] }
        - { SubnetIds: [subnet-4], SecurityGroupIds: [sg-2] }

Refused: {}
