AWSTemplateFormatVersion: "2010-09-09"
Description: An upgrade that may take four hours. Simulate it with --upgrade-time 3h.

Resources:
  Search:
    Type: Custom::OpenSearchDomain
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DomainName: catalogue
      EngineVersion: OpenSearch_2.19 # was 2.17
      ClusterConfig: { InstanceType: r5.large.search, InstanceCount: 2 }
      EBSOptions: { EBSEnabled: true, VolumeType: gp3, VolumeSize: 100 }
      EncryptionAtRestOptions: { Enabled: true }
      NodeToNodeEncryptionOptions: { Enabled: true }
      DomainEndpointOptions: { EnforceHTTPS: true }

  # A custom resource gets one hour. Each relay adds another, and costs no time when it is not needed.
  Hour2:
    Type: Custom::HoldfastRelay
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Operation: !GetAtt Search.Operation

  Hour3:
    Type: Custom::HoldfastRelay
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Operation: !GetAtt Hour2.Operation

  Hour4:
    Type: Custom::HoldfastRelay
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Operation: !GetAtt Hour3.Operation

Outputs:
  Endpoint:
    Value: !GetAtt Search.DomainEndpoint
