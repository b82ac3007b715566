"""kill -9 under load, a database restart, and two servers on one database: is anything lost or done twice?

Set DATABASE_URL for PostgreSQL, and pass --restart-command to have it restarted under load.
"""

import collections
import os
import random
import signal
import subprocess
import time

from benchmarks.common import arguments, scratch_folder
from tests.support.load import Load, assert_nothing_lost, push_everything
from tests.support.receiver import Receiver
from tests.support.requests import UNSURE
from tests.support.server import Server, eventually, new_database

VICTIMS = [("gunicorn",), ("qcluster",), ("gunicorn", "qcluster")]


def summary(load, receiver):
    ids = [received.headers["webhook-id"] for received in receiver.received]
    statuses = dict(collections.Counter(load.statuses))
    return f"{len(load.acknowledged)} acknowledged, none lost; {len(ids) - len(set(ids))} sent twice; {statuses}"


def crashes(kills, restart_command):
    chance = random.Random(1)
    with new_database() as url, Server(scratch_folder(), url) as server, Receiver() as receiver:
        push_everything(server, receiver)
        api = server.start().api()
        with Load(api) as load:
            for kill in range(kills):
                load.await_more(30)
                time.sleep(chance.random())
                for name in VICTIMS[kill % len(VICTIMS)]:
                    os.killpg(eventually(lambda name=name: server.child(name)), signal.SIGKILL)
            if restart_command:
                load.await_more(30)
                subprocess.run(restart_command, shell=True, check=True, stdout=subprocess.DEVNULL)
            load.await_more(60)
        assert 500 not in load.statuses
        assert_nothing_lost(load.acknowledged, server=server, api=api, receiver=receiver)
        print(f"{kills} kills{' and a database restart' if restart_command else ''}: {summary(load, receiver)}")


def two_servers(holds):
    with new_database() as url, Server(scratch_folder(), url) as one, Receiver() as receiver:
        push_everything(one, receiver)
        shared = {"SLUICE_SECRET_KEY": "secret.key", "SLUICE_AUDIT_KEYS": "audit.keys"}
        secrets = {name: (one.home / file).read_text().strip() for name, file in shared.items()}
        with Server(scratch_folder(), url, **secrets) as other:
            apis = [server.start().api() for server in (one, other)]
            with Load(*apis) as load:
                # Both servers' workers race to expire each of these, and a cancellation races them.
                expired = {"text": UNSURE, "expires_at": "2001-01-01T00:00:00Z"}
                ids = [apis[0].post("classifications/", json=expired).json()["classification_id"] for _ in range(holds)]
                for id in ids[::2]:
                    apis[1].post(f"classifications/{id}/cancel/")
                revisions = {apis[1].get(f"classifications/{id}/?wait=30").json()["revision"] for id in ids}
                load.await_more(500)
            assert revisions == {2}
            assert_nothing_lost(load.acknowledged, server=other, api=apis[0], receiver=receiver)
            print(f"Two servers: {holds} raced holds have one outcome each; {summary(load, receiver)}")


if __name__ == "__main__":
    options = arguments(__doc__, data=False, kills=20, restart_command="")
    crashes(options.kills, options.restart_command)
    if os.environ.get("DATABASE_URL"):
        two_servers(holds=100)
