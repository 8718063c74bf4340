"""What stands in for a page: the sign-in, and the first run's offer of companies."""

import streamlit as st

from dashboard.pages.shared.controls import apply_change, draw
from dashboard.pages.shared.data import groups_of
from dashboard.request import RequestContext
from scoring.companies.groups import members
from scoring.companies.importing import add_companies
from scoring.companies.starter import starter_companies
from store.postgres.connection import Connection


def sign_in(ctx: RequestContext) -> None:
    say, refused = ctx.locale.say, bool(st.user.get("is_logged_in"))
    draw(ctx, "welcome/sign_in.html", refused=refused, email=st.user.get("email"))
    if refused:
        st.button(say("Use another account"), on_click=st.logout)
    else:
        st.button(say("Sign in"), type="primary", on_click=st.login)


def first_run(ctx: RequestContext) -> None:
    draw(ctx, "welcome/welcome.html")
    if ctx.can_edit:
        offer_starter_list(ctx)


def offer_starter_list(ctx: RequestContext) -> None:
    locale, offered = ctx.locale, starter_companies()
    sectors = groups_of(offered)
    with st.container(key="card-starter"):
        draw(ctx, "welcome/starter.html", offered=offered)
        wanted = st.pills(locale.say("Sectors"), sectors, selection_mode="multi", default=sectors, wrap=True)
        chosen = members(offered, *wanted)

        def add(conn: Connection) -> str:
            add_companies(conn, chosen)
            return locale.say("Added. Their articles are being looked up.")

        label = locale.plural("Track {n} company", "Track {n} companies", len(chosen))
        if st.button(label, type="primary", disabled=not chosen, key="starter"):
            apply_change(ctx, add, do=None)
