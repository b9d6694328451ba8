AWSTemplateFormatVersion: "2010-09-09"
Description: Upgrades the instance and its replica to PostgreSQL 17, and drops the old group

Resources:
  Group17:
    Type: AWS::RDS::DBParameterGroup
    Properties:
      Description: Settings for PostgreSQL 17
      Family: postgres17
      Parameters:
        shared_preload_libraries: pg_stat_statements

  Database:
    Type: Custom::RdsInstance
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBInstanceIdentifier: billing
      Engine: postgres
      EngineVersion: "17.6" # was 13.20
      AllowMajorVersionUpgrade: true
      DBInstanceClass: db.m6g.large
      DBParameterGroupName: !Ref Group17
      AllocatedStorage: 200
      StorageType: gp3
      StorageEncrypted: true
      MasterUsername: postgres
      ManageMasterUserPassword: true
      Replicas:
        - { Name: reports, DBInstanceClass: db.m6g.large }

Outputs:
  Endpoint:
    Value: !GetAtt Database.Endpoint.Address
  ReportsEndpoint:
    Value: !GetAtt Database.Replicas.reports.Endpoint.Address
