Description: A shop's databases

Parameters:
  Stage:
    Type: String

Conditions:
  IsProd: !Equals [!Ref Stage, prod]

Resources:
  Key:
    Type: AWS::KMS::Key

  # 注文: orders and payments
  Orders:
    Type: AWS::RDS::DBCluster
    DeletionPolicy: Snapshot # finance asked for this
    Properties:
      Engine: aurora-postgresql
      EngineVersion: "16.4"  # pinned
      MasterUsername: shop
      ManageMasterUserPassword: true
      StorageEncrypted: true
      KmsKeyId: !GetAtt Key.Arn
      Tags: &tags
        - { Key: team, Value: shop }

  # The first writer
  Writer:
    Type: AWS::RDS::DBInstance
    Properties:
      DBClusterIdentifier: !Ref Orders
      DBInstanceIdentifier: !Sub "${Stage}-writer"
      Engine: aurora-postgresql
      # Sized for the sales
      DBInstanceClass: &class db.r6g.large
      Tags: *tags

  Reader:
    Type: AWS::RDS::DBInstance
    Condition: IsProd
    DependsOn: Writer
    Properties:
      DBClusterIdentifier: !Ref Orders
      Engine: aurora-postgresql
      DBInstanceClass: *class

  Search:
    Type: AWS::OpenSearchService::Domain
    DeletionPolicy: Retain
    UpdatePolicy:
      EnableVersionUpgrade: true
    Properties:
      DomainName: !Sub "${Stage}-search"
      EngineVersion: OpenSearch_2.11

  Address:
    Type: AWS::SSM::Parameter
    DependsOn: [Orders, Writer]
    Properties:
      Type: String
      Value: !Sub |
        ${Orders.Endpoint.Address} via ${Writer}

Outputs:
  Cluster:
    Value: !Ref Orders
  Search:
    Value: !GetAtt Search.DomainEndpoint # no scheme
