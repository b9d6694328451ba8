Description: Records what CloudFormation tells a custom resource, for Holdfast's live check, which deletes it

Parameters:
  Step:
    Type: String
    AllowedValues: [create, fail-update, remove, fail-create]

Conditions:
  HasLeaver: !Or [!Equals [!Ref Step, create], !Equals [!Ref Step, fail-update]]
  HasNewcomer: !Equals [!Ref Step, fail-create]

Resources:
  Stayer:
    Type: Custom::Witness
    Properties:
      ServiceToken: !GetAtt Function.Arn
      ServiceTimeout: 120
      Step: !If [HasLeaver, !Ref Step, create]
      Reference: !Sub "{{resolve:secretsmanager:${Secret}}}"
      Boolean: true

  Leaver:
    Type: Custom::Witness
    Condition: HasLeaver
    Properties: { ServiceToken: !GetAtt Function.Arn, ServiceTimeout: 120, Step: create }

  Newcomer:
    Type: Custom::Witness
    Condition: HasNewcomer
    Properties: { ServiceToken: !GetAtt Function.Arn, ServiceTimeout: 120, Step: fail-create }

  Secret:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      GenerateSecretString: {}

  Testimony:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete

  Function:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: index.handler
      Timeout: 60
      Role: !GetAtt Role.Arn
      Environment:
        Variables: { QUEUE: !Ref Testimony }
      Code:
        ZipFile: |
          import json, os, urllib.request
          import botocore.session

          def testify(event):
              client = botocore.session.get_session().create_client
              stacks, where = client("cloudformation"), {"StackName": event["StackId"]}
              resources = stacks.list_stack_resources(**where)["StackResourceSummaries"]
              seen = {
                  "event": {key: value for key, value in event.items() if key != "ResponseURL"},
                  "stack": stacks.describe_stacks(**where)["Stacks"][0],
                  "statuses": {resource["LogicalResourceId"]: resource["ResourceStatus"] for resource in resources},
              }
              client("sqs").send_message(QueueUrl=os.environ["QUEUE"], MessageBody=json.dumps(seen, default=str))

          def handler(event, context):
              fails = event["ResourceProperties"]["Step"] == "fail-" + event["RequestType"].lower()
              reply = {key: event[key] for key in ("StackId", "RequestId", "LogicalResourceId")}
              reply.update(Status="FAILED" if fails else "SUCCESS", Reason="As planned", PhysicalResourceId="witness")
              try:
                  testify(event)
              finally:
                  body, headers = json.dumps(reply).encode(), {"content-type": ""}
                  urllib.request.urlopen(urllib.request.Request(event["ResponseURL"], body, headers, method="PUT"))

  # It may not write a log, so no log group is left behind.
  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Principal: { Service: lambda.amazonaws.com }, Action: sts:AssumeRole }
      Policies:
        - PolicyName: testify
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [cloudformation:DescribeStacks, cloudformation:ListStackResources]
                Resource: !Ref AWS::StackId
              - { Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt Testimony.Arn }

Outputs:
  Queue:
    Value: !Ref Testimony
