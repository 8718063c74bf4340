"""Validation: how far each tone tool agrees with the team, and what that means for the figures."""

from functools import partial

import streamlit as st

from dashboard.pages import controls
from dashboard.pages.controls import act, draw
from dashboard.views import validation
from dashboard.views.coding import chosen_unit
from dashboard.visit import Visit
from store import requests
from store.companies import tracked
from store.requests import Job


def show(visit: Visit) -> None:
    with visit.database.connection() as conn:
        view, companies = validation.load(conn, visit), tracked(conn)
    draw(visit, "validation.html", view=view, unit=chosen_unit(visit), imported=validation.is_imported(visit))
    can_ask = view.unscored and visit.can_edit and not (view.request and not view.request.finished_at)
    if can_ask and st.button(visit.locale.say("Score the coded texts")):
        act(visit, partial(ask_for_scores, visit))
    draw(visit, "validation_tool.html", view=view)
    draw(visit, "validation_agreement.html", view=view)
    if len(visit.site.tools) > 1:
        with controls.bar():
            controls.pick_group(visit, companies)
            controls.period_filters(visit)
    draw(visit, "validation_spread.html", view=view)


def ask_for_scores(visit: Visit) -> str:
    with visit.database.connection() as conn:
        requests.ask(conn, Job.VALIDATE, "", visit.who, visit.now)
    return visit.locale.say("The coded texts will be scored shortly.")
