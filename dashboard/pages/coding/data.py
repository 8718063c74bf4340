"""The sample as a coder sees it, and as files. Neither holds a tool's label."""

from dashboard.request import RequestContext
from store.files.export_table import DAY, FLAG, TEXT, WHOLE, Table
from store.postgres.connection import Connection
from store.records import Tone
from store.review import coding
from store.review.coding import Unit


def chosen_unit(ctx: RequestContext) -> Unit:
    return Unit(ctx.url.choice("unit", tuple(Unit)))


def blank_sheet(conn: Connection, ctx: RequestContext) -> Table:
    """For coding in a spreadsheet, without sight of anyone's codes."""
    items = coding.items(conn, chosen_unit(ctx), drawn_only=True)
    rows = ((item.id, item.unit, item.text, None, None) for item in items)
    return Table("sample", {"id": WHOLE, "unit": TEXT, "text": TEXT, "label": TEXT, "coder": TEXT}, rows)


def codes(conn: Connection, ctx: RequestContext) -> Table:
    """Every code in force, as `atgarsis validate` reads them."""
    columns = {"id": WHOLE, "unit": TEXT, "date": DAY, "text": TEXT, "label": TEXT, "coder": TEXT, "random": FLAG}
    rows = (
        (item.id, item.unit, item.day, item.text, Tone(tone).label, coder, item.article is not None)
        for item in coding.items(conn)
        for coder, tone in item.tones.items()
    )
    return Table("codes", columns, rows)
