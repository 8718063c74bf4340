"""Corrections: who changed what, and which have lost their sentence."""

from dashboard.pages.corrections import data
from dashboard.pages.shared.controls import draw
from dashboard.request import RequestContext


def show(ctx: RequestContext) -> None:
    with ctx.database.connection() as conn:
        view = data.load(conn, ctx)
    draw(ctx, "corrections/corrections.html", view=view)
