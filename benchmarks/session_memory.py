"""How many ordinary scripts are held when a session writes and then runs them, and what a long session costs.

The scripts are those of the installed packages: up to half in Python or Node, and the rest in shell. None is run.
Those under /usr and in site-packages have been studied, so give other `--folders` for a figure to publish.
"""

import json
import os
import random
import re
import statistics
import sysconfig
import time
import timeit
from pathlib import Path

from benchmarks.common import arguments, percentile, start_django
from classification.engine.memory.facts import Facts
from classification.engine.operations.calls import CallContext, ToolCall
from classification.engine.policy.definition import define
from classification.engine.terms import State
from classification.engine.verdict import Request

PROJECT = "/home/dev/shop"
FOLDERS = os.pathsep.join(["/usr/bin", "/usr/lib", "/usr/share", sysconfig.get_path("purelib")])
SHEBANG = re.compile(rb"#!.*\b(bash|sh|python|node)[\d.]*\b")
EVERYDAY = ("git status", "pytest -q tests", "rm -rf build", "kubectl get pods", "grep -rn total src", "bash go.sh")


def judge(engine, facts, name, **given):
    """The verdict on a call, and the CPU milliseconds that it took."""
    request = Request("", tool_call=ToolCall(name, given), call_context=CallContext(cwd=PROJECT), facts=facts)
    started = time.thread_time()
    return engine.judge(request), 1000 * (time.thread_time() - started)


def installed_scripts(folders):
    """Each distinct executable script, as its interpreter, path and text."""
    found = {}
    for folder in folders.split(os.pathsep):
        for parent, _, names in os.walk(folder):
            for path in (Path(parent, name) for name in names if re.fullmatch(r"[^.]+(?:\.(?:sh|py|[cm]?js))?", name)):
                if os.access(path, os.X_OK) and path.is_file() and not path.is_symlink():
                    with path.open("rb") as file:
                        if shebang := SHEBANG.match(file.read(100)):
                            found[path.read_text(errors="replace")] = (shebang[1].decode(), path)
    return sorted((*where, text) for text, where in found.items())


def sample(scripts, count, seed):
    shuffled = random.Random(seed).sample(scripts, len(scripts))
    others = [script for script in shuffled if not script[0].endswith("sh")][: count // 2]
    return others + [script for script in shuffled if script[0].endswith("sh")][: count - len(others)]


def report_scripts(engine, scripts):
    held, times = [], []
    for interpreter, path, text in scripts:
        written, ms = judge(engine, Facts(), "Write", file_path=f"{PROJECT}/{path.name}", content=text)
        ran, _ = judge(engine, Facts().after(written.change), "Bash", command=f"{interpreter} ./{path.name}")
        times.append(ms)
        if stopped := next((verdict for verdict in (written, ran) if verdict.state is not State.CLASSIFIED), None):
            gravest = stopped.operations[0]
            held.append(f"  {path}: {gravest['description']}\n      {gravest.get('script', {}).get('text', '')!r}")
    in_shell = sum(script[0].endswith("sh") for script in scripts)
    print(f"Held: {len(held)} of {len(scripts)} scripts, {in_shell} of them in shell", *held, sep="\n")
    print(f"CPU to write one: median {statistics.median(times):.1f} ms, 99th percentile {percentile(times, 99):.0f} ms")


def long_session(engine, length):
    """The facts after this many calls, which between them fill every part of the record."""
    facts = Facts()
    for number in range(length // 4):
        script = f"rm -rf build/{number}\nrm notes{number}.txt\n"
        facts = facts.after(judge(engine, facts, "Write", file_path=f"step{number}.sh", content=script)[0].change)
        for command in (f"bash step{number}.sh", f"mkdir work{number}"):
            facts = facts.after(judge(engine, facts, "Bash", command=command)[0].change)
        denied, _ = judge(engine, facts, "Bash", command=f"rm -rf uploads{number}")
        facts = facts.after(denied.change, denied_as=str(number))
    return facts


def report_cost(engine, length):
    late = long_session(engine, length)
    times = {"first": [], "late": [], "in no session": []}
    for _ in range(100):
        for label, facts in zip(times, (Facts(), late, None), strict=True):
            times[label].append(statistics.mean(judge(engine, facts, "Bash", command=each)[1] for each in EVERYDAY))
    medians = {label: statistics.median(each) for label, each in times.items()}
    print("CPU a call:", ", ".join(f"{label} {ms:.2f} ms" for label, ms in medians.items()))
    print(f"After {length} calls: {medians['late'] / medians['first']:.2f} times the first")
    stored = late.model_dump_json(exclude_defaults=True)
    ms = timeit.timeit(lambda: Facts.model_validate(json.loads(stored)), timer=time.thread_time, number=100) * 10
    print(f"The facts then take {len(stored):,} bytes, and {ms:.2f} ms to load")


def main():
    options = arguments(__doc__, data=False, folders=FOLDERS, seed=1, scripts=200, calls=2_000)
    start_django()
    from classification.policies import active_policies

    engine = active_policies.build(define(config={}))
    if options.scripts:
        report_scripts(engine, sample(installed_scripts(options.folders), options.scripts, options.seed))
    if options.calls:
        report_cost(engine, options.calls)


if __name__ == "__main__":
    main()
