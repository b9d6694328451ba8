Description: A cluster without members, whose deployments are watched

Parameters:
  Username:
    Type: String

Resources:
  Database:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBClusterIdentifier: watched
      Engine: aurora-postgresql
      MasterUsername: !Ref Username
      ManageMasterUserPassword: true
      OnDelete: Delete
