"""A real `serve` process with a database of its own. The benchmarks use it too."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg

from tests.support.policies import CAUTIOUS

ROOT = Path(__file__).parents[2]
PASSWORD = "a long enough password"
SIGN_IN = "/review/sign-in/"


def eventually(condition, *, seconds=60, what="the condition"):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{what} did not come about in {seconds} s")
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def new_database():
    """The URL of an empty database beside DATABASE_URL's, or "" for SQLite."""
    if not (url := os.environ.get("DATABASE_URL")):
        yield ""
        return
    name = f"sluice_{uuid.uuid4().hex[:12]}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(url)._replace(path=name).geturl()
    finally:
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def processes():
    """Each living process's id, parent, group and command."""
    table = subprocess.run(
        ["ps", "-Aww", "-o", "pid=,ppid=,pgid=,stat=,args="], capture_output=True, text=True, check=True
    )
    rows = [line.split(None, 4) for line in table.stdout.splitlines()]
    return [
        (int(pid), int(parent), int(group), "".join(rest)) for pid, parent, group, stat, *rest in rows if stat[0] != "Z"
    ]


class Server:
    def __init__(self, home, database_url="", program=(sys.executable, ROOT / "manage.py"), **env):
        self.home, self.program = Path(home), program
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        own = {"SLUICE_HOME": str(home), "DATABASE_URL": database_url, "SLUICE_PASSWORD": PASSWORD}
        self.env = inherited | own | {"SLUICE_EXPERT": "off"} | env
        self.process = None
        self.port = 0

    def run(self, *arguments, check=True, **options):
        done = subprocess.run(
            [*self.program, *map(str, arguments)], env=self.env, capture_output=True, text=True, **options
        )
        assert not (check and done.returncode), done.stderr
        return done

    def cautious_policy(self):
        """Load CAUTIOUS as a policy, and give its name."""
        self.home.mkdir(parents=True, exist_ok=True)
        (self.home / "cautious.json").write_text(json.dumps(CAUTIOUS))
        self.run("load_policy", "cautious", "--config", self.home / "cautious.json")
        return "cautious"

    def start(self, *arguments, health="/healthz"):
        self.home.mkdir(parents=True, exist_ok=True)
        self.log = self.home / f"serve-{uuid.uuid4().hex[:6]}.log"
        with self.log.open("w") as log:
            command = [*self.program, "serve", "--port", str(self.port), *arguments]
            self.process = subprocess.Popen(command, env=self.env, stdout=log, stderr=subprocess.STDOUT, cwd=self.home)

        def announced():
            assert self.process.poll() is None, self.output
            return re.search(r"Sluice is running (?:at \S+:(\d+)/)?", self.output)

        self.port = int(eventually(announced, seconds=300, what="start-up")[1] or self.port)
        if health:
            eventually(lambda: httpx.get(self.url + health, timeout=60).status_code == 200, what="a healthy server")
        return self

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(30)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def output(self):
        return self.log.read_text()

    def api(self, client="tests", *options):
        key = self.run("create_api_key", client, *options).stdout.strip()
        return httpx.Client(base_url=f"{self.url}/api/v1/", headers={"Authorization": f"Bearer {key}"}, timeout=60)

    def signed_in(self, name):
        """A session in the console, whose forms can be posted without fetching them first."""
        browser = httpx.Client(base_url=self.url, timeout=60)
        browser.get(SIGN_IN)
        form = {"username": name, "password": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        assert browser.post(SIGN_IN, data=form).status_code == 302
        browser.headers["X-CSRFToken"] = browser.cookies["csrftoken"]
        return browser

    def children(self, word):
        """The ids of the supervised processes whose command has this word. Each is also its group's id."""
        return [pid for pid, parent, _, command in processes() if parent == self.process.pid and word in command]

    def family(self):
        table = processes()
        groups = {pid for pid, parent, _, _ in table if parent == self.process.pid}
        return {pid for pid, _, group, _ in table if group in groups}
