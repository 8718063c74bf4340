"""What an alert says, as plain text in parts. Each channel lays it out, and escapes it, in its own way."""

from dataclasses import dataclass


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
