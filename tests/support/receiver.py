"""A real webhook receiver on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Received(NamedTuple):
    headers: dict
    body: bytes
    at: float
    path: str

    @property
    def json(self):
        return json.loads(self.body)


class LocalServer(ThreadingHTTPServer):
    """Calls `self.respond(handler, received)` for each POST."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, tls=None):
        self.received = []
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def handle_error(self, request, client_address):
        """A sender that was killed or gave up is part of the tests."""

    def __exit__(self, *exception):
        self.shutdown()
        super().__exit__(*exception)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        if len(body := self.rfile.read(length)) == length:
            received = Received(dict(self.headers), body, time.time(), self.path)
            self.server.received.append(received)
            self.server.respond(self, received)

    def send(self, status, body=b"", headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), "Content-Type": "application/json", **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Receiver(LocalServer):
    def __init__(self, tls=None):
        self.status, self.headers = 200, {}
        self.gate = threading.Event()
        self.gate.set()
        super().__init__(tls)

    def respond(self, handler, received):
        self.gate.wait(30)
        handler.send(self.status, headers=self.headers)
