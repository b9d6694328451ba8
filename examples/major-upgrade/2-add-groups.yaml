AWSTemplateFormatVersion: "2010-09-09"
Description: Adds the groups for PostgreSQL 17, and changes nothing else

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

  # A rollback cannot delete a group that an upgraded cluster uses, and CloudFormation would then forget the group.
  # So these come in a deployment of their own.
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
