"""What runs for every page: sign-in, the top bar, the state of the work, and failures in plain words."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import BoundedSemaphore

import streamlit as st

from dashboard.pages.article import page as article
from dashboard.pages.articles import page as listing
from dashboard.pages.coding import page as coding
from dashboard.pages.companies import page as companies
from dashboard.pages.company import page as company
from dashboard.pages.compare import page as compare
from dashboard.pages.corrections import page as corrections
from dashboard.pages.overview import page as overview
from dashboard.pages.search import page as search
from dashboard.pages.shared.controls import current_query, draw, notice
from dashboard.pages.shared.data import work_status
from dashboard.pages.sources import page as sources
from dashboard.pages.today import page as today
from dashboard.pages.validation import page as validation
from dashboard.pages.welcome import page as welcome
from dashboard.presentation import palette
from dashboard.presentation.locale import LANGUAGES, phrase
from dashboard.request import RequestContext, Site
from dashboard.streamlit_adapter import browser
from dashboard.url_state import BadUrl, UrlState
from store.errors import UserError
from store.postgres.connection import Database, DatabaseDown
from store.records import Clock
from store.scoring.backlog import MOST_COUNTED

log = logging.getLogger(__name__)

STATIC = Path(__file__).parents[2] / "web" / "static"
PLOTS = Path(palette.__file__).with_name("plots.css")
SHEETS = "".join(file.read_text("utf-8") for file in (PLOTS, *sorted(STATIC.glob("*.css"))))
STYLE = f"<style>:root{{{palette.CSS_VARIABLES}}}{browser.STYLE}{SHEETS}</style>"
NAVIGATION = browser.SCRIPT + (STATIC / "navigation.js").read_text("utf-8")
SOON, SELDOM = 4, 300
"""Seconds until a page is drawn again: while the worker is filling it in, and otherwise."""
LARGEST_BUSY_SHARE = 0.05
"""How much of its time one open page may spend on drawing itself again."""
PAGE_SLOTS = BoundedSemaphore(5)
"""Fewer than the pool holds: in a rush, pages wait here, where waiting is not taken for a database that is down."""


@dataclass(frozen=True, slots=True)
class Page:
    path: str
    title: str
    show: Callable[[RequestContext], None]
    menu: str | None = None
    needs_companies: bool = False


PAGES = (
    Page("/", phrase("Overview"), overview.show, "analysis", needs_companies=True),
    Page("/today", phrase("Today"), today.show, "analysis", needs_companies=True),
    Page("/company", phrase("Company"), company.show, "analysis", needs_companies=True),
    Page("/compare", phrase("Compare"), compare.show, "analysis", needs_companies=True),
    Page("/search", phrase("Search"), search.show, "analysis"),
    Page("/companies", phrase("Companies"), companies.show, "management"),
    Page("/sources", phrase("Sources"), sources.show, "management"),
    Page("/corrections", phrase("Corrections"), corrections.show, "management"),
    Page("/coding", phrase("Coding"), coding.show, "management", needs_companies=True),
    Page("/validation", phrase("Validation"), validation.show, "management", needs_companies=True),
    Page("/articles", phrase("Articles"), listing.show, needs_companies=True),
    Page("/article", phrase("Article"), article.show),
    Page("/method", phrase("How it is measured"), lambda ctx: draw(ctx, "method/method.html")),
)


def run(database: Database, site: Site, clock: Clock) -> None:
    person = site.sign_in.admit(st.user.to_dict()) if site.sign_in else None
    ctx = RequestContext(database, site, UrlState("/", current_query()), clock(), person)
    pages = [
        st.Page(partial(_open, page, ctx), title=page.title, url_path=page.path[1:] or None, default=page.path == "/")
        for page in PAGES
    ]
    st.navigation(pages, position="hidden").run()


def _open(page: Page, ctx: RequestContext) -> None:
    started, ctx = time.monotonic(), replace(ctx, url=replace(ctx.url, path=page.path))
    # The timer rests until the page is drawn: it would start a slow page over, and over again.
    st.set_page_config(f"{ctx.locale.say(page.title)} · Atgarsis", "/own/icon.svg", "wide", run_every=None)
    st.html(STYLE)
    admitted = ctx.signed_in or not ctx.site.sign_in
    with st.container(key="top"):
        script = f"document.documentElement.lang = '{ctx.locale.language}';\n{NAVIGATION}"
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
        draw(ctx, "shell/top.html", pages=PAGES if admitted else (), languages=LANGUAGES)
    if not admitted:
        welcome.sign_in(ctx)
        return
    with PAGE_SLOTS:
        changing = _guarded(page, ctx)
    with st.container(key="foot", horizontal=True, vertical_alignment="center"):
        draw(ctx, "shell/foot.html")
        if ctx.signed_in:
            st.button(ctx.locale.say("Sign out"), type="tertiary", on_click=st.logout)
    busy = time.monotonic() - started
    st.set_page_config(
        run_every=SOON if changing is None else max(SOON if changing else SELDOM, busy / LARGEST_BUSY_SHARE)
    )


def _guarded(page: Page, ctx: RequestContext) -> bool | None:
    """Whether what the page shows is still changing. None while the database is down."""
    say = ctx.locale.say
    try:
        return _show(page, ctx)
    except DatabaseDown:
        text = say("Nothing is lost. This page keeps trying, and comes back by itself.")
        notice(ctx, "problem", say("The database is not answering"), text)
        return None
    except BadUrl as error:
        draw(ctx, "shell/bad_url.html", part=str(error))
    except UserError as error:
        notice(ctx, "problem", say("That could not be done"), ctx.locale.message(error.message))
    except Exception:
        log.exception("The page %s failed", page.path)
        notice(ctx, "problem", say("This page could not be shown"), say("The cause is in the dashboard's log."))
    return False


def _show(page: Page, ctx: RequestContext) -> bool:
    with ctx.database.connection() as conn:
        status = work_status(conn, ctx)
    # A place of its own keeps the page's widgets where they are when a notice comes or goes.
    with st.container(key="status"):
        draw(
            ctx,
            "shell/work_status.html",
            status=status,
            most_counted=MOST_COUNTED,
            outcome=st.session_state.pop("outcome", None),
        )
    with st.container(key=f"page{page.path.replace('/', '-')}"):
        (welcome.first_run if page.needs_companies and not ctx.tracked else page.show)(ctx)
    return status.changing
