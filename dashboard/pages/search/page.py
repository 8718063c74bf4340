"""Search: every stored article, by its words."""

import streamlit as st

from dashboard.pages.search import data
from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import draw
from dashboard.request import Visit
from scoring.search import MOST_WORDS, SHORTEST_STEM, BadQuery
from store.news.companies import tracked


def show(visit: Visit) -> None:
    say, typed = visit.locale.say, visit.address.get("q")
    with visit.database.connection() as conn:
        names = {"": say("Any")} | {str(company.id): company.name for company in tracked(conn)}
        try:
            view = data.load(conn, visit)
        except BadQuery:
            view = None
    draw(visit, "search/head.html")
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
    limits = {"most_words": MOST_WORDS, "shortest_stem": SHORTEST_STEM, "most_pages": data.MOST_PAGES}
    draw(visit, "search/search.html", view=view, typed=typed.strip(), **limits)
