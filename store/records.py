"""The records that every stage shares."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from enum import IntEnum
from typing import NamedTuple
from zoneinfo import ZoneInfo

VILNIUS = ZoneInfo("Europe/Vilnius")

Clock = Callable[[], datetime]


def day_of(moment: datetime) -> date:
    return moment.astimezone(VILNIUS).date()


class Tone(IntEnum):
    NEGATIVE = -1
    NEUTRAL = 0
    POSITIVE = 1

    @property
    def label(self) -> str:
        return self.name.lower()


class Span(NamedTuple):
    """Character offsets, as in `text[start:end]`."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Prediction:
    """What a tone tool says of one passage."""

    tone: Tone
    score: float
    """Higher is more favourable, on the tool's own scale."""
    probabilities: tuple[float, float, float] | None = None
    """Of negative, neutral and positive, from the tools that have them."""


@dataclass(frozen=True, slots=True)
class Article:
    key: str
    """What stays the same however the address is spelled."""
    url: str
    portal: str
    published: datetime
    title: str
    text: str
    """The lead and the body, a paragraph a line."""
    author: str = ""
    section: str = ""
    language: str = "lt"
    paywalled: bool = False
    sponsored: bool = False
    press_release: bool = False


def document(title: str, text: str) -> str:
    """The text that the offsets of sentences and mentions refer to. Its first line is the title, even an empty one."""
    return f"{title}\n{text}"


@dataclass(frozen=True, slots=True)
class Company:
    name: str
    aliases: tuple[str, ...] = ()
    """Other and former names."""
    required_words: tuple[str, ...] = ()
    """An article counts only if it has one of these."""
    excluded_words: tuple[str, ...] = ()
    """A name in a sentence with one of these is not the company."""
    groups: tuple[str, ...] = ()
    archived: bool = False
    id: int = 0
    """Zero until it is saved."""


class Reference(NamedTuple):
    """Words of a document that refer to a company."""

    sentence: int
    start: int
    end: int
    named: bool
    """False for a word that carries on from the name, such as "bendrovė"."""


@dataclass(frozen=True, slots=True)
class Mention:
    """Everything that ties one article to one company."""

    company: int
    references: tuple[Reference, ...]
    prominent: bool
