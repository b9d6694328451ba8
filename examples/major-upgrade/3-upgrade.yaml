AWSTemplateFormatVersion: "2010-09-09"
Description: Upgrades the cluster to PostgreSQL 17, and drops the old groups

Resources:
  ClusterGroup17:
    Type: AWS::RDS::DBClusterParameterGroup
    Properties:
      Description: Cluster settings for PostgreSQL 17
      Family: aurora-postgresql17
      Parameters:
        rds.force_ssl: "1"

  MemberGroup17:
    Type: AWS::RDS::DBParameterGroup
    Properties:
      Description: Member settings for PostgreSQL 17
      Family: aurora-postgresql17
      Parameters:
        log_min_duration_statement: "500"

  Database:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBClusterIdentifier: shop
      Engine: aurora-postgresql
      EngineVersion: "17.6" # was 16.10
      AllowMajorVersionUpgrade: true
      DBClusterParameterGroupName: !Ref ClusterGroup17
      MasterUsername: postgres
      ManageMasterUserPassword: true
      StorageEncrypted: true
      Instances:
        - { Name: a, DBInstanceClass: db.r6g.large, DBParameterGroupName: !Ref MemberGroup17 }
        - { Name: b, DBInstanceClass: db.r6g.large, DBParameterGroupName: !Ref MemberGroup17 }

Outputs:
  Endpoint:
    Value: !GetAtt Database.Endpoint.Address
