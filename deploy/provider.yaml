AWSTemplateFormatVersion: "2010-09-09"
Description: Holdfast's provider, which upgrades Aurora clusters, RDS instances and OpenSearch domains in place

Parameters:
  CodeBucket:
    Type: String
    Description: The S3 bucket that holds the function's zip file. It must be in this region.
    MinLength: 3
  CodeKey:
    Type: String
    Description: The key of a zip file that holds holdfast-lambda under the name bootstrap.
    MinLength: 1
  Architecture:
    Type: String
    Description: What holdfast-lambda was built for.
    AllowedValues: [x86_64, arm64]
    Default: x86_64
  SecretArns:
    Type: CommaDelimitedList
    Description: The Secrets Manager secrets that templates may name as user names and passwords. Wildcards work.
    Default: "*"
  ParameterArns:
    Type: CommaDelimitedList
    Description: The SSM parameters that templates may name as user names and passwords. Wildcards work.
    Default: "*"
  KeyArns:
    Type: CommaDelimitedList
    Description: The customer managed KMS keys that databases and those secrets may use. Key ARNs, not aliases.
    Default: "*"
  RoleArns:
    Type: CommaDelimitedList
    Description: The IAM roles that templates may hand to RDS and OpenSearch Service. Wildcards work.
    Default: "*"
  PermissionsBoundaryArn:
    Type: String
    Description: A permissions boundary for the provider's two roles, if your account requires one.
    Default: ""
  NotificationTopicArn:
    Type: String
    Description: An SNS topic that hears of each failure, incomplete rollback, retained database and kept blue.
    AllowedPattern: "(arn:[a-z-]+:sns:[a-z0-9-]+:[0-9]{12}:[A-Za-z0-9_-]{1,256})?"
    ConstraintDescription: must be empty, or the ARN of one standard SNS topic
    Default: ""
  LogRetentionDays:
    Type: Number
    Description: How long the function's log is kept.
    AllowedValues: [7, 14, 30, 60, 90, 180, 365, 731, 1827, 3653]
    Default: 90

Conditions:
  HasBoundary: !Not [!Equals [!Ref PermissionsBoundaryArn, ""]]
  HasTopic: !Not [!Equals [!Ref NotificationTopicArn, ""]]

