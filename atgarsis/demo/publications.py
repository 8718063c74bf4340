"""The invented stories, read from their files and dated back from today."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta
from itertools import groupby
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from scoring.language.text import slug
from store.records import VILNIUS

STORIES = Path(__file__).parent / "stories"
SECTIONS = {"verslas": "Verslas", "ekonomika": "Ekonomika", "lietuvoje": "Lietuvoje"}
OPENS, CLOSES = time(7), time(20)


@dataclass(frozen=True, slots=True)
class Copy:
    """How another portal ran a wire story."""

    portal: str
    title: str = ""
    addition: str = ""
    days_later: int = 0


@dataclass(frozen=True, slots=True)
class DemoStory:
    days_ago: int
    portal: str
    title: str
    text: str
    """A paragraph a line."""
    section: str = "verslas"
    kind: Literal["news", "sponsored", "press_release", "paywalled"] = "news"
    copies: tuple[Copy, ...] = ()

    def versions(self) -> Iterator["DemoStory"]:
        yield self
        for copy in self.copies:
            yield replace(
                self,
                days_ago=self.days_ago - copy.days_later,
                portal=copy.portal,
                title=copy.title or self.title,
                text=self.text + copy.addition,
            )


@dataclass(frozen=True, slots=True)
class Publication:
    """One portal's version of a story."""

    story: DemoStory
    published: datetime

    @property
    def path(self) -> str:
        return f"/{self.story.section}/{slug(self.story.title)}"


def read_stories() -> list[DemoStory]:
    tables = (tomllib.loads(file.read_text(encoding="utf-8"))["story"] for file in sorted(STORIES.glob("*.toml")))
    return TypeAdapter(list[DemoStory]).validate_python([story for table in tables for story in table])


def publish(stories: list[DemoStory], now: datetime) -> list[Publication]:
    """Every version, the newest first. A day's versions are spread over its working hours in the order written."""
    versions = sorted((version for story in stories for version in story.versions()), key=lambda v: -v.days_ago)
    publications = []
    for days_ago, group in groupby(versions, key=lambda version: version.days_ago):
        opens, closes = _working_hours(days_ago, now)
        of_day = list(group)
        for place, version in enumerate(of_day, start=1):
            moment = opens + (closes - opens) * place / (len(of_day) + 1)
            publications.append(Publication(version, moment.astimezone(VILNIUS).replace(second=0, microsecond=0)))
    return publications[::-1]


def _working_hours(days_ago: int, now: datetime) -> tuple[datetime, datetime]:
    """In UTC, where arithmetic survives a change of the clocks. Today's end by now, and start earlier to fit."""
    day = now.astimezone(VILNIUS).date() - timedelta(days=days_ago)
    midnight, opens, closes = (datetime.combine(day, at, VILNIUS).astimezone(UTC) for at in (time.min, OPENS, CLOSES))
    last = min(closes, now.astimezone(UTC))
    return max(midnight, last - (closes - opens)), last
