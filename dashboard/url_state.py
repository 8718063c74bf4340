"""A view's address. It holds all that the view shows, so that any view can be shared, bookmarked and gone back to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self
from urllib.parse import parse_qs, urlencode, urlsplit

from scoring.figures.scope import LENGTHS, SWITCHES, Scope

CARRIED = ("lang", "as_of", "window", "portal", "tool", "group", *SWITCHES)
"""What follows the reader from page to page."""
EARLIEST, LATEST = date(1995, 1, 1), date(2100, 1, 1)
LARGEST_NUMBER = 2**63 - 1


class BadUrl(Exception):
    """Its message is the name of the part that cannot be read."""


@dataclass(frozen=True, slots=True)
class UrlState:
    path: str
    query: Mapping[str, Sequence[str]]

    @classmethod
    def of(cls, url: str) -> Self:
        parts = urlsplit(url)
        return cls(parts.path, parse_qs(parts.query))

    def all(self, name: str) -> list[str]:
        return [text for value in self.query.get(name, ()) if (text := value.replace("\0", ""))]

    def get(self, name: str, default: str = "") -> str:
        return next(reversed(self.all(name)), default)

    def choice(self, name: str, options: Collection[str], default: str | None = None) -> str:
        """Without a default, the first option is it."""
        default = next(iter(options)) if default is None else default
        chosen = self.get(name, default)
        if chosen != default and chosen not in options:
            raise BadUrl(name)
        return chosen

    def switch(self, name: str) -> bool:
        default = name in SWITCHES and SWITCHES[name].default
        return self.choice(name, ("0", "1"), str(int(default))) == "1"

    def numbers(self, name: str) -> list[int]:
        given = self.all(name)
        if not all(each.isdecimal() and len(each) < len(str(LARGEST_NUMBER)) for each in given):
            raise BadUrl(name)
        return list(dict.fromkeys(map(int, given)))

    def number(self, name: str) -> int | None:
        return next(iter(self.numbers(name)), None)

    def day(self, name: str) -> date | None:
        try:
            day = date.fromisoformat(self.get(name)) if self.get(name) else None
        except ValueError:
            raise BadUrl(name) from None
        if day and not EARLIEST <= day <= LATEST:
            raise BadUrl(name)
        return day

    def scope(self, today: date, tools: Sequence[str]) -> Scope:
        return Scope(
            self.day("as_of") or today,
            self.choice("tool", tools),
            LENGTHS[self.choice("window", LENGTHS, "2y")],
            tuple(self.all("portal")),
            newest=self.switch("newest"),
            **{name: self.switch(name) for name in SWITCHES},
        )

    def file(self, path: str, /, **changes: object) -> str:
        """To a download of all that this view shows."""
        return replace(self, path=path).link(**changes)

    def link(self, path: str | None = None, /, **changes: object) -> str:
        """To another page with the same filters or, with no path, to this view changed. None drops a part."""
        kept = {name: values for name, values in self.query.items() if (name in CARRIED if path else name != "page")}
        parts = [(name, text) for name, value in (kept | changes).items() for text in written(value)]
        return (path or self.path) + (f"?{urlencode(parts)}" if parts else "")


def written(value: object) -> list[str]:
    if isinstance(value, list | tuple):
        return [text for each in value for text in written(each)]
    return [] if value is None or value == "" else [str(int(value) if isinstance(value, bool) else value)]
