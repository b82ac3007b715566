import asyncio
import json
import socket
import threading

import uvicorn

from classifier_site import wsgi
from classifier_site.api import waiting
from classifier_site.serving import asgi, web_worker

SCOPE = {"type": "http", "method": "POST", "path": "/", "query_string": b"", "http_version": "1.1", "headers": []}


def test_a_body_that_stalls_is_refused(monkeypatch):
    async def exchange():
        incoming, outgoing = asyncio.Queue(), asyncio.Queue()
        await incoming.put({"type": "http.request", "body": b"{", "more_body": True})
        await asgi.application(SCOPE, incoming.get, outgoing.put)
        return outgoing.get_nowait()["status"], json.loads(outgoing.get_nowait()["body"])["error_type"]

    monkeypatch.setattr(asgi, "BODY_SECONDS", 0.01)
    assert asyncio.run(exchange()) == (408, "REQUEST_TIMEOUT")


async def request(headers=(), body=b""):
    async def receive():
        return {"type": "http.request", "body": body}

    sent = asyncio.Queue()
    await asgi.application(SCOPE | {"headers": list(headers)}, receive, sent.put)
    return [sent.get_nowait() for _ in range(sent.qsize())]


def test_a_header_spelt_with_underscores_cannot_pass_for_the_proxys(monkeypatch):
    def echo(environ, start_response):
        start_response("200 OK", [])
        return [environ["HTTP_X_FORWARDED_FOR"].encode()]

    monkeypatch.setattr(wsgi, "application", echo)
    events = asyncio.run(request([(b"x-forwarded-for", b"192.0.2.1"), (b"x_forwarded_for", b"192.0.2.99")]))
    assert b"".join(event.get("body", b"") for event in events) == b"192.0.2.1"


def test_a_long_poll_leaves_its_turn_to_another_request(monkeypatch):
    everyone = threading.Barrier(5, timeout=30)

    def wait_for_the_others(environ, start_response):
        with waiting._without_turn():
            everyone.wait()
        start_response("200 OK", [])
        return []

    async def exchange():
        return await asyncio.gather(*(request() for _ in range(5)))

    monkeypatch.setattr(wsgi, "application", wait_for_the_others)
    monkeypatch.setattr(waiting, "_turns", turns := threading.Semaphore(1))
    assert [events[0]["status"] for events in asyncio.run(exchange())] == [200] * 5
    assert [turns.acquire(blocking=False) for _ in range(2)] == [True, False]


def test_a_connection_is_closed_when_its_first_or_next_request_does_not_come(monkeypatch):
    def ok(environ, start_response):
        start_response("200 OK", [("Content-Length", "0")])
        return []

    async def replies_to(*parts):
        config = uvicorn.Config(asgi.application, http=web_worker.Connection, lifespan="off", log_config=None)
        server = uvicorn.Server(config)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            serving = asyncio.create_task(server.serve([listener]))
            reader, writer = await asyncio.open_connection(*listener.getsockname())
            writer.writelines(parts)
            received = await asyncio.wait_for(reader.read(), 30)
            server.should_exit = True
            await serving
        return received.count(b"200 OK")

    monkeypatch.setattr(wsgi, "application", ok)
    monkeypatch.setattr(web_worker, "IDLE_SECONDS", 0.5)
    whole, half = b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", b"GET / HTTP/1.1\r\nHo"
    assert [asyncio.run(replies_to(*parts)) for parts in ([half], [whole, half])] == [0, 1]
