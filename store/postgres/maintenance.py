"""What `status`, `restore` and the nightly backup ask about the database as a whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from psycopg import sql

from store.postgres.connection import APPLICATION, Connection, column, scalar
from store.postgres.locks import unlock

# What a command or an idle worker writes into a database that has no articles, and would write again.
BOOKKEEPING = (
    *("migrations", "tool_versions", "workers", "runs", "portals", "crawls", "crawl_states", "alerts_last_seen"),
    # Its name up to schema 10: a restore does not migrate the database that it replaces.
    "sightings",
)


@dataclass(frozen=True, slots=True)
class Contents:
    articles: int
    companies: int
    size: int
    """Bytes on disk."""

    def __str__(self) -> str:
        return f"{self.articles:,} articles, {self.companies:,} companies"


def contents(conn: Connection) -> Contents:
    query = "SELECT (SELECT count(*) FROM articles), count(*), pg_database_size(current_database()) FROM companies"
    return Contents(*conn.execute(query).fetchall()[0])


def schema_number(conn: Connection) -> int:
    """Zero if Atgarsis has never opened this database."""
    query = "SELECT FROM pg_attribute WHERE attrelid = to_regclass('migrations') AND attname = 'number'"
    ours = scalar(conn, f"SELECT EXISTS ({query})")
    return int(scalar(conn, "SELECT coalesce(max(number), 0) FROM migrations")) if ours else 0


def tables_with_data(conn: Connection) -> list[str]:
    """In a database that is not Atgarsis's, every table counts."""
    tables = column(conn, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1")
    if not schema_number(conn):
        return tables
    any_row = sql.SQL("SELECT FROM {} LIMIT 1")
    kept = (table for table in tables if table not in BOOKKEEPING)
    return [table for table in kept if conn.execute(any_row.format(sql.Identifier(table))).rowcount]


@contextmanager
def closed_to_commands(conn: Connection) -> Iterator[bool]:
    """Every command migrates first, so none starts during the block. Says whether one is running already."""
    conn.execute("SELECT pg_advisory_lock(hashtextextended('migrating', 0))")
    try:
        query = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s"
        yield bool(scalar(conn, query, [APPLICATION]))
    finally:
        unlock(conn, "migrating")
