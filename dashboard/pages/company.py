"""Company: the figure in a sentence, its history, and the stories behind both."""

import streamlit as st

from dashboard import charts
from dashboard.pages import controls
from dashboard.pages.controls import draw
from dashboard.views import company
from dashboard.views.listing import SHOWN
from dashboard.visit import Visit
from store.companies import tracked


def show(visit: Visit) -> None:
    say = visit.locale.say
    with visit.database.connection() as conn:
        view, companies = company.load(conn, visit), tracked(conn)
    draw(visit, "company_head.html", view=view)
    with controls.bar():
        names = {str(each.id): each.name for each in (*companies, view.company)}
        controls.choose(visit, say("Company"), "company", names, str(view.company.id), 240)
        controls.period_filters(visit)
    draw(visit, "company_figure.html", view=view)
    if any(month.reputation.articles for month in view.months):
        with st.container(key="card-trend"):
            draw(visit, "company_trend.html", view=view)
            window = view.picked.window if view.picked else None
            controls.chart(visit, charts.history(view.rolling, view.months, window, visit.locale), view.picked)
    draw(visit, "company_stories.html", view=view, shown=SHOWN)
