"""Monthly reports. Rows are only ever added."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime

from store.postgres.connection import Connection, scalar, select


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


def editions(conn: Connection, company: int) -> list[Edition]:
    """The latest month first, and in it the latest edition."""
    return select(conn, Edition, "reports WHERE company = %s ORDER BY month DESC, id DESC", [company])


def by_id(conn: Connection, edition: int) -> Edition | None:
    return next(iter(select(conn, Edition, "reports WHERE id = %s", [edition])), None)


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
    values = {name: value for name, value in asdict(edition).items() if name != "id"} | {"html": html}
    query = f"INSERT INTO reports ({', '.join(values)}) VALUES ({', '.join(['%s'] * len(values))}) RETURNING id"
    return replace(edition, id=scalar(conn, query, list(values.values())))
