AWSTemplateFormatVersion: "2010-09-09"
Description: The same cluster, one patch release later

Resources:
  Database:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBClusterIdentifier: shop
      Engine: aurora-mysql
      EngineVersion: "5.7.mysql_aurora.2.04.4" # was 2.04.3
      MasterUsername: admin
      ManageMasterUserPassword: true
      StorageEncrypted: true
      Instances:
        - { Name: a, DBInstanceClass: db.r5.large }
        - { Name: b, DBInstanceClass: db.r5.large }

Outputs:
  Endpoint:
    Value: !GetAtt Database.Endpoint.Address
