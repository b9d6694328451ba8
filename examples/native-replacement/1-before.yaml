# A stack of CloudFormation's own types, for `holdfast check`, `holdfast plan` and `holdfast adopt`.
AWSTemplateFormatVersion: "2010-09-09"
Description: A native Aurora cluster and a native OpenSearch domain

Resources:
  Database:
    Type: AWS::RDS::DBCluster
    DeletionPolicy: Snapshot
    UpdateReplacePolicy: Delete
    Properties:
      Engine: aurora-postgresql
      EngineVersion: "16.8"
      MasterUsername: shop
      ManageMasterUserPassword: true

  Writer:
    Type: AWS::RDS::DBInstance
    Properties:
      DBClusterIdentifier: !Ref Database
      Engine: aurora-postgresql
      DBInstanceClass: db.r6g.large

  Search:
    Type: AWS::OpenSearchService::Domain
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      EngineVersion: OpenSearch_2.17
      EBSOptions: { EBSEnabled: true, VolumeSize: 10 }
