"""The articles behind a number."""

from dashboard.pages.articles import data
from dashboard.pages.shared.controls import draw
from dashboard.request import RequestContext


def show(ctx: RequestContext) -> None:
    with ctx.database.connection() as conn:
        view = data.load(conn, ctx)
    draw(ctx, "articles/articles.html", view=view)
