"""Lambda's runtime API, and an AWS that plays back recorded answers over TLS, both on loopback."""

import contextlib
import json
import queue
import socket
import ssl
import subprocess
import threading
import time
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import botocore

PATIENCE_SECONDS = 30


def make_certificate(scratch: Path) -> tuple[ssl.SSLContext, Path]:
    """The server's side of TLS, and a bundle that trusts it. That has the usual roots too, which take time."""
    key, certificate, bundle = scratch / "key.pem", scratch / "certificate.pem", scratch / "bundle.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=bench -addext basicConstraints=CA:FALSE"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", str(key), "-out", str(certificate)]
    subprocess.run([*request.split(), *names], check=True, stderr=subprocess.DEVNULL)
    bundle.write_text(Path(botocore.__file__).with_name("cacert.pem").read_text() + certificate.read_text())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, bundle


class Stage:
    """Serves one process."""

    def __init__(self, tls: ssl.SSLContext) -> None:
        self.calls: deque[dict[str, Any]] = deque()
        self.execution_input: Any = None
        self.answered: float | None = None
        self._events: queue.Queue[Any] = queue.Queue()
        self._results: queue.Queue[tuple[str, bytes]] = queue.Queue()
        self._servers = [self._serve(None), self._serve(tls)]
        self.runtime_address, self.aws_address = (f"127.0.0.1:{server.server_port}" for server in self._servers)

    def invoke(self, event: Any) -> Any:
        self._events.put(event)
        path, body = self._results.get(timeout=PATIENCE_SECONDS)
        if not path.endswith("/response"):
            raise RuntimeError(f"the function failed: {body!r}")
        return json.loads(body)

    def close(self) -> None:
        self._events.put(None)
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def _runtime(self, method: str, path: str, body: bytes) -> tuple[int, list[Any], str]:
        if method != "GET":
            self._results.put((path, body))
            return 202, [], "{}"
        headers = [
            ("Lambda-Runtime-Aws-Request-Id", "1"),
            ("Lambda-Runtime-Deadline-Ms", str(int(time.time() + 900) * 1000)),
            ("Lambda-Runtime-Invoked-Function-Arn", "arn:aws:lambda:us-east-1:123456789012:function:holdfast"),
            ("Content-Type", "application/json"),
        ]
        return 200, headers, json.dumps(self._events.get())

    def _aws(self, method: str, body: bytes) -> tuple[int, list[Any], str]:
        if method == "PUT":
            if json.loads(body)["Status"] != "SUCCESS":
                raise RuntimeError(f"the request failed: {body!r}")
            self.answered = self.answered or time.perf_counter()
            return 200, [], ""
        call = self.calls.popleft()
        if call["action"] == "StartExecution":
            self.execution_input = json.loads(json.loads(body)["input"])
        return call["status"], [pair for pair in call["headers"] if pair[0] != "content-length"], call["body"]

    def _serve(self, tls: ssl.SSLContext | None) -> ThreadingHTTPServer:
        stage = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True
            wbufsize = -1

            def answer(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                method, path = self.command, self.path
                status, headers, text = stage._aws(method, body) if tls else stage._runtime(method, path, body)
                self.send_response_only(status)
                for name, value in [*headers, ("Content-Length", str(len(text.encode())))]:
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(text.encode())

            do_GET = do_POST = do_PUT = answer

            def handle(self) -> None:
                # The process is killed with its connections open.
                with contextlib.suppress(OSError):
                    super().handle()

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server
