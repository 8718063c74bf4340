"""HTML for pages, reports and e-mail. All that is put into a template is escaped, so that text stays text."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from dashboard.presentation import accuracy_wording, palette, wording
from dashboard.presentation.chart_geometry import axis_for, segments
from dashboard.presentation.locale import Locale
from scoring.figures.scope import SWITCHES
from store.records import Span, Tone
from store.scoring.counts import Flag


def split_marked(text: str, spans: Iterable[Span]) -> Iterator[tuple[str, bool]]:
    """The text in order, each piece with whether it is marked."""
    done = 0
    for start, end in sorted(spans):
        if end > done:
            yield text[done:start], False
            yield text[max(start, done) : end], True
            done = end
    yield text[done:], False


def web_link(url: str) -> str | None:
    """An address of any other kind could run something when clicked."""
    return url if url.lower().startswith(("http://", "https://")) else None


MACROS = {"ui": "shared/macros.html", "plots": "presentation/plots.html"}
"""Every template has these without importing them."""
_DASHBOARD = Path(__file__).parents[1]
_templates = Environment(
    loader=FileSystemLoader([_DASHBOARD / "pages", _DASHBOARD]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(words=wording, accuracy_words=accuracy_wording, palette=palette, Flag=Flag, Tone=Tone)
_templates.globals.update(
    axis_for=axis_for, segments=segments, split_marked=split_marked, web_link=web_link, SWITCHES=SWITCHES
)


def render(template: str, locale: Locale, /, **values: object) -> str:
    values |= {"locale": locale, "say": locale.say, "plural": locale.plural}
    macros = {name: _templates.get_template(file).make_module(values) for name, file in MACROS.items()}
    return _templates.get_template(template).render(values | macros)
