"""Which articles a figure is made of."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from datetime import date, timedelta
from typing import Any, Self

import numpy as np
from dateutil.relativedelta import relativedelta

from scoring.figures.indices import Scores, ari
from store.errors import Message
from store.postgres.connection import Connection, snapshot
from store.scoring import counts, tool_versions
from store.scoring.counts import UNSCORED, Counts, CountsQuery, Flag, Integers

DAY = timedelta(days=1)
TWO_YEARS = relativedelta(years=2)
LENGTHS = {
    "7d": relativedelta(days=7),
    "30d": relativedelta(days=30),
    "90d": relativedelta(days=90),
    "1y": relativedelta(years=1),
    "2y": TWO_YEARS,
}
"""The windows on offer, by the names that addresses and commands use."""


@dataclass(frozen=True, slots=True)
class Window:
    """Days in Vilnius, both ends included."""

    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def cut(self, found: Counts) -> Counts:
        return found[(found.day >= self.first.toordinal()) & (found.day <= self.last.toordinal())]


def window_ending(day: date, length: relativedelta = TWO_YEARS) -> Window:
    return Window(day - length + DAY, day)


def month_of(day: date) -> Window:
    return Window(day.replace(day=1), day + relativedelta(day=31))


@dataclass(frozen=True, slots=True)
class Switch:
    """A yes-or-no field of `Scope`. From it come its part of an address, its toggle, its words and its option."""

    label: Message
    """Of its toggle."""
    changed: Message
    """Describes a figure in which it is not at its default."""
    option: str
    """Of `atgarsis export`. It turns the switch away from its default."""
    help: str
    default: bool = False
    flag: Flag | None = None
    """Of the articles that it counts or leaves out."""
    counted_when: bool = True

    def field(self) -> Any:
        return field(default=self.default, metadata={"switch": self})


@dataclass(frozen=True, slots=True)
class Scope:
    as_of: date
    tool: str
    length: relativedelta = TWO_YEARS
    portals: tuple[str, ...] = ()
    """Empty for all."""
    focused: bool = Switch(
        label=Message("Only sentences about the company"),
        changed=Message("only sentences about the company"),
        option="--focused",
        help="Only the sentences about the company, with the tone toward it.",
    ).field()
    passing: bool = Switch(
        label=Message("Count passing mentions"),
        changed=Message("with passing mentions"),
        option="--passing",
        help="Bring in passing mentions.",
        flag=Flag.PASSING,
    ).field()
    sponsored: bool = Switch(
        label=Message("Count paid content"),
        changed=Message("with paid content"),
        option="--sponsored",
        help="Bring in sponsored articles.",
        flag=Flag.SPONSORED,
    ).field()
    paywalled: bool = Switch(
        label=Message("Count articles behind a paywall"),
        changed=Message("with paywalled articles"),
        option="--paywalled",
        help="Bring in paywalled stubs.",
        flag=Flag.PAYWALLED,
    ).field()
    press_releases: bool = Switch(
        default=True,
        label=Message("Count press releases"),
        changed=Message("without press releases"),
        option="--no-press-releases",
        help="Leave out press releases.",
        flag=Flag.PRESS_RELEASE,
    ).field()
    corrected: bool = Switch(
        default=True,
        label=Message("Apply analysts' corrections"),
        changed=Message("without corrections"),
        option="--no-corrections",
        help="Ignore analysts' tones and exclusions.",
        flag=Flag.EXCLUDED,
        counted_when=False,
    ).field()
    """A correction of the kind "Not this company" holds either way."""
    newest: bool = False
    """By the tool's new version, if one is still scoring the archive."""

    @property
    def window(self) -> Window:
        return window_ending(self.as_of, self.length)

    @property
    def switched(self) -> list[str]:
        """The switches that are not at their defaults."""
        return [name for name, switch in SWITCHES.items() if getattr(self, name) != switch.default]

    @property
    def left_out(self) -> Flag:
        """An article with any of these is not in the figure."""
        flags = (each.flag for name, each in SWITCHES.items() if each.flag and getattr(self, name) != each.counted_when)
        return Flag(sum(flags)) | Flag.NOT_THIS_COMPANY | UNSCORED

    def counted(self, found: Counts) -> Counts:
        return found[found.flags & int(self.left_out) == 0]

    def tallies(self, found: Counts) -> tuple[Integers, Integers, Integers]:
        return (found.about_f, found.about_u, found.about_n) if self.focused else (found.f, found.u, found.n)

    def scores(self, found: Counts) -> Scores:
        return ari(*self.tallies(found))

    def for_news(self, conn: Connection) -> Self:
        """Only a tool's newest version scores the articles that arrive."""
        return replace(self, newest=tool_versions.upcoming(conn, self.tool) is not None)

    def version(self, conn: Connection) -> tool_versions.ToolVersion | None:
        return tool_versions.chosen(conn, self.tool, self.newest)

    def counts_query(self, conn: Connection, companies: Collection[int], window: Window | None = None) -> CountsQuery:
        version, days = self.version(conn), window or self.window
        id_, complete = (version.id, version.complete) if version else (0, True)
        return CountsQuery(id_, complete, list(companies), days.first, days.last, list(self.portals) or None)

    def load(self, conn: Connection, companies: Collection[int], window: Window | None = None) -> Counts:
        """Every mention of the companies in the window, or in another, counted or not."""
        with snapshot(conn):
            return counts.load(conn, self.counts_query(conn, companies, window), self.corrected)

    def pooled(self, found: Counts) -> Counts:
        """Several companies as one: an article counts once, with the sentences about all of them that it counts for."""
        left_out = found.flags & int(self.left_out) != 0
        ordered = found[np.lexsort((left_out, found.article, found.day))]
        starts = np.flatnonzero(np.diff(ordered.article, prepend=-1))
        pool = ordered[starts]
        pool.company[:] = 0
        counting = ordered.flags & int(self.left_out) == 0
        for name in ("about_f", "about_u", "about_n"):
            getattr(pool, name)[:] = np.add.reduceat(getattr(ordered, name) * counting, starts)
        return pool


SWITCHES: dict[str, Switch] = {each.name: each.metadata["switch"] for each in fields(Scope) if each.metadata}
