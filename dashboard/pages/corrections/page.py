"""Corrections: who changed what, and which have lost their sentence."""

from dashboard.pages.corrections import data
from dashboard.pages.shared.controls import draw
from dashboard.request import Visit


def show(visit: Visit) -> None:
    with visit.database.connection() as conn:
        view = data.load(conn, visit)
    draw(visit, "corrections/corrections.html", view=view)
