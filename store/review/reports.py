"""Monthly reports. Rows are only ever added."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, fields, replace
from datetime import date, datetime

from store.postgres.connection import Connection, scalar


@dataclass(frozen=True, slots=True)
class Edition:
    company: int
    month: date
    """Its first day."""
    language: str
    number: int
    """Counted for the company, month and language."""
    complete: bool
    """The month was over."""
    tool: str
    filters: str
    file_name: str
    made_by: str
    made_at: datetime
    id: int = 0


COLUMNS = [field.name for field in fields(Edition)]


def editions(conn: Connection, company: int) -> list[Edition]:
    """The latest month first, and in it the latest edition."""
    query = f"SELECT {', '.join(COLUMNS)} FROM reports WHERE company = %s ORDER BY month DESC, id DESC"
    return [Edition(*row) for row in conn.execute(query, [company])]


def by_id(conn: Connection, edition: int) -> Edition | None:
    row = conn.execute(f"SELECT {', '.join(COLUMNS)} FROM reports WHERE id = %s", [edition]).fetchone()
    return Edition(*row) if row else None


def html_of(conn: Connection, edition: int) -> str | None:
    html: str | None = scalar(conn, "SELECT html FROM reports WHERE id = %s", [edition])
    return html


@contextmanager
def numbering(conn: Connection, company: int) -> Iterator[None]:
    """A transaction that is alone in adding the company's editions."""
    with conn.transaction():
        conn.execute("SELECT pg_advisory_xact_lock(hashtextextended('reports', %s))", [company])
        yield


def add(conn: Connection, edition: Edition, html: str) -> Edition:
    slots = ", ".join(["%s"] * len(COLUMNS))
    query = f"INSERT INTO reports ({', '.join(COLUMNS[:-1])}, html) VALUES ({slots}) RETURNING id"
    return replace(edition, id=scalar(conn, query, [*astuple(edition)[:-1], html]))
