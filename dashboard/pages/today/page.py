"""Today: what is new since a chosen time, the worst first."""

from datetime import timedelta

import streamlit as st

from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import draw
from dashboard.pages.today import data
from dashboard.request import Visit
from store.news.companies import tracked
from store.records import VILNIUS


def show(visit: Visit) -> None:
    say = visit.locale.say
    with visit.database.connection() as conn:
        view, companies = data.load(conn, visit), tracked(conn)
    draw(visit, "today/head.html", view=view)
    with controls.bar():
        controls.pick_group(visit, companies)
        asked = visit.address.get("since", "24h")
        moment = view.brief.since.astimezone(VILNIUS).replace(minute=0) if asked in data.SPANS else view.brief.since
        spans = {"24h": say("The last 24 hours"), "3d": say("The last 3 days"), "7d": say("The last 7 days")}
        own = f"{moment:%Y-%m-%dT%H:%M}" if asked in spans else asked
        controls.choose(visit, say("What is new in"), "since", spans | {own: say("Since a time I choose")}, "24h", 210)
        if asked not in spans:
            _pick_time(visit, view)
        controls.more_filters(visit)
    draw(visit, "today/today.html", view=view, spike_articles=data.SPIKE_ARTICLES)


def _pick_time(visit: Visit, view: data.Morning) -> None:
    st.session_state["moment"] = view.brief.since.astimezone(VILNIUS).replace(tzinfo=None, second=0, microsecond=0)

    def changed() -> None:
        moment = st.session_state["moment"]
        controls.change_address(since=moment and moment.isoformat(timespec="minutes"))

    st.datetime_input(
        visit.locale.say("Since"),
        min_value=visit.today - data.LONGEST,
        max_value=visit.today,
        step=timedelta(minutes=30),
        format=controls.date_style(visit),
        width=200,
        key="moment",
        on_change=changed,
    )
