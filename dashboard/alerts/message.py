"""What an alert says, as plain text in parts. Each channel lays it out, and escapes it, in its own way."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class AlertLine:
    text: str
    url: str | None = None
    quote: str = ""
    note: str = ""
    tone: str | None = None
    """Negative, neutral or positive."""


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    lead: str = ""
    url: str | None = None
    lines: tuple[AlertLine, ...] = ()


@dataclass(frozen=True, slots=True)
class AlertMessage:
    kind: str
    language: str
    subject: str
    sections: tuple[Section, ...]
    url: str
    """Its page in the dashboard."""
    footer: str = ""

    @classmethod
    def restored(cls, stored: Mapping[str, Any]) -> Self:
        """From what `dataclasses.asdict` gave."""
        sections = tuple(
            Section(**section | {"lines": tuple(AlertLine(**line) for line in section["lines"])})
            for section in stored["sections"]
        )
        return cls(**{**stored, "sections": sections})
