AWSTemplateFormatVersion: "2010-09-09"
Description: An Elasticsearch domain

Resources:
  Search:
    Type: Custom::ElasticsearchDomain
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DomainName: catalogue
      ElasticsearchVersion: "7.9"
      ElasticsearchClusterConfig: { InstanceType: r5.large.elasticsearch, InstanceCount: 2 }
      EBSOptions: { EBSEnabled: true, VolumeType: gp3, VolumeSize: 100 }
      EncryptionAtRestOptions: { Enabled: true }
      NodeToNodeEncryptionOptions: { Enabled: true }
      DomainEndpointOptions: { EnforceHTTPS: true }

Outputs:
  Endpoint:
    Value: !GetAtt Search.DomainEndpoint
