"""The articles behind a number."""

from dashboard.pages.controls import draw
from dashboard.views import listing
from dashboard.visit import Visit


def show(visit: Visit) -> None:
    with visit.database.connection() as conn:
        view = listing.load(conn, visit)
    draw(visit, "listing.html", view=view)
