"""Times `check` beside cfn-lint, and `plan` on templates of growing size."""

import re
import select
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from process import OUT_OF_REACH_OF_AWS, peak_megabytes

ROOT = Path(__file__).parent.parent

# Ten resources, five of them databases: far more than any real template has.
UNIT = """\
  KeyN:
    Type: AWS::KMS::Key
    DeletionPolicy: Retain
  SubnetsN:
    Type: AWS::RDS::DBSubnetGroup
    Properties:
      DBSubnetGroupDescription: !Sub "${AWS::StackName} N"
      SubnetIds: [subnet-1, subnet-2]
  GroupN:
    Type: AWS::RDS::DBClusterParameterGroup
    Properties: { Description: N, Family: aurora-postgresql16 }
  NativeN:
    Type: AWS::RDS::DBCluster
    Properties:
      Engine: aurora-postgresql
      EngineVersion: "16.4"
      KmsKeyId: !GetAtt KeyN.Arn
      DBSubnetGroupName: !Ref SubnetsN
  WriterN:
    Type: AWS::RDS::DBInstance
    Properties: { DBClusterIdentifier: !Ref NativeN, DBInstanceClass: db.r6g.large }
  ReaderN:
    Type: AWS::RDS::DBInstance
    Properties: { DBClusterIdentifier: !Ref NativeN, DBInstanceClass: db.r6g.large }
  ManagedN:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Engine: aurora-postgresql
      EngineVersion: "16.4"
      KmsKeyId: !GetAtt KeyN.Arn
      DBClusterParameterGroupName: !Ref GroupN
      Instances:
        - { Name: a, DBInstanceClass: db.r6g.large }
        - { Name: b, DBInstanceClass: db.r6g.large }
  SearchN:
    Type: Custom::OpenSearchDomain
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      EngineVersion: OpenSearch_2.11
  AddressN:
    Type: AWS::SSM::Parameter
    Properties: { Type: String, Value: !GetAtt ManagedN.Endpoint.Address }
  AlarmsN:
    Type: AWS::SNS::Topic
"""
EDITS = [("16.4", "16.8"), ("2.11", "2.19"), ("r6g.large", "r6g.xlarge")]


def median_seconds(command: Sequence[str | Path], runs: int) -> float:
    def once() -> float:
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=OUT_OF_REACH_OF_AWS)
        return time.perf_counter() - started

    once()
    return statistics.median(once() for _ in range(runs))


def check(holdfast: Path) -> tuple[int, float, float]:
    """How many templates, and the seconds that each program takes for all of them in one run."""
    templates = sorted(ROOT.glob("examples/*/*.yaml"))
    cfn_lint = Path(sys.executable).with_name("cfn-lint")
    theirs = median_seconds([cfn_lint, "--registry-schemas", ROOT / "schemas", "--template", *templates], runs=5)
    return len(templates), median_seconds([holdfast, "check", *templates], runs=21), theirs


def plan(holdfast: Path, resources: int, scratch: Path) -> tuple[float, float]:
    """The seconds and megabytes of a plan in which every database changes."""
    text = "Resources:\n" + "".join(re.sub(r"N\b", str(number), UNIT) for number in range(resources // 10))
    old, new = scratch / "old.yaml", scratch / "new.yaml"
    old.write_text(text)
    for before, after in EDITS:
        text = text.replace(before, after)
    new.write_text(text)
    command: list[str | Path] = [holdfast, "plan", new, "--from", old, "--format", "json"]

    # The report overfills the pipe, so the process stays at its peak until it is read.
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=OUT_OF_REACH_OF_AWS) as process:
        assert process.stdout
        select.select([process.stdout], [], [])
        megabytes = peak_megabytes(process.pid)
        process.communicate()
    return median_seconds(command, runs=11), megabytes
