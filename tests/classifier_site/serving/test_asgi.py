import asyncio
import json
import socket
import threading

import pytest
import uvicorn
from anyio import CapacityLimiter

from classifier_site import wsgi
from classifier_site.serving import asgi, threads, web_worker

SCOPE = {"type": "http", "method": "POST", "path": "/", "query_string": b"", "http_version": "1.1", "headers": []}


def test_a_body_that_stalls_is_refused(monkeypatch):
    async def exchange():
        incoming, outgoing = asyncio.Queue(), asyncio.Queue()
        await incoming.put({"type": "http.request", "body": b"{", "more_body": True})
        await asgi.application(SCOPE | {"headers": [(b"x-request-id", b"slow-1")]}, incoming.get, outgoing.put)
        start, body = outgoing.get_nowait(), json.loads(outgoing.get_nowait()["body"])
        return start["status"], dict(start["headers"])[b"x-request-id"], body["error_type"]

    monkeypatch.setattr(asgi, "BODY_SECONDS", 0.01)
    assert asyncio.run(exchange()) == (408, b"slow-1", "REQUEST_TIMEOUT")


async def request(send, headers=()):
    async def receive():
        return {"type": "http.request"}

    await asgi.application(SCOPE | {"headers": list(headers)}, receive, send)


def test_a_header_spelt_with_underscores_cannot_pass_for_the_proxys(monkeypatch):
    def echo(environ, start_response):
        start_response("200 OK", [])
        yield environ["HTTP_X_FORWARDED_FOR"].encode()

    sent = asyncio.Queue()
    monkeypatch.setattr(wsgi, "application", echo)
    asyncio.run(request(sent.put, [(b"x-forwarded-for", b"192.0.2.1"), (b"x_forwarded_for", b"192.0.2.99")]))
    assert [sent.get_nowait().get("body") for _ in range(2)] == [None, b"192.0.2.1"]


@pytest.mark.parametrize(("headers", "parts"), [([], 3), ([("Content-Length", "200000")], 1)])
def test_a_reply_arrives_whole_and_only_one_of_unknown_length_is_streamed(monkeypatch, headers, parts):
    chunks = [bytes([n]) * 1000 for n in range(150)] + [b"z" * 50_000 * len(headers)]

    def download(environ, start_response):
        start_response("200 OK", headers)
        yield from chunks

    sent = asyncio.Queue()
    monkeypatch.setattr(wsgi, "application", download)
    asyncio.run(request(sent.put))
    start, *bodies = (sent.get_nowait() for _ in range(sent.qsize()))
    assert start["status"] == 200
    assert [bool(each.get("more_body")) for each in bodies] == [True] * (parts - 1) + [False]
    assert b"".join(each["body"] for each in bodies) == b"".join(chunks)


def test_an_idle_thread_leaves_its_place_to_another(monkeypatch):
    everyone = threading.Barrier(5, timeout=30)

    def wait_for_the_others(environ, start_response):
        with threads.idle():
            everyone.wait()
        start_response("200 OK", [])
        yield b""

    async def exchange():
        await asyncio.gather(*(request(sent.put) for _ in range(5)))

    sent = asyncio.Queue()
    monkeypatch.setattr(wsgi, "application", wait_for_the_others)
    monkeypatch.setattr(threads, "_working", CapacityLimiter(1))
    monkeypatch.setattr(threads, "TURN_SECONDS", 600)
    asyncio.run(exchange())
    assert (sent.qsize(), threads._working.total_tokens) == (10, 1)


def test_slow_requests_go_on_beside_those_that_come_after_them(monkeypatch):
    count = 3 * threads.TURNS_AT_ONCE
    everyone = threading.Barrier(count, timeout=30)

    def slow(environ, start_response):
        everyone.wait()
        start_response("200 OK", [])
        yield b""

    async def exchange():
        await asyncio.gather(*(request(sent.put) for _ in range(count)))

    sent = asyncio.Queue()
    monkeypatch.setattr(wsgi, "application", slow)
    asyncio.run(exchange())
    assert (sent.qsize(), threads._turns.borrowed_tokens) == (2 * count, 0)


def test_a_connection_is_closed_when_its_first_or_next_request_does_not_come(monkeypatch):
    def ok(environ, start_response):
        start_response("200 OK", [("Content-Length", "0")])
        yield b""

    async def replies_to(*parts):
        config = uvicorn.Config(asgi.application, http=web_worker.HttpProtocol, lifespan="off", log_config=None)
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
