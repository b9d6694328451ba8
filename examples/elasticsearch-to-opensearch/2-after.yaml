AWSTemplateFormatVersion: "2010-09-09"
Description: The same domain on OpenSearch 2.19, which is two hops away

Resources:
  Search:
    Type: Custom::OpenSearchDomain
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DomainName: catalogue
      EngineVersion: OpenSearch_2.19 # was Elasticsearch_6.8
      AllowMajorVersionUpgrade: true
      ClusterConfig: { InstanceType: r5.large.search, InstanceCount: 2 }
      EBSOptions: { EBSEnabled: true, VolumeType: gp3, VolumeSize: 100 }
      EncryptionAtRestOptions: { Enabled: true }
      NodeToNodeEncryptionOptions: { Enabled: true }
      DomainEndpointOptions: { EnforceHTTPS: true }

Outputs:
  Endpoint:
    Value: !GetAtt Search.DomainEndpoint
