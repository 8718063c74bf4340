"""Every export, for the command, the nightly folder and the dashboard's downloads.

The settings check names against it, so it imports an export's code only when that is built.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from store.errors import UserError
from store.files.export_table import Table

if TYPE_CHECKING:
    from dashboard.exports.request import ExportRequest
    from store.postgres.connection import Connection


class Export(NamedTuple):
    builder: str
    """A module of this folder, and its function that takes a connection and an `ExportRequest`."""
    poolable: bool = False


EXPORTS = {
    "companies": Export("figures:companies", poolable=True),
    "articles": Export("evidence:articles", poolable=True),
    "sentences": Export("evidence:sentences"),
    "trend": Export("history:trend", poolable=True),
    "monthly": Export("history:monthly", poolable=True),
    "recent": Export("history:recent", poolable=True),
    "movement": Export("history:movement", poolable=True),
    "portals": Export("figures:portals"),
    "comparison": Export("figures:comparison"),
    "spikes": Export("figures:current_spikes"),
    "corrections": Export("evidence:corrections"),
}
POOLABLE = [name for name, export in EXPORTS.items() if export.poolable]


def build(conn: "Connection", kind: str, request: "ExportRequest") -> Table:
    if request.pool is not None and kind not in POOLABLE:
        raise UserError("The {kind} table cannot be pooled. These can: {pooled}.", kind=kind, pooled=POOLABLE)
    table: Table = resolve_name(f"dashboard.exports.{EXPORTS[kind].builder}")(conn, request)
    return table
