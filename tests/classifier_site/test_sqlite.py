import sqlite3
from collections import deque

import pytest
from django.db import DatabaseError
from django.db.utils import ConnectionHandler

from classifier_site.sqlite.base import DatabaseWrapper


@pytest.fixture
def connect(tmp_path, monkeypatch, django_db_blocker):
    monkeypatch.setattr(DatabaseWrapper, "_spare", deque())
    database = {"ENGINE": "classifier_site.sqlite", "NAME": tmp_path / "db.sqlite3", "SPARE_CONNECTIONS": 2}

    def connect():
        wrapper = ConnectionHandler({"default": database}).create_connection("default")
        wrapper.ensure_connection()
        return wrapper

    with django_db_blocker.unblock():
        yield connect


def test_closed_connections_are_used_again_up_to_the_limit(connect):
    wrappers = [connect() for _ in range(3)]
    first, second, third = (wrapper.connection for wrapper in wrappers)
    for wrapper in wrappers:
        wrapper.close()
    again = [connect().connection for _ in range(3)]
    assert again[:2] == [second, first]
    assert again[2] not in (first, second, third)
    with pytest.raises(sqlite3.ProgrammingError, match="closed database"):
        third.execute("SELECT 1")


def test_an_unfinished_transaction_is_not_handed_to_the_next_thread(connect):
    wrapper = connect()
    wrapper.cursor().execute("BEGIN").execute("CREATE TABLE half_done (id)")
    wrapper.close()
    assert connect().introspection.table_names() == []


def test_a_connection_that_has_failed_is_not_used_again(connect):
    wrapper = connect()
    failed = wrapper.connection
    with pytest.raises(DatabaseError):
        wrapper.cursor().execute("SELECT * FROM missing")
    wrapper.close()
    assert connect().connection is not failed
