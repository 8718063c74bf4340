"""Validation: how far each tone tool agrees with the team, and what that means for the figures."""

from functools import partial

import streamlit as st

from dashboard.pages.coding.data import chosen_unit
from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import act, draw
from dashboard.pages.validation import data
from dashboard.request import Visit
from store.news.companies import tracked
from store.worker import requests
from store.worker.requests import Job


def show(visit: Visit) -> None:
    with visit.database.connection() as conn:
        view, companies = data.load(conn, visit), tracked(conn)
    draw(visit, "validation/validation.html", view=view, unit=chosen_unit(visit), imported=data.is_imported(visit))
    can_ask = view.unscored and visit.can_edit and not (view.request and not view.request.finished_at)
    if can_ask and st.button(visit.locale.say("Score the coded texts")):
        act(visit, partial(ask_for_scores, visit))
    draw(visit, "validation/tool.html", view=view)
    draw(visit, "validation/agreement.html", view=view)
    if len(visit.site.tools) > 1:
        with controls.bar():
            controls.pick_group(visit, companies)
            controls.period_filters(visit)
    draw(visit, "validation/spread.html", view=view)


def ask_for_scores(visit: Visit) -> str:
    with visit.database.connection() as conn:
        requests.ask(conn, Job.VALIDATE, "", visit.who, visit.now)
    return visit.locale.say("The coded texts will be scored shortly.")
