"""Company: the figure in a sentence, its history, and the stories behind both."""

import streamlit as st

from dashboard.pages.articles.data import SHOWN
from dashboard.pages.company import data
from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import draw
from dashboard.presentation import charts
from dashboard.request import RequestContext


def show(ctx: RequestContext) -> None:
    say = ctx.locale.say
    view = ctx.load(data.load)
    draw(ctx, "company/head.html", view=view)
    with controls.bar():
        names = {str(each.id): each.name for each in (*ctx.tracked, view.company)}
        controls.choose(ctx, say("Company"), "company", names, str(view.company.id), 240)
        controls.period_filters(ctx)
    draw(ctx, "company/figure.html", view=view)
    if any(month.reputation.articles for month in view.months):
        with st.container(key="card-trend"):
            draw(ctx, "company/trend.html", view=view)
            window = view.picked.window if view.picked else None
            controls.chart(ctx, charts.history(view.rolling, view.months, window, ctx.locale), view.picked)
    draw(ctx, "company/stories.html", view=view, shown=SHOWN)
