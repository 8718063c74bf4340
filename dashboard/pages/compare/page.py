"""Compare: competitors' intervals, trends and share of voice."""

import streamlit as st

from dashboard.pages.compare import data
from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import draw
from dashboard.presentation import charts
from dashboard.request import Visit
from store.news.companies import tracked


def show(visit: Visit) -> None:
    say = visit.locale.say
    with visit.database.connection() as conn:
        view, companies = data.load(conn, visit), tracked(conn)
    chosen = [rival.standing.company for rival in view.rivals]
    names = {company.id: company.name for company in (*companies, *chosen)}
    draw(visit, "compare/head.html")
    st.multiselect(
        say("Your client first, then its rivals"),
        names,
        format_func=names.__getitem__,
        max_selections=data.MOST,
        select_all=False,
        wrap=True,
        placeholder=say("Choose companies"),
        **controls.bound(visit, "company", [company.id for company in chosen], picked=True, client=None),
    )
    with controls.bar():
        controls.period_filters(visit)
    draw(visit, "compare/compare.html", view=view)
    if any(point.ari for rival in view.rivals for point in rival.rolling):
        with st.container(key="card-trends"):
            draw(visit, "compare/trend.html", view=view)
            series = [(rival.standing.company, rival.colour, rival.rolling) for rival in view.rivals]
            controls.chart(visit, charts.rivals(series, visit.locale), view.picked)
