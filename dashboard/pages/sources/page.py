"""Sources: each portal's health and crawled days, the worker's progress, and work to ask of it."""

from functools import partial

import streamlit as st

from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import apply_change, draw
from dashboard.pages.sources import data
from dashboard.presentation.templates import web_link
from dashboard.request import RequestContext
from store.errors import UserError
from store.postgres.connection import Connection
from store.worker import requests
from store.worker.requests import LONGEST_ARGUMENT, RequestKind


def show(ctx: RequestContext) -> None:
    view = ctx.load(data.load)
    draw(ctx, "sources/head.html", view=view)
    if ctx.can_edit:
        with st.container(key="card-ask"):
            _offer_work(ctx, view)
            draw(ctx, "sources/requests.html", view=view)
    draw(ctx, "sources/sources.html", view=view)


def _offer_work(ctx: RequestContext, view: data.SourcesData) -> None:
    say, asked = ctx.locale.say, None
    with controls.bar():
        names = {"": say("All portals")} | {portal.health.name: portal.health.name for portal in view.portals}
        portal = st.selectbox(say("Portal"), names, format_func=names.__getitem__, width=180)
        if st.button(say("Crawl now"), icon=":material/sync:", disabled=not view.portals):
            asked = RequestKind.CRAWL, portal
        st.space("small")
        url = st.text_input(say("An article that was missed"), max_chars=LONGEST_ARGUMENT, placeholder="https://")
        if st.button(say("Add the article")):
            asked = RequestKind.ADD_ARTICLE, url.strip()
    if asked:
        apply_change(ctx, partial(_ask, ctx, *asked))


def _ask(ctx: RequestContext, job: RequestKind, argument: str, conn: Connection) -> str:
    if job is RequestKind.ADD_ARTICLE and not (web_link(argument) and argument.isprintable()):
        raise UserError("Paste the article's whole address, starting with https://.")
    requests.ask(conn, job, argument, controls.known_name(ctx), ctx.now)
    return ctx.locale.say("The worker has been asked.")
