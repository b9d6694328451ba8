"""The usual custom resource, with boto3 and crhelper. It makes the calls that its event lists, and decides nothing."""

import contextlib
import functools
from typing import Any

import boto3
from botocore import xform_name
from botocore.config import Config
from botocore.exceptions import ClientError
from crhelper import CfnResource

CLIENT_NAMES = {"es": "opensearch", "states": "stepfunctions"}


@functools.cache
def client(service: str) -> Any:
    # The recorded parameters are all strings.
    return boto3.client(CLIENT_NAMES.get(service, service), config=Config(parameter_validation=False))


def update(event: dict[str, Any], _context: Any) -> None:
    for service, action, parameters in event["Calls"]:
        # Some of the recorded answers are "not found".
        with contextlib.suppress(ClientError):
            getattr(client(service), xform_name(action))(**parameters)


handler = CfnResource(log_level="ERROR", boto_level="CRITICAL")
handler.update(update)
