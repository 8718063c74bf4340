"""Company: the figure in a sentence, its history, and the stories behind both."""

import streamlit as st

from dashboard.pages.articles.data import SHOWN
from dashboard.pages.company import data
from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import draw
from dashboard.presentation import charts
from dashboard.request import Visit
from store.news.companies import tracked


def show(visit: Visit) -> None:
    say = visit.locale.say
    with visit.database.connection() as conn:
        view, companies = data.load(conn, visit), tracked(conn)
    draw(visit, "company/head.html", view=view)
    with controls.bar():
        names = {str(each.id): each.name for each in (*companies, view.company)}
        controls.choose(visit, say("Company"), "company", names, str(view.company.id), 240)
        controls.period_filters(visit)
    draw(visit, "company/figure.html", view=view)
    if any(month.reputation.articles for month in view.months):
        with st.container(key="card-trend"):
            draw(visit, "company/trend.html", view=view)
            window = view.picked.window if view.picked else None
            controls.chart(visit, charts.history(view.rolling, view.months, window, visit.locale), view.picked)
    draw(visit, "company/stories.html", view=view, shown=SHOWN)
