"""A stand-in for Slack on loopback, from its documented methods, limits, errors and interaction payloads."""

import hmac
import html
import json
import time
import uuid
from urllib.parse import urlencode

from tests.support.receiver import LocalServer

BOT_TOKEN, SIGNING_SECRET, CHANNEL = "xoxb-stand-in", "stand-in-signing-secret", "C0FINANCE"
LONGEST_TEXT = {"section": 3000, "header": 150}


class Slack(LocalServer):
    def __init__(self):
        self.channels = {CHANNEL, "C0LEADS"}
        self.posts, self.forms, self.whispers = {}, {}, []
        self.trouble = []
        """Replies to give before behaving again, as (status, body, headers)."""
        super().__init__()

    def respond(self, handler, received):
        if self.trouble:
            status, body, headers = self.trouble.pop(0)
            return handler.send(status, body, headers)
        reply = self._reply(handler.path.removeprefix("/api/"), received)
        reply = {"ok": False, "error": reply} if isinstance(reply, str) else {"ok": True, **reply}
        return handler.send(200, json.dumps(reply).encode())

    def _reply(self, method, received):
        sent = received.json
        if received.headers.get("Authorization") != f"Bearer {BOT_TOKEN}":
            return "invalid_auth"
        if not _are_valid(sent.get("view", sent)["blocks"]):
            return "invalid_blocks"
        if method == "views.open":
            self.forms[sent["trigger_id"]] = sent["view"]
            return {"view": sent["view"]}
        if sent["channel"] not in self.channels:
            return "channel_not_found"
        if method == "chat.postEphemeral":
            self.whispers.append((sent["user"], html.unescape(sent["text"])))
            return {"message_ts": f"{time.time():.6f}"}
        if method == "chat.update" and sent["ts"] not in self.posts:
            return "message_not_found"
        if method not in ("chat.update", "chat.postMessage"):
            return "unknown_method"
        ts = sent.get("ts", f"{time.time():.6f}")
        self.posts[ts] = sent
        return {"channel": sent["channel"], "ts": ts}

    @property
    def post(self):
        (post,) = self.posts.values()
        return post


def _are_valid(blocks):
    lengths = [
        (len(b["text"]["text"].encode("utf-16-le")) // 2, LONGEST_TEXT[b["type"]]) for b in blocks if "text" in b
    ]
    return len(blocks) <= 50 and all(0 < length <= most for length, most in lengths)


def words_of(post):
    return html.unescape("\n".join(block["text"]["text"] for block in post["blocks"] if "text" in block))


def buttons_of(post):
    return {e["action_id"]: e for block in post["blocks"] if block["type"] == "actions" for e in block["elements"]}


def signed(payload, *, secret=SIGNING_SECRET, age=0):
    """The body and headers with which Slack would send it."""
    body, timestamp = urlencode({"payload": json.dumps(payload)}), str(int(time.time() - age))
    signature = "v0=" + hmac.digest(secret.encode(), f"v0:{timestamp}:{body}".encode(), "sha256").hex()
    return body, {"X-Slack-Request-Timestamp": timestamp, "X-Slack-Signature": signature}


def pressing(member_id, button):
    return {
        "type": "block_actions",
        "user": {"id": member_id, "team_id": "T0ACME"},
        "team": {"id": "T0ACME"},
        "channel": {"id": CHANNEL},
        "container": {"type": "message", "channel_id": CHANNEL},
        "trigger_id": uuid.uuid4().hex,
        "actions": [button | {"block_id": "b1", "action_ts": f"{time.time():.6f}"}],
    }


def submitting(member_id, form, *, note, confirm=False):
    values = {}
    for block in form["blocks"]:
        element = block["element"]
        state = {"selected_options": element["options"] * confirm} if "options" in element else {"value": note or None}
        values[block["block_id"]] = {element["action_id"]: {"type": element["type"], **state}}
    view = form | {"id": uuid.uuid4().hex, "state": {"values": values}}
    return {"type": "view_submission", "user": {"id": member_id, "team_id": "T0ACME"}, "view": view}