Resources:
  Function:
    Type: AWS::Lambda::Function
    Properties:
      # CloudFormation cannot change a resource's ServiceToken, so this name must never change.
      FunctionName: holdfast
      Description: Answers CloudFormation for Holdfast's resource types
      Runtime: provided.al2023
      Handler: bootstrap
      Architectures: [!Ref Architecture]
      Code:
        S3Bucket: !Ref CodeBucket
        S3Key: !Ref CodeKey
      Role: !GetAtt FunctionRole.Arn
      # Lambda allots CPU by memory. This much is for the TLS handshakes; the function needs far less.
      MemorySize: 256
      # A step makes a few calls and never sleeps.
      Timeout: 60
      # The function starts the machine that invokes it. Were Lambda to take that for a runaway loop, it would cut
      # an upgrade off after some 16 steps. The machine's timeout bounds the loop instead.
      RecursiveLoop: Allow
      Environment:
        Variables:
          # Spelled out, because the machine refers to the function.
          HOLDFAST_STATE_MACHINE_ARN: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:holdfast
          HOLDFAST_TOPIC_ARN: !Ref NotificationTopicArn

  Log:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: /aws/lambda/holdfast
      RetentionInDays: !Ref LogRetentionDays

  StateMachine:
    Type: AWS::StepFunctions::StateMachine
    Properties:
      StateMachineName: holdfast
      StateMachineType: STANDARD
      RoleArn: !GetAtt StateMachineRole.Arn
      Definition:
        Comment: Repeats the function's step until it is done
        # 38 hours. The function ends its work at 36, and needs time to say so.
        TimeoutSeconds: 136800
        # A round adds nine events to a history that holds 25,000. Another state would shorten the longest upgrade.
        StartAt: Step
        States:
          Step:
            Type: Task
            Resource: !GetAtt Function.Arn
            # Five minutes in all. Any step can be repeated.
            Retry:
              - { ErrorEquals: [States.ALL], IntervalSeconds: 5, BackoffRate: 2, MaxAttempts: 6 }
            Catch:
              - { ErrorEquals: [States.ALL], ResultPath: $.error, Next: ReportError }
            Next: IsDone
          ReportError:
            Type: Task
            Resource: !GetAtt Function.Arn
            Retry:
              - { ErrorEquals: [States.ALL], IntervalSeconds: 5, BackoffRate: 2, MaxAttempts: 6 }
            Next: IsDone
          IsDone:
            Type: Choice
            Choices:
              - { Variable: $.done, BooleanEquals: true, Next: Done }
            Default: Wait
          Wait:
            Type: Wait
            SecondsPath: $.waitSeconds
            Next: Step
          Done:
            Type: Succeed

  StateMachineRole:
    Type: AWS::IAM::Role
    Properties:
      Description: Lets Holdfast's state machine invoke its function
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundaryArn, !Ref AWS::NoValue]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: states.amazonaws.com }
            Action: sts:AssumeRole
            Condition:
              StringEquals: { aws:SourceAccount: !Ref AWS::AccountId }
      Policies:
        - PolicyName: step
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: lambda:InvokeFunction
                Resource: !GetAtt Function.Arn

  FunctionRole:
    Type: AWS::IAM::Role
    Properties:
      Description: What Holdfast's function may do
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundaryArn, !Ref AWS::NoValue]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: lambda.amazonaws.com }
            Action: sts:AssumeRole
      Policies:
        - PolicyName: protocol
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: WriteTheLog
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt Log.Arn
              - Sid: StartExecutions
                Effect: Allow
                Action: states:StartExecution
                Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:holdfast
              - Sid: FollowExecutions
                Effect: Allow
                Action: [states:DescribeExecution, states:GetExecutionHistory]
                Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:holdfast:*
              - Sid: KeepRequestSecrets
                Effect: Allow
                Action: [secretsmanager:CreateSecret, secretsmanager:DeleteSecret, secretsmanager:GetSecretValue]
                Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:holdfast/requests/*
              - Sid: ReadStacks
                Effect: Allow
                Action:
                  - cloudformation:DescribeStackResource
                  - cloudformation:DescribeStacks
                  - cloudformation:GetTemplate
                  - cloudformation:ListStackResources
                Resource: !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/*
              # A search by physical id names no stack.
              - Sid: FindTheStackOfADatabase
                Effect: Allow
                Action: cloudformation:DescribeStackResources
                Resource: "*"
              - !If
                - HasTopic
                - Sid: Notify
                  Effect: Allow
                  Action: sns:Publish
                  Resource: !Ref NotificationTopicArn
                - !Ref AWS::NoValue

        # What a template can point at. The parameters narrow each.
        - PolicyName: references
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: ReadSecrets
                Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Ref SecretArns
              - Sid: ReadParameters
                Effect: Allow
                Action: ssm:GetParameter
                Resource: !Ref ParameterArns
              # Tells whether an alias and an ARN are the same key, which may be one of AWS's own.
              - Sid: IdentifyKeys
                Effect: Allow
                Action: kms:DescribeKey
                Resource: !Sub arn:${AWS::Partition}:kms:${AWS::Region}:*:key/*
              - Sid: LendKeysToDatabases
                Effect: Allow
                Action: kms:CreateGrant
                Resource: !Ref KeyArns
                Condition:
                  Bool: { kms:GrantIsForAWSResource: "true" }
              # For references, managed passwords and Performance Insights. The function cannot use a key directly.
              - Sid: UseKeysThroughServices
                Effect: Allow
                Action: [kms:Decrypt, kms:GenerateDataKey]
                Resource: !Ref KeyArns
                Condition:
                  StringLike: { kms:ViaService: [rds.*, secretsmanager.*, ssm.*] }
              - Sid: PassRolesToDatabases
                Effect: Allow
                Action: iam:PassRole
                Resource: !Ref RoleArns
                Condition:
                  StringEquals:
                    iam:PassedToService:
                      - es.amazonaws.com
                      - monitoring.rds.amazonaws.com
                      - opensearchservice.amazonaws.com
                      - rds.amazonaws.com
              # An account's first database in RDS, or its first domain in a VPC, creates the service's own role.
              - Sid: CreateServiceLinkedRoles
                Effect: Allow
                Action: iam:CreateServiceLinkedRole
                Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/aws-service-role/*
                Condition:
                  StringEquals:
                    iam:AWSServiceName: [opensearchservice.amazonaws.com, rds.amazonaws.com]

        # Changing or deleting a database takes Holdfast's tag on it. The role cannot delete a snapshot or a backup.
        - PolicyName: clusters
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Observe
                Effect: Allow
                Action:
                  - rds:DescribeBlueGreenDeployments
                  - rds:DescribeDBClusterParameterGroups
                  - rds:DescribeDBClusterParameters
                  - rds:DescribeDBClusterSnapshots
                  - rds:DescribeDBClusters
                  - rds:DescribeDBEngineVersions
                  - rds:DescribeDBInstances
                  - rds:DescribeDBParameterGroups
                  - rds:DescribeDBParameters
                  - rds:DescribeDBSnapshots
                  - rds:DescribeEvents
                  - rds:DescribeOptionGroups
                  - rds:DescribeOrderableDBInstanceOptions
                Resource: "*"
              # No tag is asked for: RDS builds a green with these permissions, Adopt tags what has none yet, and
              # the call that hands a database back may be repeated.
              - Sid: CreateAndClaim
                Effect: Allow
                Action:
                  - rds:AddTagsToResource
                  - rds:CreateDBCluster
                  - rds:CreateDBClusterEndpoint
                  - rds:CreateDBInstance
                  - rds:CreateDBInstanceReadReplica
                  - rds:RemoveTagsFromResource
                Resource: !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:*
              # The source may be shared by another account.
              - Sid: Restore
                Effect: Allow
                Action:
                  - rds:RestoreDBClusterFromSnapshot
                  - rds:RestoreDBClusterToPointInTime
                  - rds:RestoreDBInstanceFromDBSnapshot
                  - rds:RestoreDBInstanceToPointInTime
                Resource: !Sub arn:${AWS::Partition}:rds:${AWS::Region}:*:*
              - Sid: ChangeWhatIsOwned
                Effect: Allow
                Action:
                  - rds:AddRoleToDBCluster
                  - rds:AddRoleToDBInstance
                  - rds:CreateBlueGreenDeployment
                  - rds:CreateDBClusterSnapshot
                  - rds:CreateDBSnapshot
                  - rds:DeleteDBCluster
                  - rds:DeleteDBInstance
                  - rds:DisableHttpEndpoint
                  - rds:EnableHttpEndpoint
                  - rds:FailoverDBCluster
                  - rds:ModifyDBCluster
                  - rds:ModifyDBInstance
                  - rds:PromoteReadReplica
                  - rds:PromoteReadReplicaDBCluster
                  - rds:RemoveRoleFromDBCluster
                  - rds:RemoveRoleFromDBInstance
                Resource:
                  - !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:cluster:*
                  - !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:db:*
                Condition:
                  "Null": { aws:ResourceTag/holdfast:stack-id: "false" }
              # IAM checks every resource that a call names, and these have no tag of Holdfast's.
              - Sid: NameGroupsAndSnapshots
                Effect: Allow
                Action:
                  - rds:CreateBlueGreenDeployment
                  - rds:CreateDBClusterSnapshot
                  - rds:CreateDBSnapshot
                  - rds:DeleteDBCluster
                  - rds:DeleteDBInstance
                  - rds:ModifyDBCluster
                  - rds:ModifyDBInstance
                Resource:
                  - !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:cluster-pg:*
                  - !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:cluster-snapshot:*
                  - !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:og:*
                  - !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:pg:*
                  - !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:secgrp:*
                  - !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:snapshot:*
                  - !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:subgrp:*
              # Native members and autoscaled readers have no tag, yet an upgrade involves them.
              - Sid: InvolveAnyMember
                Effect: Allow
                Action: [rds:CreateBlueGreenDeployment, rds:FailoverDBCluster, rds:RebootDBInstance]
                Resource: !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:db:*
              # Autoscaled readers go with their cluster, and have no tag. An Aurora instance holds no data.
              - Sid: RemoveMembers
                Effect: Allow
                Action: rds:DeleteDBInstance
                Resource: !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:db:*
                Condition:
                  StringLike: { rds:DatabaseEngine: aurora* }
              - Sid: RunBlueGreenDeployments
                Effect: Allow
                Action:
                  - rds:CreateBlueGreenDeployment
                  - rds:DeleteBlueGreenDeployment
                  - rds:DeleteDBClusterEndpoint
                  - rds:SwitchoverBlueGreenDeployment
                Resource:
                  - !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:cluster-endpoint:*
                  - !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:deployment:*
              # RDS creates the secret of ManageMasterUserPassword with the caller's permissions.
              - Sid: LetRdsManagePasswords
                Effect: Allow
                Action: [secretsmanager:CreateSecret, secretsmanager:TagResource]
                Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:rds!*

        # Nothing here reaches a domain's documents.
        - PolicyName: domains
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Observe
                Effect: Allow
                Action:
                  - es:DescribeDomain
                  - es:DescribeDomainChangeProgress
                  - es:GetUpgradeHistory
                  - es:ListTags
                Resource: !Sub arn:${AWS::Partition}:es:${AWS::Region}:${AWS::AccountId}:domain/*
              # Asked without a domain, for the whole route.
              - Sid: FindRoutes
                Effect: Allow
                Action: es:GetCompatibleVersions
                Resource: "*"
              - Sid: CreateAndClaim
                Effect: Allow
                Action: [es:AddTags, es:CreateDomain, es:RemoveTags]
                Resource: !Sub arn:${AWS::Partition}:es:${AWS::Region}:${AWS::AccountId}:domain/*
              - Sid: ChangeWhatIsOwned
                Effect: Allow
                Action: [es:CancelDomainConfigChange, es:DeleteDomain, es:UpdateDomainConfig, es:UpgradeDomain]
                Resource: !Sub arn:${AWS::Partition}:es:${AWS::Region}:${AWS::AccountId}:domain/*
                Condition:
                  "Null": { aws:ResourceTag/holdfast:stack-id: "false" }

Outputs:
  ServiceToken:
    Description: The ServiceToken of every Holdfast resource in this account and region
    Value: !GetAtt Function.Arn
    Export:
      Name: HoldfastServiceToken
  Version:
    Description: The release of Holdfast that this template belongs to
    Value: 0.1.0
