"""What an invented portal shows: its articles, listings, feed, sitemap and robots.txt."""

from dataclasses import dataclass
from email.utils import format_datetime

from jinja2 import Environment, PackageLoader, StrictUndefined

from atgarsis.demo.publications import SECTIONS, Publication

LATEST = 12
TEASERS = 4

_TEMPLATES = Environment(
    loader=PackageLoader("atgarsis.demo"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["rfc822"] = format_datetime


@dataclass(frozen=True, slots=True)
class Masthead:
    key: str
    """What the story files call the portal."""
    title: str
    colour: str


MASTHEADS = (
    Masthead("aidenis", "Aidenio žinios", "#9b2226"),
    Masthead("skiltis", "Verslo skiltis", "#1d3557"),
    Masthead("kurjeris", "Pakraščių kurjeris", "#2d6a4f"),
)


@dataclass(frozen=True, slots=True)
class Resource:
    content_type: str
    text: str


def portal_pages(masthead: Masthead, home: str, publications: list[Publication]) -> dict[str, Resource]:
    """By path. `home` has no closing slash, and the publications come newest first."""
    own = [item for item in publications if item.story.portal == masthead.key]

    def render(template: str, content_type: str = "text/html", **values: object) -> Resource:
        text = _TEMPLATES.get_template(template).render(masthead=masthead, home=home, sections=SECTIONS, **values)
        return Resource(content_type, text)

    pages = {
        "/robots.txt": Resource("text/plain", f"User-agent: *\nAllow: /\nSitemap: {home}/sitemap.xml\n"),
        "/rss": render("feed.xml", "application/rss+xml", items=own[:LATEST]),
        "/sitemap.xml": render("sitemap.xml", "application/xml", items=own),
        "/": render("listing.html", heading="Naujausios žinios", items=own[:LATEST]),
    }
    for section, heading in SECTIONS.items():
        items = [item for item in own if item.story.section == section]
        pages[f"/{section}"] = render("listing.html", heading=heading, items=items[:LATEST])
    for place, item in enumerate(own, start=1):
        pages[item.path] = render("article.html", article=item, items=own[place : place + TEASERS])
    return pages
