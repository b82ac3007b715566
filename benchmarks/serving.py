"""Real requests through a running server with delivery and audit on: at a steady rate, then as fast as it goes.

Set DATABASE_URL for PostgreSQL. The callers and the receiver share the machine's cores with the server.
"""

import collections
import http.client
import itertools
import json
import multiprocessing
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from benchmarks.common import arguments, percentile, scratch_folder, start_django
from tests.support.load import push_everything
from tests.support.receiver import Receiver
from tests.support.server import Server, eventually, new_database


class Callers:
    """On http.client, which leaves more of the processor to the server than httpx would."""

    def __init__(self, server):
        key = server.run("create_api_key", "benchmark", "--per-minute", "1000000").stdout.strip()
        self.port, self.headers, self.own = server.port, {"Authorization": f"Bearer {key}"}, threading.local()

    def submit(self, text, due=None):
        """Time counts from when the request was due, so a backlog cannot hide."""
        due = due or time.time()
        time.sleep(max(due - time.time(), 0))
        connection = vars(self.own).setdefault("connection", http.client.HTTPConnection("127.0.0.1", self.port))
        connection.request("POST", "/api/v1/classifications/", json.dumps({"text": text}), self.headers)
        response = connection.getresponse()
        return response.status, response.read(), due, time.time()


def every_request_once(callers, rows):
    from classifier_site.api.shapes import Result

    results = [Result.model_validate_json(callers.submit(row["text"])[1]) for row in rows]
    pairs = zip(results, rows, strict=True)
    right = sum(bool({*r.candidate_categories[:1]} & {row["category"], *row["also_ok"]}) for r, row in pairs)
    print(f"{len(results)} well-formed results; the best candidate is right for {right / len(rows):.1%}")


def steady(callers, texts, receiver, rate, seconds):
    start = time.time() + 0.5
    with ThreadPoolExecutor(16) as pool:
        dues = (start + n / rate for n in range(rate * seconds))
        calls = list(pool.map(callers.submit, itertools.cycle(texts), dues))
    due_by_id = {json.loads(body)["classification_id"]: due for _, body, due, _ in calls}

    def deliveries():
        time.sleep(1)
        found = [r for r in receiver.received if r.json["data"]["classification_id"] in due_by_id]
        return len(found) >= len(calls) and found

    delivered = eventually(deliveries)
    measures = {
        "reply": [end - due for *_, due, end in calls],
        "submission to receiver": [r.at - due_by_id[r.json["data"]["classification_id"]] for r in delivered],
        # A message is stamped just before its transaction commits, so this overstates the time from commit.
        "queued to receiver": [r.at - datetime.fromisoformat(r.json["timestamp"]).timestamp() for r in delivered],
    }
    print(f"{rate} a second for {seconds} s:")
    for name, times in measures.items():
        print(f"  {name:24} p50 {percentile(times, 50) * 1000:5.0f} ms   p99 {percentile(times, 99) * 1000:5.0f} ms")


def saturated(callers, texts, count):
    started = time.time()
    with ThreadPoolExecutor(24) as pool:
        calls = list(pool.map(callers.submit, itertools.islice(itertools.cycle(texts), count)))
    return count / (time.time() - started), dict(collections.Counter(status for status, *_ in calls))


def bare_rate(texts):
    start_django()
    from classification.engine.verdict import Request
    from classification.engines import engine_for

    engine, started = engine_for(), time.time()
    for text in texts * 4:
        engine.judge(Request(text))
    return 4 * len(texts) / (time.time() - started)


def main():
    options = arguments(__doc__, rate=50, seconds=40)
    rows = [json.loads(line) for line in (options.data / "requests.jsonl").read_text().splitlines()]
    texts = [row["text"] for row in rows]
    with new_database() as url, Server(scratch_folder(), url) as server, Receiver() as receiver:
        push_everything(server, receiver)
        callers = Callers(server.start())
        start_django()
        every_request_once(callers, rows)
        steady(callers, texts, receiver, options.rate, options.seconds)
        served, statuses = saturated(callers, texts, 2000)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with multiprocessing.get_context("spawn").Pool() as pool:
        bare = sum(pool.map(bare_rate, [texts] * os.cpu_count()))
    print(f"Saturated: {served:.0f} a second, statuses {statuses}; the bare engine {bare:.0f}: {served / bare:.2f}x")


if __name__ == "__main__":
    main()
