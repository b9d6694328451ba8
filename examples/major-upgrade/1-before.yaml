AWSTemplateFormatVersion: "2010-09-09"
Description: An Aurora PostgreSQL 16 cluster with custom parameter groups

Resources:
  ClusterGroup16:
    Type: AWS::RDS::DBClusterParameterGroup
    Properties:
      Description: Cluster settings for PostgreSQL 16
      Family: aurora-postgresql16
      Parameters:
        rds.force_ssl: "1"

  MemberGroup16:
    Type: AWS::RDS::DBParameterGroup
    Properties:
      Description: Member settings for PostgreSQL 16
      Family: aurora-postgresql16
      Parameters:
        log_min_duration_statement: "500"

  Database:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBClusterIdentifier: shop
      Engine: aurora-postgresql
      EngineVersion: "16.10"
      DBClusterParameterGroupName: !Ref ClusterGroup16
      MasterUsername: postgres
      ManageMasterUserPassword: true
      StorageEncrypted: true
      Instances:
        - { Name: a, DBInstanceClass: db.r6g.large, DBParameterGroupName: !Ref MemberGroup16 }
        - { Name: b, DBInstanceClass: db.r6g.large, DBParameterGroupName: !Ref MemberGroup16 }

Outputs:
  Endpoint:
    Value: !GetAtt Database.Endpoint.Address
