"""Article: its sentences by tone, the sum that gives its ARI%, and corrections."""

from functools import partial

import streamlit as st

from dashboard.pages.article import data
from dashboard.pages.article.data import Reading
from dashboard.pages.shared.controls import act, ask_name, draw
from dashboard.presentation import wording
from dashboard.request import Visit
from scoring.pipeline import corrections
from store.errors import UserError
from store.review.corrections import Correction, Kind, Signature


def show(visit: Visit) -> None:
    with visit.database.connection() as conn:
        view = data.load(conn, visit)
    draw(visit, "article/head.html", view=view)
    with st.container(key="reading"):
        text, side = st.columns([5, 3], gap="medium")
    with text:
        draw(visit, "article/article.html", view=view)
    with side:
        draw(visit, "article/sum.html", view=view)
        if view.company:
            with st.container(key="card-correct"):
                _corrections(visit, view)
        draw(visit, "article/copies.html", view=view)


def _corrections(visit: Visit, view: Reading) -> None:
    say, stored = visit.locale.say, view.explanation.stored
    draw(visit, "article/sentence.html", view=view)
    # With corrections switched off, one that was made would seem not to have worked.
    editing = visit.can_edit and visit.scope.corrected
    signature = Signature("", visit.now)
    if editing:
        with st.container(horizontal=True):
            why_key = f"why-{stored.id}-{len(view.explanation.corrections)}-{len(view.in_force)}"
            signature = Signature(ask_name(visit), visit.now, st.text_input(say("Reason (optional)"), key=why_key))
        _offer(visit, view, signature)
    for correction in reversed(view.explanation.corrections):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", key=f"made-{correction.id}"):
            draw(visit, "article/correction.html", view=view, correction=correction)
            if editing and not correction.undone and st.button(say("Undo"), key=f"undo-{correction.id}"):
                act(visit, partial(_undo, visit, correction, signature))


def _offer(visit: Visit, view: Reading, signature: Signature) -> None:
    say, article_id = visit.locale.say, view.explanation.stored.id
    company, sentence = view.company.id if view.company else None, view.selected
    asked = None
    if sentence and (verdict := view.verdict(sentence)):
        with st.container(horizontal=True, key="tones"):
            for tone, name in wording.TONES.items():
                label = f"{wording.SIGNS[tone]} {say(name).capitalize()}"
                if st.button(label, disabled=tone is verdict.tone, width="stretch", key=f"tone-{tone.label}"):
                    toward = company if view.focused else None
                    asked = Correction(article_id, Kind.TONE, signature, toward, sentence.text, tone)
    made = {correction.kind for correction in view.in_force if correction.company in (None, company)}
    with st.container(horizontal=True):
        for kind, label in ((Kind.NOT_THIS_COMPANY, say("Not this company")), (Kind.EXCLUSION, say("Leave out"))):
            if st.button(label, disabled=kind in made, width="stretch", key=kind):
                asked = Correction(article_id, kind, signature, company)
    if asked:
        act(visit, partial(_correct, visit, asked))


def _correct(visit: Visit, correction: Correction) -> str:
    _check_name(visit, correction.made)
    with visit.database.connection() as conn:
        corrections.correct(conn, correction)
    return visit.locale.say("Corrected. Every figure now follows it.")


def _undo(visit: Visit, correction: Correction, signature: Signature) -> str:
    _check_name(visit, signature)
    with visit.database.connection() as conn:
        corrections.undo(conn, correction.id, signature)
    return visit.locale.say("The correction is undone.")


def _check_name(visit: Visit, signature: Signature) -> None:
    if not signature.who:
        raise UserError(visit.locale.say("Type your name first: every correction says who made it."))
