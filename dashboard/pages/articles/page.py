"""The articles behind a number."""

from dashboard.pages.articles import data
from dashboard.pages.shared.controls import draw
from dashboard.request import RequestContext


def show(ctx: RequestContext) -> None:
    view = ctx.load(data.load)
    draw(ctx, "articles/articles.html", view=view)
