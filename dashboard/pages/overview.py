"""Overview: all companies or a group, ranked."""

import streamlit as st

from dashboard.pages import controls
from dashboard.pages.controls import draw
from dashboard.views import overview
from dashboard.visit import Visit
from store.companies import tracked

FOUND_BY_EYE = 15


def show(visit: Visit) -> None:
    with visit.database.connection() as conn:
        view, companies = overview.load(conn, visit), tracked(conn)
    draw(visit, "overview_head.html", view=view)
    with controls.bar():
        controls.pick_group(visit, companies)
        controls.period_filters(visit)
        name = visit.address.get("name")
        if name or view.companies > FOUND_BY_EYE:
            arguments = controls.bound(visit, "name", name)
            st.text_input(visit.locale.say("Find a company"), icon=":material/search:", width=200, **arguments)
    draw(visit, "overview.html", view=view, tab=visit.address.choice("view", ("ranking", "table")))
