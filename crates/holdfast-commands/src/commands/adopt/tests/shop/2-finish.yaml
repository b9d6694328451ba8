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
  # finance asked for this
  OrdersHoldfast:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBClusterIdentifier: !Ref OrdersPhysicalId
      Engine: aurora-postgresql
      EngineVersion: "16.4"  # pinned
      MasterUsername: shop
      ManageMasterUserPassword: true
      StorageEncrypted: true
      KmsKeyId: !GetAtt Key.Arn
      Tags: &tags
        - { Key: team, Value: shop }
      Instances:
        # The first writer
        - Name: Writer
          DBInstanceIdentifier: !Sub "${Stage}-writer"
          Engine: aurora-postgresql
          # Sized for the sales
          DBInstanceClass: &class db.r6g.large
          Tags: *tags
        - !If
          - IsProd
          - Name: Reader
            DBInstanceIdentifier: !Ref ReaderPhysicalId
            Engine: aurora-postgresql
            DBInstanceClass: *class
          - !Ref AWS::NoValue

  SearchHoldfast:
    Type: Custom::OpenSearchDomain
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      OnDelete: Retain
      DomainName: !Sub "${Stage}-search"
      EngineVersion: OpenSearch_2.11

  Address:
    Type: AWS::SSM::Parameter
    DependsOn: [OrdersHoldfast]
    Properties:
      Type: String
      Value: !Sub |
        ${OrdersHoldfast.Endpoint.Address} via ${OrdersHoldfast.Instances.Writer.Id}

Outputs:
  Cluster:
    Value: !Ref OrdersHoldfast
  Search:
    Value: !GetAtt SearchHoldfast.DomainEndpoint # no scheme
