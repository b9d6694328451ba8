AWSTemplateFormatVersion: "2010-09-09"
Description: An Aurora MySQL cluster with a writer and a reader

Resources:
  Database:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBClusterIdentifier: shop
      Engine: aurora-mysql
      EngineVersion: "8.0.mysql_aurora.3.10.0"
      MasterUsername: admin
      ManageMasterUserPassword: true
      StorageEncrypted: true
      Instances:
        - { Name: a, DBInstanceClass: db.r6g.large }
        - { Name: b, DBInstanceClass: db.r6g.large }

Outputs:
  Endpoint:
    Value: !GetAtt Database.Endpoint.Address
