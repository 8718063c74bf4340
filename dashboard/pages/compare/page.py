"""Compare: competitors' intervals, trends and share of voice."""

import streamlit as st

from dashboard.pages.compare import data
from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import draw
from dashboard.presentation import charts
from dashboard.request import RequestContext


def show(ctx: RequestContext) -> None:
    say = ctx.locale.say
    view = ctx.load(data.load)
    chosen = [rival.ranked.company for rival in view.rivals]
    names = {company.id: company.name for company in (*ctx.tracked, *chosen)}
    draw(ctx, "compare/head.html")
    st.multiselect(
        say("Your client first, then its rivals"),
        names,
        format_func=names.__getitem__,
        max_selections=data.MOST,
        select_all=False,
        wrap=True,
        placeholder=say("Choose companies"),
        **controls.bound_to_url(ctx, "company", [company.id for company in chosen], picked=True, client=None),
    )
    with controls.bar():
        controls.period_filters(ctx)
    draw(ctx, "compare/compare.html", view=view)
    if any(point.ari for rival in view.rivals for point in rival.rolling):
        with st.container(key="card-trends"):
            draw(ctx, "compare/trend.html", view=view)
            series = [(rival.ranked.company, rival.colour, rival.rolling) for rival in view.rivals]
            controls.chart(ctx, charts.rivals(series, ctx.locale), view.picked)
