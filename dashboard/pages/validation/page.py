"""Validation: how far each tone tool agrees with the team, and what that means for the figures."""

from functools import partial

import streamlit as st

from dashboard.pages.coding.data import chosen_unit
from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import apply_change, draw
from dashboard.pages.validation import data
from dashboard.request import RequestContext
from store.postgres.connection import Connection
from store.worker import requests
from store.worker.requests import RequestKind


def show(ctx: RequestContext) -> None:
    view = ctx.load(data.load)
    draw(ctx, "validation/validation.html", view=view, unit=chosen_unit(ctx), imported=data.is_imported(ctx))
    can_ask = view.unscored and ctx.can_edit and not (view.request and not view.request.finished_at)
    if can_ask and st.button(ctx.locale.say("Score the coded texts")):
        apply_change(ctx, partial(ask_for_scores, ctx))
    draw(ctx, "validation/tool.html", view=view)
    draw(ctx, "validation/agreement.html", view=view)
    if len(ctx.site.tools) > 1:
        with controls.bar():
            controls.pick_group(ctx, ctx.tracked)
            controls.period_filters(ctx)
    draw(ctx, "validation/spread.html", view=view)


def ask_for_scores(ctx: RequestContext, conn: Connection) -> str:
    requests.ask(conn, RequestKind.VALIDATE, "", ctx.who, ctx.now)
    return ctx.locale.say("The coded texts will be scored shortly.")
