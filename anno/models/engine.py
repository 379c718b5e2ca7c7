"""Making both databases safe under concurrent writes and power cuts, and quick to say when they are stuck."""

import sqlite3
from contextlib import closing
from typing import Any

from sqlalchemy import Connection, Engine, event, text

from anno.models.prepared import on_driver
from anno.rules.messages import Refusal

BUSY_MILLISECONDS = 4000
# Without these, a database host that vanishes holds each of Flask's threads for a quarter of an hour.
POSTGRESQL_TIMEOUTS: dict[str, Any] = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}
SERVING = "anno serve"  # The name under which a running server listens to PostgreSQL.
_PRAGMAS = (
    f"busy_timeout={BUSY_MILLISECONDS}",
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",
    "foreign_keys=ON",
    "secure_delete=ON",
    # Each connection has a page cache, which any other's write empties. The system's own cache serves them all.
    "cache_size=-512",
)


def configure(engine: Engine) -> None:
    if engine.dialect.name == "sqlite":
        _configure_sqlite(engine)
    else:
        _configure_postgresql(engine)


def is_served(engine: Engine) -> bool:
    """Whether a server has this database open. It closes the caller's own idle connections to find out."""
    if engine.dialect.name != "sqlite":
        servers = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = :as"
        with engine.connect() as connection:
            return bool(connection.scalar(text(servers), {"as": SERVING}))
    engine.dispose()
    with closing(sqlite3.connect(str(engine.url.database), timeout=0.5, isolation_level=None)) as probe:
        try:
            probe.execute("PRAGMA locking_mode=EXCLUSIVE")  # Even an idle connection stands in the way of this.
            probe.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            return True
    return False


def _configure_sqlite(engine: Engine) -> None:
    @event.listens_for(engine, "connect")
    def connect(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None  # The driver's own BEGIN comes too late, after the first read.
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A transaction that reads and then writes must hold the write lock from its start.
        writes = connection.get_execution_options().get("writes")
        on_driver(connection, "BEGIN IMMEDIATE" if writes else "BEGIN")


def _configure_postgresql(engine: Engine) -> None:
    @event.listens_for(engine, "do_connect")
    def prepare(_dialect: object, _record: object, _arguments: object, parameters: dict[str, Any]) -> None:
        parameters.update(POSTGRESQL_TIMEOUTS | parameters)

    @event.listens_for(engine, "connect", insert=True)  # Before SQLAlchemy's own, which another encoding trips up.
    def connect(connection: Any, _record: object) -> None:
        encoding = connection.info.parameter_status("server_encoding")
        if encoding != "UTF8":
            connection.close()
            raise Refusal("The database is in %(encoding)s, and Anno needs one in UTF8.", encoding=encoding)
        connection.execute(f"SET lock_timeout = {BUSY_MILLISECONDS}")  # PostgreSQL would wait for ever.
        # "Saved" means on disk, even on a server that was tuned for speed.
        connection.execute(
            "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
        )
        connection.commit()
