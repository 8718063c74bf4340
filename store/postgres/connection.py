"""Connections to PostgreSQL. They are in autocommit mode: work that belongs together uses `conn.transaction()`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, Self, TypeVar

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import TupleRow, dict_row
from psycopg_pool import ConnectionPool, PoolTimeout

from store.errors import Message, UserError

Connection = psycopg.Connection[TupleRow]
Record = TypeVar("Record")

DatabaseDown = psycopg.OperationalError
"""The server is stopped, restarting, out of disk or unreachable; also raised when the pool has nothing to give."""

# Statements are not prepared: a plan made for one batch's arrays, or for a table still small, is slow on the next.
OPTIONS: dict[str, Any] = {"autocommit": True, "connect_timeout": 10, "prepare_threshold": None}
# When a machine vanishes, both ends notice in a minute, not in two hours: its locks are then free for the others.
KEEPALIVES: dict[str, Any] = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
APPLICATION = "atgarsis"
"""How a pool's connections show in `pg_stat_activity`."""
MALFORMED = Message(
    "ATGARSIS_DATABASE_URL is not of the form postgresql://user:password@host/database. "
    "In a password, write @ as %40, / as %2F and % as %25."
)


def connect(url: str) -> Connection:
    # The library's messages quote what they could not use, and that may be part of the password.
    try:
        parts = conninfo_to_dict(url)
        if "://" in url and any("@" in str(parts.get(name, "")) for name in ("host", "port", "dbname")):
            raise UserError("{reason}", reason=MALFORMED)
        conn = psycopg.connect(url, client_encoding="utf8", **OPTIONS | KEEPALIVES)
    except psycopg.ProgrammingError:
        raise UserError("{reason}", reason=MALFORMED) from None
    _configure(conn)
    return conn


def _configure(conn: Connection) -> None:
    # Compiling a query takes longer than any of ours runs.
    conn.execute("SET timezone = 'Europe/Vilnius'; SET jit = off; SET work_mem = '32MB'; SET random_page_cost = 1.5")
    conn.execute("; ".join(f"SET tcp_{name} = {value}" for name, value in KEEPALIVES.items()))


class Database:
    """A bounded pool, which finds its way back after the server restarts."""

    def __init__(self, url: str, size: int = 10, wait: float = 10) -> None:
        self.url = url
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            url,
            kwargs={"client_encoding": "utf8", "application_name": APPLICATION, **OPTIONS, **KEEPALIVES},
            min_size=1,
            max_size=size,
            timeout=wait,
            configure=_configure,
            check=self._check,
            reconnect_timeout=3,
            open=True,
        )

    def _check(self, conn: Connection) -> None:
        try:
            ConnectionPool.check_connection(conn)
        except DatabaseDown:
            # The rest died with it, and the pool would pause before trying each.
            self._pool.drain()
            raise

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        try:
            conn = self._pool.getconn()
        except PoolTimeout:
            # The pool says only that it waited. If the server refuses, a connection of our own says why.
            connect(self.url).close()
            raise
        try:
            with conn:
                yield conn
        finally:
            self._pool.putconn(conn)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()


def scalar(conn: Connection, query: str, params: Sequence[Any] | dict[str, Any] | None = None) -> Any:
    """The first value of the first row, or None with no rows."""
    row = conn.execute(query, params).fetchone()
    return row[0] if row else None


def column(conn: Connection, query: str, params: Sequence[Any] | dict[str, Any] | None = None) -> list[Any]:
    return [row[0] for row in conn.execute(query, params).fetchall()]


def select(
    conn: Connection, record: type[Record], source: str, params: Sequence[Any], **converters: Callable[[Any], object]
) -> list[Record]:
    """Rows as dataclasses whose fields are named as the columns. `source` is the query after its FROM.

    A converter gives the column of its name the field's type; NULL stays None.
    """
    query = f"SELECT {', '.join(each.name for each in fields(record))} FROM {source}"  # type: ignore[arg-type]
    return [
        record(**row | {name: convert(row[name]) for name, convert in converters.items() if row[name] is not None})
        for row in conn.cursor(row_factory=dict_row).execute(query, params)
    ]


def array_literal(numbers: Iterable[float]) -> str:
    """For sending an array for each row through `unnest`, which would flatten an array of arrays."""
    return "{" + ",".join(map(str, numbers)) + "}"


def copy_rows(conn: Connection, table: str, columns: dict[str, str], rows: Iterable[Sequence[Any]]) -> None:
    """Adds rows in bulk. `columns` gives each column's PostgreSQL type."""
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    statement = sql.SQL("COPY {} ({}) FROM STDIN (FORMAT binary)").format(sql.Identifier(table), names)
    with conn.cursor().copy(statement) as copy:
        copy.set_types(list(columns.values()))
        for row in rows:
            copy.write_row(row)


@contextmanager
def snapshot(conn: Connection) -> Iterator[None]:
    """Queries inside see the database as it was at one moment."""
    outermost = conn.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
    with conn.transaction():
        if outermost:
            conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield
