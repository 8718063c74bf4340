"""Companies: add with a preview of what would match, edit, group, archive and import."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dashboard.pages.companies import data
from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import apply_change, draw, notice
from dashboard.pages.shared.data import groups_of
from dashboard.pages.welcome import page as welcome
from dashboard.request import RequestContext
from scoring.companies.editing import LONGEST_NAME, preview, save_company
from scoring.companies.groups import distinct_groups
from scoring.companies.importing import import_companies
from scoring.language.tables import Upload
from scoring.pipeline.ingest import SaveOutcome
from store.errors import UserError
from store.postgres.connection import Connection
from store.records import Company

PREVIEWED = 8


def show(ctx: RequestContext) -> None:
    view = ctx.load(data.load)
    task = ctx.url.choice("do", ("", "add", "edit", "import", "starter")) if ctx.can_edit else ""
    draw(ctx, "companies/head.html", task=task, edited=view.edited)
    if task in ("add", "edit"):
        saved = view.edited or Company("")
        _edit(ctx, saved, groups_of(view.every, *saved.groups))
    elif task == "import":
        _import(ctx)
    elif ctx.can_edit and (task == "starter" or not view.every):
        welcome.offer_starter_list(ctx)
    else:
        with controls.bar():
            controls.pick_group(ctx, view.every)
            controls.find_company(ctx, 240)
        draw(ctx, "companies/companies.html", view=view)


def _edit(ctx: RequestContext, saved: Company, groups: list[str]) -> None:
    say = ctx.locale.say
    form, side = st.columns(2, gap="medium")
    with form, st.container(key="card-form"):
        company = _fields(ctx, saved, groups)
        with st.container(horizontal=True):
            save = st.button(say("Save") if saved.id else say("Start tracking"), type="primary")
            archive = saved.id and st.button(say("Restore") if saved.archived else say("Archive"))
        if save or archive:
            changed = company if save else replace(saved, archived=not saved.archived)
            apply_change(ctx, partial(_save, ctx, changed), do=None, company=None)
    with side:
        _preview(ctx, company)


def _fields(ctx: RequestContext, saved: Company, groups: list[str]) -> Company:
    say = ctx.locale.say

    def names(field: str, label: str, hint: str) -> tuple[str, ...]:
        typed = st.text_area(label, "\n".join(getattr(saved, field)), 72, key=f"{field}-{saved.id}", placeholder=hint)
        return tuple(typed.splitlines())

    name = st.text_input(say("Name"), saved.name, LONGEST_NAME, f"name-{saved.id}", live=True)
    aliases = names("aliases", say("Other and former names"), say("One a line. Endings are found for you."))
    chosen = st.multiselect(
        say("Groups"),
        groups,
        distinct_groups(saved.groups),
        key=f"groups-{saved.id}",
        placeholder=say("Choose a group, or type a new one"),
        accept_new_options=True,
        select_all=False,
    )
    with st.expander(say("If the name is also something else"), bool(saved.required_words or saved.excluded_words)):
        required = names("required_words", say("Count only articles with one of these words"), say("One a line"))
        excluded = names("excluded_words", say("Ignore sentences with one of these words"), say("One a line"))
    return Company(name, aliases, required, excluded, tuple(chosen), saved.archived, saved.id)


def _preview(ctx: RequestContext, company: Company) -> None:
    try:
        with ctx.database.connection() as conn:
            found = preview(conn, company, ctx.site.language) if company.name.strip() else None
    except UserError as error:
        notice(ctx, "caution", ctx.locale.say("This cannot be saved yet"), ctx.locale.message(error.message))
    else:
        draw(ctx, "companies/preview.html", found=found, shown=PREVIEWED)


def _save(ctx: RequestContext, company: Company, conn: Connection) -> str:
    say = ctx.locale.say
    if not company.name.strip():
        raise UserError("Type the company's name first.")
    saved = save_company(conn, company)
    return say("Archived: {name}", name=saved.name) if saved.archived else say("Saved: {name}", name=saved.name)


def _import(ctx: RequestContext) -> None:
    with st.container(key="card-import"):
        draw(ctx, "companies/import.html")
        if upload := controls.offer_import(ctx):
            apply_change(ctx, partial(_add_file, ctx, upload), do=None)


def _add_file(ctx: RequestContext, upload: Upload, conn: Connection) -> str:
    done = import_companies(conn, upload, ctx.site.language)
    counted = {"new": done[SaveOutcome.NEW], "changed": done[SaveOutcome.REVISED], "same": done[SaveOutcome.UNCHANGED]}
    return ctx.locale.say("Imported. New: {new}, changed: {changed}, as they were: {same}.", **counted)
