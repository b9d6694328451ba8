"""Checks the installed provider, and what it assumes about AWS, in a sandbox account. It asks before it starts."""

import argparse
import json
import secrets
import signal
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from account import Account, every
from botocore.exceptions import BotoCoreError, ClientError
from cluster_scenario import ClusterScenario
from domain_scenario import DomainScenario
from instance_scenario import InstanceScenario
from protocol_scenario import ProtocolScenario
from report import Report
from scenario import Scenario

COULD_NOT_RUN = 2

NOTICE = """\
This creates four stacks named {run}-* in account {account}, {region} ({endpoint}):

  an Aurora PostgreSQL cluster with one db.t4g.medium instance, and two snapshots of it
  a db.t4g.small PostgreSQL instance with a replica, an encrypted copy of both, and three snapshots
  an OpenSearch domain with one t3.medium.search node and 10 GB
  a small Lambda function with a role and a queue, and three secrets

It upgrades each database, encrypts the instance, tries edits that must be refused, and deletes what it made, also after
a failure or Ctrl-C. The cluster's automated backups expire a day later. Expect about two hours, and a cost of less than
2 USD.

Type the account's id to go on: """


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="interop/live", description=__doc__)
    parser.add_argument("--profile", help="the AWS profile to use")
    parser.add_argument("--region", help="the AWS region to use")
    parser.add_argument("--subnet-group", default="", help="a DB subnet group, if the region has no default VPC")
    parser.add_argument("--results", type=argparse.FileType("w"), help="a file for the results, as JSON")
    return parser.parse_args()


def has_consent(account: Account, run: str) -> bool:
    """The id is asked for, not a yes, so that a forgotten AWS_PROFILE cannot send this to production unnoticed."""
    account_id = account.sts.get_caller_identity()["Account"]
    endpoint = account.cloudformation.meta.endpoint_url
    print(NOTICE.format(run=run, account=account_id, region=account.region, endpoint=endpoint), end="", flush=True)
    answer = sys.stdin.readline().strip()
    print()
    return bool(answer == account_id)


def side_by_side(scenarios: Sequence[Scenario], work: Callable[[Scenario], None]) -> None:
    with ThreadPoolExecutor(len(scenarios)) as pool:
        pool.map(work, scenarios)


def main() -> int:
    arguments = parse_arguments()
    # A domain's name has 28 characters at most.
    run = f"holdfast-live-{secrets.token_hex(3)}"
    account = Account(arguments.profile, arguments.region)
    if not any(
        export["Name"] == "HoldfastServiceToken" for export in every(account.cloudformation, "list_exports", "Exports")
    ):
        print(f"error: Holdfast is not installed in {account.region}. Run `holdfast install` first.", file=sys.stderr)
        return COULD_NOT_RUN
    if not has_consent(account, run):
        print("Nothing was created.")
        return COULD_NOT_RUN

    report = Report()
    cluster, instance = ClusterScenario(account, report, run), InstanceScenario(account, report, run)
    cluster.subnet_group = instance.subnet_group = arguments.subnet_group
    scenarios = [cluster, instance, DomainScenario(account, report, run), ProtocolScenario(account, report, run)]

    stops = (signal.SIGINT, signal.SIGTERM)
    for stop in stops:
        signal.signal(stop, lambda *_: account.interrupted.set())
    side_by_side(scenarios, lambda scenario: report.attempt(f"{scenario.kind}: runs to its end", scenario.play))
    for stop in stops:
        signal.signal(stop, signal.SIG_DFL)
    account.interrupted.clear()

    report.say(f"Cleaning up, once running deployments end. If you stop this, delete what is named {run}-* yourself.")
    side_by_side(scenarios, lambda scenario: report.attempt(f"{scenario.name} is removed", scenario.clean_up))

    if arguments.results:
        json.dump(dict(report.results), arguments.results, indent=2)
    if report.failures():
        print("docs/assumptions.md says what each failed probe means.")
    return report.conclude("live")


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BotoCoreError, ClientError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(COULD_NOT_RUN)
