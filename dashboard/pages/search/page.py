"""Search: every stored article, by its words."""

import streamlit as st

from dashboard.pages.search import data
from dashboard.pages.shared import controls
from dashboard.pages.shared.controls import draw
from dashboard.request import RequestContext
from scoring.search import MOST_WORDS, SHORTEST_STEM, BadQuery


def show(ctx: RequestContext) -> None:
    say, typed = ctx.locale.say, ctx.url.get("q")
    names = {"": say("Any")} | {str(company.id): company.name for company in ctx.tracked}
    try:
        view = ctx.load(data.load)
    except BadQuery:
        view = None
    draw(ctx, "search/head.html")
    st.text_input(
        say("Words to find"),
        max_chars=300,
        placeholder=say("Type words and press Enter"),
        icon=":material/search:",
        **controls.bound_to_url(ctx, "q", typed),
    )
    with controls.bar():
        controls.choose(ctx, say("Mentions the company"), "company", names, width=200)
        controls.pick_day(ctx, say("From"), "from")
        controls.pick_day(ctx, say("Up to"), "to")
        controls.pick_portals(ctx, 190)
    limits = {"most_words": MOST_WORDS, "shortest_stem": SHORTEST_STEM, "most_pages": data.MOST_PAGES}
    draw(ctx, "search/search.html", view=view, typed=typed.strip(), **limits)
