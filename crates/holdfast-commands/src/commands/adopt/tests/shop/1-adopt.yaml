Description: A shop's databases

Parameters:
  Stage:
    Type: String
  OrdersPhysicalId:
    Type: String
    Description: The physical id that Orders had before it moved to Holdfast
  ReaderPhysicalId:
    Type: String
    Description: The physical id that Reader had before it moved to Holdfast

Conditions:
  IsProd: !Equals [!Ref Stage, prod]

Resources:
  Key:
    Type: AWS::KMS::Key
    DeletionPolicy: Retain

  # 注文: orders and payments
  Orders:
    Type: AWS::RDS::DBCluster
    DeletionPolicy: Retain # finance asked for this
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
    DeletionPolicy: Retain
    Properties:
      DBClusterIdentifier: !Ref Orders
      DBInstanceIdentifier: !Sub "${Stage}-writer"
      Engine: aurora-postgresql
      # Sized for the sales
      DBInstanceClass: &class db.r6g.large
      Tags: *tags

  Reader:
    Type: AWS::RDS::DBInstance
    DeletionPolicy: Retain
    Condition: IsProd
    DependsOn: Writer
    Properties:
      DBClusterIdentifier: !Ref Orders
      Engine: aurora-postgresql
      DBInstanceClass: *class

  # finance asked for this
  OrdersHoldfast:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Adopt: true
      DBClusterIdentifier: !Ref OrdersPhysicalId
      Engine: aurora-postgresql
      EngineVersion: "16.4"  # pinned
      MasterUsername: shop
      ManageMasterUserPassword: true
      StorageEncrypted: true
      KmsKeyId: !GetAtt Key.Arn
      Tags:
        - { Key: team, Value: shop }
      Instances:
        # The first writer
        - Name: Writer
          DBInstanceIdentifier: !Sub "${Stage}-writer"
          Engine: aurora-postgresql
          # Sized for the sales
          DBInstanceClass: db.r6g.large
          Tags: *tags
        - !If
          - IsProd
          - Name: Reader
            DBInstanceIdentifier: !Ref ReaderPhysicalId
            Engine: aurora-postgresql
            DBInstanceClass: *class
          - !Ref AWS::NoValue

  Search:
    Type: AWS::OpenSearchService::Domain
    DeletionPolicy: Retain
    UpdatePolicy:
      EnableVersionUpgrade: true
    Properties:
      DomainName: !Sub "${Stage}-search"
      EngineVersion: OpenSearch_2.11

  SearchHoldfast:
    Type: Custom::OpenSearchDomain
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Adopt: true
      OnDelete: Retain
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
