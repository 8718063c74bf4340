"""Coding: people give their own tone to a random sample, one item at a time, without seeing the tool's."""

from functools import partial
from random import Random

import streamlit as st

from dashboard.pages.coding.data import chosen_unit
from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import apply_change, draw, notice
from dashboard.pages.validation.page import ask_for_scores
from dashboard.request import RequestContext
from scoring.language.tables import Upload
from scoring.validation import sampling
from scoring.validation.coding import code, coder_name, import_codes, still_to_code
from store.errors import UserError
from store.postgres.connection import Connection
from store.records import Tone
from store.review import coding
from store.review.coding import CodingItem, Unit

USUAL_DRAW = {Unit.SENTENCE: 300, Unit.HEADLINE: 200, Unit.ARTICLE: 100}


def show(ctx: RequestContext) -> None:
    unit = chosen_unit(ctx)
    draw(ctx, "coding/head.html")
    work, side = st.columns([3, 2], gap="medium")
    with side:
        draw(ctx, "coding/codebook.html")
    with work:
        if not ctx.can_edit:
            notice(ctx, "info", ctx.locale.say("Only editors can code."))
        elif coder := _coder(ctx):
            _current_item(ctx, unit, coder)
            _files(ctx, coder)


def _coder(ctx: RequestContext) -> str:
    """Once the name is given its box goes away, or the keys meant for coding would be typed into it."""
    if not (name := ctx.who or st.session_state.get(controls.NAME)):
        with st.container(key="card-name"):
            draw(ctx, "coding/name.html")
            if controls.ask_name(ctx):
                st.rerun()
        return ""
    with ctx.database.connection() as conn:
        return coder_name(name, coding.coders(conn))


def _current_item(ctx: RequestContext, unit: Unit, coder: str) -> None:
    say, item_key = ctx.locale.say, f"coding-{unit}-{coder}"
    with ctx.database.connection() as conn:
        items = coding.items(conn, unit, drawn_only=True)
    left = still_to_code(items, coder, st.session_state.get("uncoded-only", False))
    # The item stays until this coder acts, whatever the others do meanwhile.
    item = next((each for each in items if each.id == st.session_state.get(item_key)), left[0] if left else None)
    st.session_state[item_key] = item and item.id
    earlier = [each for each in items if coder in each.codes and (item is None or each.id < item.id)]
    with st.container(key="card-coding"):
        done = sum(coder in each.codes for each in items)
        draw(ctx, "coding/item.html", item=item, coder=coder, done=done, total=done + len(left))
        with st.container(horizontal=True):
            if item:
                _answers(ctx, item, coder, item_key)
            if items:
                back = {item_key: earlier[-1].id} if earlier else {}
                st.button(
                    say("Back"), on_click=st.session_state.update, args=[back], disabled=not back, shortcut="Left"
                )
        if not item:
            _offer_more(ctx, unit, coder)
    with controls.bar():
        forget = partial(st.session_state.pop, item_key, None)
        st.toggle(say("Only what nobody has coded"), key="uncoded-only", on_change=forget)
        if not ctx.signed_in:
            st.button(say("Another coder"), on_click=st.session_state.pop, args=[controls.NAME], type="tertiary")


def _answers(ctx: RequestContext, item: CodingItem, coder: str, item_key: str) -> None:
    say = ctx.locale.say
    labels = {tone: controls.tone_label(ctx, tone) for tone in Tone}
    for (tone, label), key in zip([*labels.items(), (None, say("Skip"))], "1230", strict=True):
        given = coder in item.codes and item.codes[coder] == tone
        # A button belongs to one item, so a key pressed twice cannot code the next one unseen.
        if st.button(label, f"code-{key}-{item.id}", type="primary" if given else "secondary", shortcut=key):
            with ctx.database.connection() as conn:
                code(conn, item.id, coder, tone, ctx.now)
            del st.session_state[item_key]
            st.rerun()


def _offer_more(ctx: RequestContext, unit: Unit, coder: str) -> None:
    say = ctx.locale.say
    with controls.bar():
        size = st.number_input(say("How many"), 1, sampling.LARGEST_DRAW, USUAL_DRAW[unit], 50, width=160)
        asked = st.button(say("Draw at random"), type="primary")
    if asked:
        apply_change(ctx, partial(_draw_sample, ctx, unit, size, coder))


def _draw_sample(ctx: RequestContext, unit: Unit, size: int, coder: str, conn: Connection) -> str:
    drawn = sampling.draw(conn, unit, size, ctx.site.language, coder, ctx.now, Random())
    if not drawn:
        raise UserError("There is nothing left to draw. Add companies, or wait for more news.")
    return ctx.locale.say("Added to the sample: {n}", n=ctx.locale.number(drawn))


def _files(ctx: RequestContext, coder: str) -> None:
    say = ctx.locale.say
    with st.expander(say("Code in a spreadsheet")):
        draw(ctx, "coding/files.html")
        if upload := controls.offer_import(ctx):
            apply_change(ctx, partial(_import, ctx, upload, coder))


def _import(ctx: RequestContext, upload: Upload, coder: str, conn: Connection) -> str:
    added = import_codes(conn, upload, coder, ctx.site.language, ctx.now)
    if added.outside:
        ask_for_scores(ctx, conn)
    return ctx.locale.say(
        "Codes added to the random sample: {inside}. Kept apart from it: {outside}.",
        inside=ctx.locale.number(added.in_sample),
        outside=ctx.locale.number(added.outside),
    )
