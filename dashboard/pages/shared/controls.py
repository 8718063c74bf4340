"""Widgets that keep their value in the address, and the filters that most pages share."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from datetime import date
from typing import Any

import streamlit as st
from plotly.graph_objects import Figure

from dashboard.pages.articles.data import Picked
from dashboard.pages.shared.data import groups_of
from dashboard.presentation import charts, wording
from dashboard.request import RequestContext
from dashboard.url_state import EARLIEST, LATEST, written
from scoring.figures.scope import SWITCHES
from scoring.language.tables import Upload
from store.errors import UserError
from store.news import search
from store.postgres.connection import Connection
from store.records import Company, Tone

NAME = "analyst's name"


def draw(ctx: RequestContext, template: str, /, **values: object) -> None:
    if html := ctx.render(template, **values).strip():
        st.html(html)


def notice(ctx: RequestContext, kind: str, title: str, text: str = "") -> None:
    """Unlike Streamlit's own messages, it reads no Markdown."""
    draw(ctx, "shared/notice.html", kind=kind, title=title, text=text)


def current_query() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def change_url(**changes: object) -> None:
    query = current_query() | {name: written(value) for name, value in ({"page": None} | changes).items()}
    st.query_params.from_dict({name: values for name, values in query.items() if values})


def bound_to_url(
    ctx: RequestContext, name: str, value: object, default: object = None, **also: object
) -> dict[str, Any]:
    """A widget's arguments. The address decides what it shows, also after the browser's Back."""
    key = f"{name}-{ctx.locale.language}"
    st.session_state[key] = value

    def changed() -> None:
        change_url(**{name: None if st.session_state[key] == default else st.session_state[key]}, **also)

    return {"key": key, "on_change": changed}


def choose(
    ctx: RequestContext,
    label: str,
    name: str,
    options: Mapping[str, str],
    default: str = "",
    width: int = 190,
    **also: object,
) -> None:
    """`options` gives each value's label."""
    value = ctx.url.get(name, default)
    labels = {**options, value: options.get(value, value)}
    st.selectbox(
        label, labels, format_func=labels.__getitem__, width=width, **bound_to_url(ctx, name, value, default, **also)
    )


def date_style(ctx: RequestContext) -> str:
    return "DD/MM/YYYY" if ctx.locale.language == "en" else "YYYY-MM-DD"


def pick_day(ctx: RequestContext, label: str, name: str, default: date | None = None) -> None:
    arguments = bound_to_url(ctx, name, ctx.url.day(name) or default, default)
    st.date_input(label, None, EARLIEST, LATEST, format=date_style(ctx), width=165, **arguments)


def pick_group(ctx: RequestContext, offered: list[Company]) -> None:
    if groups := groups_of(offered, ctx.url.get("group")):
        options = {"": ctx.locale.say("All companies")} | {group: group for group in groups}
        choose(ctx, ctx.locale.say("Group"), "group", options)


def pick_portals(ctx: RequestContext, width: Any = "stretch") -> None:
    with ctx.database.connection() as conn:
        known = search.portals(conn)
    chosen, say = ctx.url.all("portal"), ctx.locale.say
    st.multiselect(
        say("Portals"),
        sorted({*known, *chosen}),
        placeholder=say("All portals"),
        select_all=False,
        width=width,
        **bound_to_url(ctx, "portal", chosen),
    )


def find_company(ctx: RequestContext, width: int) -> None:
    arguments = bound_to_url(ctx, "name", ctx.url.get("name"))
    st.text_input(ctx.locale.say("Find a company"), icon=":material/search:", width=width, **arguments)


def tone_label(ctx: RequestContext, tone: Tone) -> str:
    return f"{wording.SIGNS[tone]} {ctx.locale.say(wording.TONES[tone]).capitalize()}"


def bar() -> AbstractContextManager[object]:
    return st.container(horizontal=True, vertical_alignment="bottom")


def period_filters(ctx: RequestContext) -> None:
    say = ctx.locale.say
    choose(ctx, say("Period"), "window", {name: say(label) for name, label in wording.WINDOWS.items()}, "2y", 140)
    pick_day(ctx, say("Up to"), "as_of", ctx.today)
    more_filters(ctx)


def more_filters(ctx: RequestContext) -> None:
    say, url = ctx.locale.say, ctx.url
    with st.popover(say("More filters"), icon=":material/tune:"):
        pick_portals(ctx)
        if len(ctx.site.tools) > 1:
            tools = {tool: tool for tool in ctx.site.tools}
            choose(ctx, say("Tone tool"), "tool", tools, ctx.site.tools[0], 300)
        for name, switch in SWITCHES.items():
            st.toggle(ctx.locale.message(switch.label), **bound_to_url(ctx, name, url.switch(name), switch.default))


def chart(ctx: RequestContext, figure: Figure, picked: Picked | None) -> None:
    """A click on a point lists its articles below."""

    def clicked() -> None:
        points = st.session_state["trend"].selection.points
        first, last, line = next((point["customdata"] for point in points if "customdata" in point), [None] * 3)
        change_url(line=line, **{"from": first, "to": last})

    st.plotly_chart(figure, theme=None, key="trend", on_select=clicked, selection_mode="points", config=charts.CONFIG)
    draw(ctx, "shared/picked.html", picked=picked)


def offer_import(ctx: RequestContext) -> Upload | None:
    """The chosen file, once its import is asked for."""
    draw(ctx, "shared/upload.html")
    file = st.file_uploader(ctx.locale.say("A CSV or Excel file"), ["csv", "xlsx", "txt", "tsv", "jsonl"])
    asked = st.button(ctx.locale.say("Import"), type="primary", disabled=file is None)
    return Upload(file.name, file.getvalue()) if asked and file else None


def known_name(ctx: RequestContext) -> str:
    return ctx.who or str(st.session_state.get(NAME, ""))


def ask_name(ctx: RequestContext) -> str:
    """Who is making a change: the person signed in or, with no sign-in, a name that is typed once a visit."""
    if ctx.signed_in:
        return ctx.who
    key = f"name-{ctx.url.path}"
    st.session_state.setdefault(key, known_name(ctx))
    st.session_state[NAME] = st.text_input(ctx.locale.say("Your name"), max_chars=100, key=key).strip()
    return str(st.session_state[NAME])


def apply_change(ctx: RequestContext, change: Callable[[Connection], str], **url: object) -> None:
    """Makes an editor's change and shows the page anew, with the words that `change` returns or with its refusal."""
    if not ctx.can_edit:
        return
    try:
        with ctx.database.connection() as conn:
            st.session_state["outcome"] = change(conn)
    except UserError as error:
        notice(ctx, "problem", ctx.locale.say("Nothing was changed"), ctx.locale.message(error.message))
    else:
        change_url(**url)
        st.rerun()
