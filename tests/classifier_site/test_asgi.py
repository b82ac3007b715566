import asyncio
import json
import threading

from classifier_site.serving import asgi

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
        yield from [b"row\n"] * (asgi.CHUNKS_AHEAD + 50)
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

    monkeypatch.setattr(asgi._threads, "app", download)
    assert asyncio.run(exchange())
