"""Corrections: who changed what, and which have lost their sentence."""

from dashboard.pages.controls import draw
from dashboard.views import corrections
from dashboard.visit import Visit


def show(visit: Visit) -> None:
    with visit.database.connection() as conn:
        view = corrections.load(conn, visit)
    draw(visit, "corrections.html", view=view)
