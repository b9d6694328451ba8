"""Times `check` beside cfn-lint, and `plan` on applications of growing size."""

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


def units(resources: int) -> str:
    return "Resources:\n" + "".join(re.sub(r"N\b", str(number), UNIT) for number in range(resources // 10))


def edited(text: str) -> str:
    for before, after in EDITS:
        text = text.replace(before, after)
    return text


def plan(holdfast: Path, resources: int, scratch: Path) -> tuple[float, float]:
    """The seconds and megabytes of a plan in which every database of one template changes."""
    old, new = scratch / "old.yaml", scratch / "new.yaml"
    old.write_text(units(resources))
    new.write_text(edited(units(resources)))
    return measure_plan(holdfast, old, new)


def plan_stacks(holdfast: Path, stacks: int, scratch: Path) -> tuple[float, float]:
    """The same for nested stacks of 100 resources, each of which is given an output of the one before it."""
    child = "Parameters: { Peer: { Type: String } }\nOutputs: { Id: { Value: !Ref Native0 } }\n" + units(100)
    root = "Resources:\n"
    for number in range(stacks):
        peer = f"!GetAtt Stack{number - 1}.Outputs.Id" if number else "none"
        properties = f"{{ TemplateURL: {number}.yaml, Parameters: {{ Peer: {peer} }} }}"
        root += f"  Stack{number}: {{ Type: AWS::CloudFormation::Stack, Properties: {properties} }}\n"
    old, new = scratch / f"old-{stacks}", scratch / f"new-{stacks}"
    for tree, text in [(old, child), (new, edited(child))]:
        tree.mkdir()
        (tree / "root.yaml").write_text(root)
        for number in range(stacks):
            (tree / f"{number}.yaml").write_text(text)
    return measure_plan(holdfast, old / "root.yaml", new / "root.yaml")


def measure_plan(holdfast: Path, old: Path, new: Path) -> tuple[float, float]:
    command: list[str | Path] = [holdfast, "plan", new, "--from", old, "--format", "json"]

    # The report overfills the pipe, so the process stays at its peak until it is read.
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=OUT_OF_REACH_OF_AWS) as process:
        assert process.stdout
        select.select([process.stdout], [], [])
        megabytes = peak_megabytes(process.pid)
        process.communicate()
    return median_seconds(command, runs=11), megabytes
