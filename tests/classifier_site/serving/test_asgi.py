import asyncio
import json
import threading

import pytest
from anyio import CapacityLimiter

from classifier_site import wsgi
from classifier_site.serving import asgi, threads

SCOPE = {"type": "http", "method": "POST", "path": "/", "query_string": b"", "http_version": "1.1", "headers": []}


def test_a_body_that_stalls_is_refused(monkeypatch):
    async def exchange():
        incoming, outgoing = asyncio.Queue(), asyncio.Queue()
        await incoming.put({"type": "http.request", "body": b"{", "more_body": True})
        await asgi.application(SCOPE, incoming.get, outgoing.put)
        return outgoing.get_nowait()["status"], json.loads(outgoing.get_nowait()["body"])["error_type"]

    monkeypatch.setattr(asgi, "BODY_SECONDS", 0.01)
    assert asyncio.run(exchange()) == (408, "REQUEST_TIMEOUT")


def test_a_caller_who_hangs_up_during_a_long_download_leaves_no_thread_waiting(monkeypatch):
    finished = threading.Event()

    def download(environ, start_response):
        start_response("200 OK", [])
        yield from [b"x" * threads.STREAMED_BYTES] * 50
        finished.set()

    async def exchange():
        async def receive():
            return {"type": "http.request"}

        async def send(event):
            serving.cancel()

        serving = asyncio.create_task(asgi.application(SCOPE, receive, send))
        has_finished = await asyncio.to_thread(finished.wait, 30)
        await asyncio.wait(asyncio.all_tasks() - {asyncio.current_task()} or [serving], timeout=30)
        return has_finished

    monkeypatch.setattr(wsgi, "application", download)
    assert asyncio.run(exchange())


async def request(send):
    async def receive():
        return {"type": "http.request"}

    await asgi.application(SCOPE, receive, send)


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
