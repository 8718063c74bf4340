"""Sources: each portal's health and coverage, the worker's progress, and work to ask of it."""

from functools import partial

import streamlit as st

from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import act, draw
from dashboard.pages.sources import data
from dashboard.request import Visit
from store.errors import UserError
from store.worker import requests
from store.worker.requests import LONGEST_ARGUMENT, Job


def show(visit: Visit) -> None:
    with visit.database.connection() as conn:
        view = data.load(conn, visit)
    draw(visit, "sources/head.html", view=view)
    if visit.can_edit:
        with st.container(key="card-ask"):
            _offer_work(visit, view)
            draw(visit, "sources/requests.html", view=view)
    draw(visit, "sources/sources.html", view=view)


def _offer_work(visit: Visit, view: data.Sources) -> None:
    say, asked = visit.locale.say, None
    with controls.bar():
        names = {"": say("All portals")} | {portal.health.name: portal.health.name for portal in view.portals}
        portal = st.selectbox(say("Portal"), names, format_func=names.__getitem__, width=180)
        if st.button(say("Crawl now"), icon=":material/sync:", disabled=not view.portals):
            asked = Job.CRAWL, portal
        st.space("small")
        url = st.text_input(say("An article that was missed"), max_chars=LONGEST_ARGUMENT, placeholder="https://")
        if st.button(say("Add the article")):
            asked = Job.ADD_ARTICLE, url.strip()
    if asked:
        act(visit, partial(_ask, visit, *asked))


def _ask(visit: Visit, job: Job, argument: str) -> str:
    if job is Job.ADD_ARTICLE and not (argument.lower().startswith(("http://", "https://")) and argument.isprintable()):
        raise UserError(visit.locale.say("Paste the article's whole address, starting with https://."))
    with visit.database.connection() as conn:
        requests.ask(conn, job, argument, controls.known_name(visit), visit.now)
    return visit.locale.say("The worker has been asked.")
