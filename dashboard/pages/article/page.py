"""Article: its sentences by tone, the sum that gives its ARI%, and corrections."""

from functools import partial

import streamlit as st

from dashboard.pages.article import data
from dashboard.pages.article.data import ArticleData
from dashboard.pages.shared.controls import apply_change, ask_name, draw, tone_label
from dashboard.request import RequestContext
from scoring.pipeline import corrections
from store.errors import UserError
from store.postgres.connection import Connection
from store.records import Tone
from store.review.corrections import Correction, CorrectionKind, Signature


def show(ctx: RequestContext) -> None:
    view = ctx.load(data.load)
    draw(ctx, "article/head.html", view=view)
    with st.container(key="article"):
        text, side = st.columns([5, 3], gap="medium")
    with text:
        draw(ctx, "article/article.html", view=view)
    with side:
        draw(ctx, "article/sum.html", view=view)
        if view.company:
            with st.container(key="card-correct"):
                _corrections(ctx, view)
        draw(ctx, "article/copies.html", view=view)


def _corrections(ctx: RequestContext, view: ArticleData) -> None:
    say, stored = ctx.locale.say, view.explanation.stored
    draw(ctx, "article/sentence.html", view=view)
    # With corrections switched off, one that was made would seem not to have worked.
    editing = ctx.can_edit and ctx.scope.corrected
    signature = Signature("", ctx.now)
    if editing:
        with st.container(horizontal=True):
            why_key = f"why-{stored.id}-{len(view.explanation.corrections)}-{len(view.in_force)}"
            signature = Signature(ask_name(ctx), ctx.now, st.text_input(say("Reason (optional)"), key=why_key))
        _offer(ctx, view, signature)
    for correction in reversed(view.explanation.corrections):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", key=f"made-{correction.id}"):
            draw(ctx, "article/correction.html", view=view, correction=correction)
            if editing and not correction.undone and st.button(say("Undo"), key=f"undo-{correction.id}"):
                apply_change(ctx, partial(_undo, ctx, correction, signature))


def _offer(ctx: RequestContext, view: ArticleData, signature: Signature) -> None:
    say, article_id = ctx.locale.say, view.explanation.stored.id
    company, sentence = view.company.id if view.company else None, view.selected
    asked = None
    if sentence and (counted := view.counted_tone(sentence)):
        with st.container(horizontal=True, key="tones"):
            for tone in Tone:
                label = tone_label(ctx, tone)
                if st.button(label, disabled=tone is counted.tone, width="stretch", key=f"tone-{tone.label}"):
                    toward = company if view.focused else None
                    asked = Correction(article_id, CorrectionKind.TONE, signature, toward, sentence.text, tone)
    made = {correction.kind for correction in view.in_force if correction.company in (None, company)}
    with st.container(horizontal=True):
        for kind, label in (
            (CorrectionKind.NOT_THIS_COMPANY, say("Not this company")),
            (CorrectionKind.EXCLUSION, say("Leave out")),
        ):
            if st.button(label, disabled=kind in made, width="stretch", key=kind):
                asked = Correction(article_id, kind, signature, company)
    if asked:
        apply_change(ctx, partial(_correct, ctx, asked))


def _correct(ctx: RequestContext, correction: Correction, conn: Connection) -> str:
    _check_name(correction.made)
    corrections.correct(conn, correction)
    return ctx.locale.say("Corrected. Every figure now follows it.")


def _undo(ctx: RequestContext, correction: Correction, signature: Signature, conn: Connection) -> str:
    _check_name(signature)
    corrections.undo(conn, correction.id, signature)
    return ctx.locale.say("The correction is undone.")


def _check_name(signature: Signature) -> None:
    if not signature.who:
        raise UserError("Type your name first: every correction says who made it.")
