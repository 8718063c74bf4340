"""HTML from templates. Everything put into one is escaped, so that text from articles and users stays text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import ceil

from jinja2 import Environment, PackageLoader, StrictUndefined

from dashboard.presentation import accuracy_wording, wording
from dashboard.request import RequestContext
from scoring.figures.estimates import Estimate
from store.records import Span, Tone
from store.scoring.counts import Flag


@dataclass(frozen=True, slots=True)
class Axis:
    """The part of 0–100 that a column of intervals is drawn on. Fifty is always its middle."""

    reach: int = 50

    @property
    def ticks(self) -> list[int]:
        return [50 + self.reach * half // 2 for half in range(-2, 3)]

    def at(self, value: float) -> float:
        """As a percentage of the width."""
        return round(min(100.0, max(0.0, 50 + 50 * (value - 50) / self.reach)), 2)


def axis_for(figures: Iterable[Estimate | None]) -> Axis:
    """The wide intervals of too few articles may run off its ends."""
    ends = [end for each in figures if each for end in ([each.mean] if each.too_few else [each.low, each.high])]
    return Axis(10 * max(1, ceil(max((abs(end - 50) for end in ends), default=50) / 10)))


def pieces(text: str, spans: Iterable[Span]) -> Iterator[tuple[str, bool]]:
    """The text in order, each piece with whether it is marked."""
    done = 0
    for start, end in sorted(spans):
        if end > done:
            yield text[done:start], False
            yield text[max(start, done) : end], True
            done = end
    yield text[done:], False


_templates = Environment(
    loader=PackageLoader("dashboard", "pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(
    words=wording, standings=accuracy_wording, Flag=Flag, Tone=Tone, axis_for=axis_for, pieces=pieces
)


def render(ctx: RequestContext, template: str, /, **values: object) -> str:
    locale = ctx.locale
    reader = {"ctx": ctx, "locale": locale, "say": locale.say, "plural": locale.plural, "link": ctx.address.link}
    return _templates.get_template(template).render(reader | values)
