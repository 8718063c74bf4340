"""All that a page is given."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import Self, TypeVar

from dashboard.access import Person, SignIn
from dashboard.presentation.locale import LANGUAGES, Locale
from dashboard.presentation.templates import render
from dashboard.url_state import UrlState
from scoring.figures.scope import Scope
from store.news import companies
from store.postgres.connection import Connection, Database, snapshot
from store.records import Company, day_of

Loaded = TypeVar("Loaded")


@dataclass(frozen=True, slots=True)
class Site:
    """The settings that the dashboard needs."""

    tools: tuple[str, ...]
    """The first is the main one."""
    language: str = "lt"
    """Of the news."""
    ui_language: str = "lt"
    demo: bool = False
    url: str = "http://127.0.0.1:8501"
    sign_in: SignIn | None = field(default=None, repr=False)


@dataclass(frozen=True)
class RequestContext:
    database: Database
    site: Site
    url: UrlState
    now: datetime
    person: Person | None = None
    """None where there is no sign-in."""

    @property
    def signed_in(self) -> bool:
        return self.person is not None

    @property
    def who(self) -> str:
        """Empty where there is no sign-in: `controls.ask_name` then asks."""
        return self.person.email if self.person else ""

    @property
    def can_edit(self) -> bool:
        return self.person.can_edit if self.person else self.site.sign_in is None

    @property
    def today(self) -> date:
        return day_of(self.now)

    @cached_property
    def locale(self) -> Locale:
        asked = self.url.get("lang")
        return Locale(asked if asked in LANGUAGES else self.site.ui_language)

    @cached_property
    def scope(self) -> Scope:
        return self.url.scope(self.today, self.site.tools)

    @cached_property
    def tracked(self) -> list[Company]:
        """For a page's lists of choices. Figures read their companies in their own snapshot."""
        with self.database.connection() as conn:
            return companies.tracked(conn)

    def load(self, loader: Callable[[Connection, Self], Loaded]) -> Loaded:
        """All that `loader` reads is of one moment. The connection is given back before anything is drawn."""
        with self.database.connection() as conn, snapshot(conn):
            return loader(conn, self)

    def render(self, template: str, /, **values: object) -> str:
        return render(template, self.locale, ctx=self, link=self.url.link, **values)
