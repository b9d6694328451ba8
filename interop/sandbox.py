"""A stand-in for AWS on loopback: the simulator for RDS and OpenSearch, and MiniStack for everything else."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

# The simulator's own, so that both stand-ins agree on ARNs.
ACCOUNT = "123456789012"
REGION = "us-east-1"
START_SECONDS = 60


def free_ports() -> tuple[int, int]:
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


def confine_this_process(ministack: int, simulator: int) -> None:
    """Replaces the environment, so that neither this process nor a child can find AWS or the user's credentials."""
    kept = {name: os.environ[name] for name in ("PATH", "HOME", "TMPDIR") if name in os.environ}
    os.environ.clear()
    os.environ.update(
        kept,
        AWS_ACCESS_KEY_ID="test",
        AWS_SECRET_ACCESS_KEY="test",
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
        AWS_EC2_METADATA_DISABLED="true",
        AWS_REGION=REGION,
        AWS_DEFAULT_REGION=REGION,
        AWS_ENDPOINT_URL=f"http://127.0.0.1:{ministack}",
        AWS_ENDPOINT_URL_RDS=f"http://127.0.0.1:{simulator}",
        AWS_ENDPOINT_URL_OPENSEARCH=f"http://127.0.0.1:{simulator}",
    )


def ministack_settings(port: int, scratch: Path) -> dict[str, str]:
    return {
        "BIND_HOST": "127.0.0.1",
        "MINISTACK_HOST": "127.0.0.1",
        "GATEWAY_PORT": str(port),
        "MINISTACK_ACCOUNT_ID": ACCOUNT,
        "TMPDIR": str(scratch),
        # Holds the function to its role, for the services that MiniStack serves.
        "AUTH": "true",
        # These would listen on every interface, or remove the user's containers.
        "IOT_MTLS_ENABLED": "0",
        "SFTP_ENABLED": "0",
        "DOCKER_HOST": "unix:///nonexistent",
    }


@contextmanager
def server(command: list[str], port: int, log: Path, settings: dict[str, str]) -> Iterator[None]:
    """Runs a server in a process group of its own, so that the functions that it starts end with it."""
    with log.open("w") as output:
        process = subprocess.Popen(
            command, env=os.environ | settings, stdout=output, stderr=output, start_new_session=True
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not is_listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def sandbox(binaries: Path, logs: Path, scratch: Path) -> Iterator[None]:
    ministack, simulator = free_ports()
    confine_this_process(ministack, simulator)
    with ExitStack() as servers:
        command = [str(binaries / "examples" / "serve"), "--port", str(simulator)]
        servers.enter_context(server(command, simulator, logs / "simulator.log", {}))
        command = [str(Path(sys.executable).with_name("ministack"))]
        servers.enter_context(
            server(command, ministack, logs / "ministack.log", ministack_settings(ministack, scratch))
        )
        yield
