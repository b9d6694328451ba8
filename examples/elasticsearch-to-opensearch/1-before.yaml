AWSTemplateFormatVersion: "2010-09-09"
Description: An Elasticsearch 6.8 domain

Resources:
  Search:
    Type: Custom::OpenSearchDomain
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DomainName: catalogue
      EngineVersion: Elasticsearch_6.8
      ClusterConfig: { InstanceType: r5.large.search, InstanceCount: 2 }
      EBSOptions: { EBSEnabled: true, VolumeType: gp3, VolumeSize: 100 }
      EncryptionAtRestOptions: { Enabled: true }
      NodeToNodeEncryptionOptions: { Enabled: true }
      DomainEndpointOptions: { EnforceHTTPS: true }

Outputs:
  Endpoint:
    Value: !GetAtt Search.DomainEndpoint
