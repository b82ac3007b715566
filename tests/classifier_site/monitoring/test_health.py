import shutil
from types import SimpleNamespace

import pytest
from django.db import connection


def health(client):
    response = client.get("/healthz?skip=workers")
    return response.status_code, response.json()


@pytest.mark.parametrize(
    ("megabytes", "on_sqlite", "on_postgresql"), [(0, "down", "low"), (50, "low", "low"), (500, "ok", "ok")]
)
def test_a_filling_disk_shows(db, client, monkeypatch, megabytes, on_sqlite, on_postgresql):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=megabytes * 2**20))
    expected = on_sqlite if connection.vendor == "sqlite" else on_postgresql
    status, parts = health(client)
    assert (status, parts["disk"]) == (503 if expected == "down" else 200, expected)


@pytest.mark.django_db(transaction=True)
def test_a_database_that_takes_no_writes_is_down(client):
    read_only = "PRAGMA query_only=ON" if connection.vendor == "sqlite" else "SET default_transaction_read_only = on"
    connection.cursor().execute(read_only)
    try:
        status, parts = health(client)
    finally:
        connection.close()
    assert (status, parts["database"]) == (503, "down")
    assert health(client)[0] == 200
