"""Corrections: who changed what, and which have lost their sentence."""

from dashboard.pages.corrections import data
from dashboard.pages.shared.controls import draw
from dashboard.request import RequestContext


def show(ctx: RequestContext) -> None:
    view = ctx.load(data.load)
    draw(ctx, "corrections/corrections.html", view=view)
