"""Every kind of export, by its name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from dashboard.exports import evidence, figures, history
from scoring.figures.reputation import CHANGE_OVER
from scoring.figures.scope import Scope
from store.errors import UserError
from store.files.export_table import Table
from store.postgres.connection import Connection
from store.records import Company


@dataclass(frozen=True, slots=True)
class ExportRequest:
    """What is asked for. Each kind reads the parts that it needs."""

    scope: Scope
    companies: Sequence[Company]
    today: date
    language: str = "lt"
    """Of the news."""
    pool: str | None = None
    """Counts the companies as one, under this name."""
    since: date | None = None
    """Where movement starts; by default 30 days before the as-of day."""
    step: int = 7
    """Days between a trend's points."""


BUILDERS: dict[str, Callable[[Connection, ExportRequest], Table]] = {
    "companies": lambda conn, order: figures.companies(conn, order.scope, order.companies, order.today, order.pool),
    "articles": lambda conn, order: evidence.articles(conn, order.scope, order.companies, order.pool),
    "sentences": lambda conn, order: evidence.sentences(conn, order.scope, order.companies),
    "trend": lambda conn, order: history.trend(conn, order.scope, order.companies, order.pool, order.step),
    "monthly": lambda conn, order: history.monthly(conn, order.scope, order.companies, order.today, order.pool),
    "recent": lambda conn, order: history.recent(conn, order.scope, order.companies, order.pool),
    "movement": lambda conn, order: history.movement(
        conn, order.scope, order.companies, order.since or order.scope.as_of - CHANGE_OVER, order.pool
    ),
    "portals": lambda conn, order: figures.portals(conn, order.scope, order.companies),
    "comparison": lambda conn, order: figures.comparison(conn, order.scope, order.companies),
    "spikes": lambda conn, order: figures.current_spikes(conn, order.scope, order.companies, order.today),
    "corrections": lambda conn, order: evidence.corrections(conn, order.scope, order.companies, order.language),
}
POOLED = ("companies", "articles", "trend", "monthly", "recent", "movement")


def build(conn: Connection, kind: str, order: ExportRequest) -> Table:
    if order.pool is not None and kind not in POOLED:
        raise UserError("The {kind} table cannot be pooled. These can: {pooled}.", kind=kind, pooled=POOLED)
    return BUILDERS[kind](conn, order)
