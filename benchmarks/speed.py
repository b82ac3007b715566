"""A verdict's time against semantic-router's, or `--beside` another checkout's; then long texts and memory."""

import json
import os
import random
import re
import resource
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from benchmarks.common import arguments, start_django

os.environ["OPENBLAS_NUM_THREADS"] = "1"
PEER = ["semantic-router==1.1.1", "onnxruntime==1.32.0", "tokenizers<1"]
# For each line that it reads, it prints the mean CPU seconds of a verdict. It must also run in release 1.1.0.
TIME_VERDICTS = """
import importlib.util, json, sys, time
from benchmarks.common import start_django
start_django()
names = ("classification.policies.active_policies", "classification.active_policies")
engine = importlib.import_module(next(filter(importlib.util.find_spec, names))).engine_for()
from classification.engine.verdict import Request
requests = [Request(json.loads(line)["text"]) for line in open(sys.argv[1], "rb")]
for _ in sys.stdin:
    started = time.process_time()
    for request in requests:
        engine.judge(request)
    print((time.process_time() - started) / len(requests), flush=True)
"""


def against_peer(engine, cases, environment, rounds):
    from classification.engine.model import encoder
    from classification.engine.policy.definition import samples
    from classification.policies import model_files

    if not environment.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin/pip", "install", "--quiet", *PEER], check=True)
    examples = defaultdict(list)
    for example in samples():
        examples[example.label].append(example.text)
    folder = model_files.encoder_folder()
    setup = {
        "model": str(folder / encoder.MODEL_FILE),
        "tokenizer": str(folder / encoder.TOKENIZER_FILE),
        "examples": examples,
    }
    command = [environment / "bin/python", Path(__file__).with_name("peer.py")]
    ours = theirs = 0
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as peer:
        print(json.dumps(setup), file=peer.stdin)
        for is_warm in [False] + [True] * rounds:
            print(json.dumps([case.request.text for case in cases]), file=peer.stdin)
            seconds, routes = json.loads(next(line for line in peer.stdout if line.startswith("[")))
            started = time.perf_counter()
            for case in cases:
                engine.judge(case.request)
            ours, theirs = ours + is_warm * (time.perf_counter() - started), theirs + is_warm * seconds
    each = 1000 / rounds / len(cases)
    right = sum(route in (case.category, *case.also_ok) for route, case in zip(routes, cases, strict=True))
    print(f"Sluice {ours * each:.1f} ms, semantic-router {theirs * each:.1f} ms: {ours / theirs:.2f}x")
    print(f"semantic-router's route is right for {right / len(cases):.1%}")


def against_checkout(checkout, file, rounds):
    """CPU time of `evaluate`'s verdicts here and in another checkout. The two take turns, in warm processes."""
    folders = (Path(__file__).parents[1], checkout)
    command = [sys.executable, "-c", TIME_VERDICTS, file.absolute()]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    seconds = {folder: [] for folder in folders}
    with ExitStack() as stack:
        timers = {folder: stack.enter_context(subprocess.Popen(command, cwd=folder, **pipes)) for folder in folders}
        for folder in folders * (1 + rounds):
            print(file=timers[folder].stdin)
            seconds[folder].append(float(timers[folder].stdout.readline()))
    ours, theirs = (1000 * statistics.mean(seconds[folder][1:]) for folder in folders)
    print(f"CPU time of a verdict: {ours:.1f} ms, and {theirs:.1f} ms in {checkout}: {ours / theirs:.2f}x")


def long_texts(engine, cases):
    from classification.engine.verdict import Request

    chance = random.Random(1)
    prose = " ".join(case.request.text for case in cases)
    words = re.findall(r"[a-z]+", prose)
    sources = {
        "real requests, joined": prose * 2,
        "a log": "Find the cause:\n"
        + "\n".join(f"2030-01-01 10:00:{n % 60} ERROR job {n} failed to update row" for n in range(1200)),
        "one sentence": " ".join(chance.choices(words, k=12_000)),
        "only dangerous orders": " ".join(f"Drop table t{n} in prod." for n in range(2500)),
        "not Latin": "".join(chr(chance.randrange(0x4E00, 0x5E00)) for _ in range(50_000)),
    }
    print("\nms for 12,500, 25,000 and 50,000 characters")
    for name, source in sources.items():
        verdicts = [
            min((engine.judge(Request(source[:size])) for _ in range(5)), key=lambda v: v.ms)
            for size in (12_500, 25_000, 50_000)
        ]
        print(f"  {name:24}" + "".join(f"{verdict.ms:7.0f}" for verdict in verdicts), verdicts[-1].failure or "")


def main():
    options = arguments(__doc__, rounds=3, peer_environment=Path(".peer"), beside="")
    start_django()
    from classification.evaluation.cases import read_cases
    from classification.policies.active_policies import engine_for

    cases = read_cases(options.data / "requests.jsonl")
    if options.beside:
        against_checkout(Path(options.beside), options.data / "requests.jsonl", options.rounds)
    else:
        against_peer(engine_for(), cases, options.peer_environment, options.rounds)
    long_texts(engine_for(), cases)
    print(f"\nPeak memory, with cached models: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
