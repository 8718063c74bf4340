"""Overview: all companies or a group, ranked."""

from dashboard.pages.overview import data
from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import draw
from dashboard.request import RequestContext

MOST_WITHOUT_SEARCH = 15


def show(ctx: RequestContext) -> None:
    view = ctx.load(data.load)
    draw(ctx, "overview/head.html", view=view)
    with controls.bar():
        controls.pick_group(ctx, ctx.tracked)
        controls.period_filters(ctx)
        if ctx.url.get("name") or view.companies > MOST_WITHOUT_SEARCH:
            controls.find_company(ctx, 200)
    draw(ctx, "overview/overview.html", view=view, tab=ctx.url.choice("view", ("ranking", "table")))
