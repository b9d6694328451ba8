AWSTemplateFormatVersion: "2010-09-09"
Description: A PostgreSQL 13 instance with a read replica and a custom parameter group

Resources:
  Group13:
    Type: AWS::RDS::DBParameterGroup
    Properties:
      Description: Settings for PostgreSQL 13
      Family: postgres13
      Parameters:
        shared_preload_libraries: pg_stat_statements

  Database:
    Type: Custom::RdsInstance
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBInstanceIdentifier: billing
      Engine: postgres
      EngineVersion: "13.20"
      DBInstanceClass: db.m6g.large
      DBParameterGroupName: !Ref Group13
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
