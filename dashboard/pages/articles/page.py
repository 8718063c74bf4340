"""The articles behind a number."""

from dashboard.pages.articles import data
from dashboard.pages.shared.controls import draw
from dashboard.request import Visit


def show(visit: Visit) -> None:
    with visit.database.connection() as conn:
        view = data.load(conn, visit)
    draw(visit, "articles/articles.html", view=view)
