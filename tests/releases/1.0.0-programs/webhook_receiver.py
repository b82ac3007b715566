"""Receive pushed hand-offs: check the signature, and act on each request's highest revision only.

SLUICE_WEBHOOK_SECRET=$(sluice add_destination decomposition http://127.0.0.1:9000/) \
    python examples/webhook_receiver.py 9000
"""

import os
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

from standardwebhooks import Webhook, WebhookVerificationError

webhook = Webhook(os.environ["SLUICE_WEBHOOK_SECRET"])
# Keep this in your database: messages can come twice, and out of order.
revisions: dict[str, int] = {}


def handle(message: dict) -> None:
    data = message["data"]
    if data["revision"] <= revisions.get(data["classification_id"], 0):
        return
    if message["type"] == "request.classified":
        print(f"Start {data['primary_category']}: {data['clarified_input']}", flush=True)
    elif message["type"] == "request.withdrawn":
        print(f"Stop {data['classification_id']}", flush=True)
    revisions[data["classification_id"]] = data["revision"]


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            handle(webhook.verify(body, dict(self.headers)))
            self.send_response(204)
        except WebhookVerificationError:
            self.send_response(401)
        self.end_headers()


if __name__ == "__main__":
    HTTPServer(("127.0.0.1", int(sys.argv[1])), Receiver).serve_forever()
