"""Today: what is new since a chosen time, the worst first."""

from datetime import timedelta

import streamlit as st

from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import draw
from dashboard.pages.today import data
from dashboard.request import RequestContext
from store.records import VILNIUS


def show(ctx: RequestContext) -> None:
    say = ctx.locale.say
    view = ctx.load(data.load)
    draw(ctx, "today/head.html", view=view)
    with controls.bar():
        controls.pick_group(ctx, ctx.tracked)
        asked = ctx.url.get("since", "24h")
        moment = view.brief.since.astimezone(VILNIUS).replace(minute=0) if asked in data.SPANS else view.brief.since
        spans = {"24h": say("The last 24 hours"), "3d": say("The last 3 days"), "7d": say("The last 7 days")}
        own = f"{moment:%Y-%m-%dT%H:%M}" if asked in spans else asked
        controls.choose(ctx, say("What is new in"), "since", spans | {own: say("Since a time I choose")}, "24h", 210)
        if asked not in spans:
            _pick_time(ctx, view)
        controls.more_filters(ctx)
    draw(ctx, "today/today.html", view=view, spike_articles=data.SPIKE_ARTICLES)


def _pick_time(ctx: RequestContext, view: data.TodayData) -> None:
    st.session_state["moment"] = view.brief.since.astimezone(VILNIUS).replace(tzinfo=None, second=0, microsecond=0)

    def changed() -> None:
        moment = st.session_state["moment"]
        controls.change_url(since=moment and moment.isoformat(timespec="minutes"))

    st.datetime_input(
        ctx.locale.say("Since"),
        min_value=ctx.today - data.LONGEST,
        max_value=ctx.today,
        step=timedelta(minutes=30),
        format=controls.date_style(ctx),
        width=200,
        key="moment",
        on_change=changed,
    )
