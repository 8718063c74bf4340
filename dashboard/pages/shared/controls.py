"""Widgets that keep their value in the address, and the filters that most pages share."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

import streamlit as st
from plotly.graph_objects import Figure
from streamlit.delta_generator import DeltaGenerator

from dashboard.pages.articles.data import Picked
from dashboard.pages.shared.data import groups_of
from dashboard.presentation import charts, wording
from dashboard.presentation.markup import render
from dashboard.request import Visit
from dashboard.url_state import EARLIEST, LATEST, SWITCHES, written
from scoring.language.tables import Upload
from store.errors import UserError
from store.news import search
from store.records import Company

NAME = "analyst's name"


def draw(visit: Visit, template: str, /, **values: object) -> None:
    if html := render(visit, template, **values).strip():
        st.html(html)


def notice(visit: Visit, kind: str, title: str, text: str = "") -> None:
    """Unlike Streamlit's own messages, it reads no Markdown."""
    draw(visit, "shared/notice.html", kind=kind, title=title, text=text)


def change_address(**changes: object) -> None:
    query = {name: st.query_params.get_all(name) for name in st.query_params if name != "page"}
    query |= {name: written(value) for name, value in changes.items()}
    st.query_params.from_dict({name: values for name, values in query.items() if values})


def bound(visit: Visit, name: str, value: object, default: object = None, **also: object) -> dict[str, Any]:
    """A widget's arguments. The address decides what it shows, also after the browser's Back."""
    key = f"{name}-{visit.locale.language}"
    st.session_state[key] = value

    def changed() -> None:
        change_address(**{name: None if st.session_state[key] == default else st.session_state[key]}, **also)

    return {"key": key, "on_change": changed}


def choose(
    visit: Visit, label: str, name: str, options: Mapping[str, str], default: str = "", width: int = 190, **also: object
) -> None:
    """`options` gives each value's label."""
    value = visit.address.get(name, default)
    labels = {**options, value: options.get(value, value)}
    st.selectbox(
        label, labels, format_func=labels.__getitem__, width=width, **bound(visit, name, value, default, **also)
    )


def date_style(visit: Visit) -> str:
    return "DD/MM/YYYY" if visit.locale.language == "en" else "YYYY-MM-DD"


def pick_day(visit: Visit, label: str, name: str, default: date | None = None) -> None:
    arguments = bound(visit, name, visit.address.day(name) or default, default)
    st.date_input(label, None, EARLIEST, LATEST, format=date_style(visit), width=165, **arguments)


def pick_group(visit: Visit, tracked: list[Company]) -> None:
    if (groups := groups_of(tracked)) or visit.address.get("group"):
        options = {"": visit.locale.say("All companies")} | {group: group for group in groups}
        choose(visit, visit.locale.say("Group"), "group", options)


def pick_portals(visit: Visit, width: Any = "stretch") -> None:
    with visit.database.connection() as conn:
        known = search.portals(conn)
    chosen, say = visit.address.all("portal"), visit.locale.say
    st.multiselect(
        say("Portals"),
        sorted({*known, *chosen}),
        placeholder=say("All portals"),
        select_all=False,
        width=width,
        **bound(visit, "portal", chosen),
    )


def bar() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def period_filters(visit: Visit) -> None:
    say = visit.locale.say
    choose(visit, say("Period"), "window", {name: say(label) for name, label in wording.WINDOWS.items()}, "2y", 140)
    pick_day(visit, say("Up to"), "as_of", visit.today)
    more_filters(visit)


def more_filters(visit: Visit) -> None:
    say, address = visit.locale.say, visit.address
    with st.popover(say("More filters"), icon=":material/tune:"):
        pick_portals(visit)
        if len(visit.site.tools) > 1:
            tools = {tool: tool for tool in visit.site.tools}
            choose(visit, say("Tone tool"), "tool", tools, visit.site.tools[0], 300)
        st.toggle(say("Only sentences about the company"), **bound(visit, "focused", address.switch("focused"), False))
        for name, default in SWITCHES.items():
            st.toggle(say(wording.SWITCH_LABELS[name]), **bound(visit, name, address.switch(name), default))


def chart(visit: Visit, figure: Figure, picked: Picked | None) -> None:
    """A click on a point lists its articles below."""

    def clicked() -> None:
        points = st.session_state["trend"].selection.points
        first, last, line = next((point["customdata"] for point in points if "customdata" in point), [None] * 3)
        change_address(line=line, **{"from": first, "to": last})

    st.plotly_chart(figure, theme=None, key="trend", on_select=clicked, selection_mode="points", config=charts.CONFIG)
    draw(visit, "shared/picked.html", picked=picked)


def offer_import(visit: Visit) -> Upload | None:
    """The chosen file, once its import is asked for."""
    draw(visit, "shared/upload.html")
    file = st.file_uploader(visit.locale.say("A CSV or Excel file"), ["csv", "xlsx", "txt", "tsv"])
    asked = st.button(visit.locale.say("Import"), type="primary", disabled=file is None)
    return Upload(file.name, file.getvalue()) if asked and file else None


def known_name(visit: Visit) -> str:
    return visit.who or str(st.session_state.get(NAME, ""))


def ask_name(visit: Visit) -> str:
    """Who is making a change: the person signed in or, with no sign-in, a name that is typed once a visit."""
    if visit.signed_in:
        return visit.who
    key = f"name-{visit.address.path}"
    st.session_state.setdefault(key, known_name(visit))
    st.session_state[NAME] = st.text_input(visit.locale.say("Your name"), max_chars=100, key=key).strip()
    return str(st.session_state[NAME])


def act(visit: Visit, change: Callable[[], str], **address: object) -> None:
    """Makes an editor's change and shows the page anew, with the words that `change` returns or with its refusal."""
    if not visit.can_edit:
        return
    try:
        st.session_state["outcome"] = change()
    except UserError as error:
        notice(visit, "problem", visit.locale.say("Nothing was changed"), visit.locale.relay(str(error)))
    else:
        change_address(**address)
        st.rerun()
