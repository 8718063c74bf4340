"""Overview: all companies or a group, ranked."""

import streamlit as st

from dashboard.pages.overview import data
from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import draw
from dashboard.request import Visit
from store.news.companies import tracked

FOUND_BY_EYE = 15


def show(visit: Visit) -> None:
    with visit.database.connection() as conn:
        view, companies = data.load(conn, visit), tracked(conn)
    draw(visit, "overview/head.html", view=view)
    with controls.bar():
        controls.pick_group(visit, companies)
        controls.period_filters(visit)
        name = visit.address.get("name")
        if name or view.companies > FOUND_BY_EYE:
            arguments = controls.bound(visit, "name", name)
            st.text_input(visit.locale.say("Find a company"), icon=":material/search:", width=200, **arguments)
    draw(visit, "overview/overview.html", view=view, tab=visit.address.choice("view", ("ranking", "table")))
