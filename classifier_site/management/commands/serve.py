"""`sluice serve`: run the web server and the background workers."""

import os
import resource
import socket
import sys
import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.db import connections

from classification.common.addresses import bracketed
from classification.policies import active_policies
from classifier_site.management.base import SluiceCommand, with_progress
from classifier_site.serving import children, demo, first_run, tidying
from classifier_site.serving.supervisor import Supervisor

IS_DEMO = "SLUICE_DEMO"
ALL_INTERFACES = ("0.0.0.0", "::")
OPEN_FILES = 10_240


class Command(SluiceCommand):
    help = "Migrate, then run the web server and the background workers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free port.")
        parser.add_argument(
            "--demo", action="store_true", help="Start with sample requests, in a separate data folder."
        )
        parser.add_argument("--only", choices=["web", "workers"], help="Run one half, to spread Sluice over machines.")

    def prepare(self, options: dict[str, Any]) -> None:
        if options["demo"] and IS_DEMO not in os.environ:
            # Settings are fixed by now, so the demo needs a new process. It must touch no real data or inbox.
            real = ("DATABASE_URL", "SLUICE_AUDIT_KEYS", "SLUICE_EMAIL_URL")
            env = {name: value for name, value in os.environ.items() if name not in real}
            os.execve(sys.executable, sys.orig_argv, env | {IS_DEMO: "1", "SLUICE_HOME": str(settings.HOME / "demo")})
        super().prepare(options)

    def handle(self, *, host: str, port: int, only: str | None, **options: Any) -> None:
        listener = None if only == "workers" else self._bind(host, port)
        self.fetch_encoder()
        for name in active_policies.active_names():
            active_policies.engine_for(name, progress=with_progress)
        if options["demo"] and (count := demo.submit_demo_requests()):
            self.stdout.write(f"Submitted {count} demo requests.")
        active_policies.free_models()

        with tempfile.TemporaryDirectory(prefix="sluice-") as scratch:
            running = [] if only == "web" else children.workers(Path(scratch))
            if listener:
                _allow_many_connections()
                listener.listen(2048)
                running = [*children.web_workers(listener, Path(scratch)), *running]
                if welcome := first_run.welcome():
                    self.stdout.write(welcome)
            connections.close_all()
            where = f"at {settings.PUBLIC_URL}/review/" if listener else "its workers"
            self.stdout.write(f"Sluice is running {where} with data in {settings.HOME}. Ctrl-C stops it.")
            self.stdout.flush()
            tidying.start()
            Supervisor(running).run()

    def _bind(self, host: str, port: int) -> socket.socket:
        listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((host, port))
        except (OSError, OverflowError) as error:
            raise CommandError(
                f"Cannot listen on {host}:{port}: {error}. Choose another with --host or --port."
            ) from None
        if not os.environ.get("SLUICE_URL"):
            name = "127.0.0.1" if host in ALL_INTERFACES else bracketed(host)
            settings.PUBLIC_URL = f"http://{name}:{listener.getsockname()[1]}"
            if host in ALL_INTERFACES:
                # The operator has not said what this machine is called. Links never come from the Host header.
                os.environ.setdefault("SLUICE_ALLOWED_HOSTS", "*")
        return listener


def _allow_many_connections() -> None:
    """Raise the limit on open files. Each connection is one, and the default is 1,024 on Linux and 256 on macOS."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, OPEN_FILES)), hard))
