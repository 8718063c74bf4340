"""Search: every stored article, by its words."""

import streamlit as st

from dashboard.pages import controls
from dashboard.pages.controls import draw
from dashboard.views import search
from dashboard.visit import Visit
from scoring.search import MOST_WORDS, SHORTEST_STEM, BadQuery
from store.companies import tracked


def show(visit: Visit) -> None:
    say, typed = visit.locale.say, visit.address.get("q")
    with visit.database.connection() as conn:
        names = {"": say("Any")} | {str(company.id): company.name for company in tracked(conn)}
        try:
            view = search.load(conn, visit)
        except BadQuery:
            view = None
    draw(visit, "search_head.html")
    st.text_input(
        say("Words to find"),
        max_chars=300,
        placeholder=say("Type words and press Enter"),
        icon=":material/search:",
        **controls.bound(visit, "q", typed),
    )
    with controls.bar():
        controls.choose(visit, say("Mentions the company"), "company", names, width=200)
        controls.pick_day(visit, say("From"), "from")
        controls.pick_day(visit, say("Up to"), "to")
        controls.pick_portals(visit, 190)
    limits = {"most_words": MOST_WORDS, "shortest_stem": SHORTEST_STEM, "most_pages": search.MOST_PAGES}
    draw(visit, "search.html", view=view, typed=typed.strip(), **limits)
