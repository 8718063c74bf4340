"""Invented news, the same for a disturbed run and an undisturbed one."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from store.records import VILNIUS
from tests.crawler.loopback import PARAGRAPHS

COMPANIES = ("Zentvo", "Mildrava", "Pirkuvis")
EVENTS = ("pelnas augo {} proc.", "gavo {} tūkst. eurų baudą.", "posėdis vyks {} salėje.", "nuostoliai augo {} proc.")
ARTICLES = 48


@dataclass(frozen=True)
class Item:
    path: str
    published: datetime
    title: str
    paragraphs: tuple[str, ...]


def news(until, count=ARTICLES, hours_apart=2):
    """The newest first. Every eighth is a copy of the one before it."""
    items = []
    for number in range(count):
        story = number - (number % 8 == 7)
        company = COMPANIES[story % 3]
        first, second = (EVENTS[(story + step) % 4].format(100 + 2 * story + step) for step in (0, story % 5))
        own = f"Bendrovė „{company}“ pranešė: {first} Pasak „{company}“, {second} Sutarties numeris yra {7000 + story}."
        published = (until.astimezone(UTC) - timedelta(hours=hours_apart * number)).astimezone(VILNIUS)
        items.append(Item(f"/n{number}", published, f"„{company}“: {first[:-1]}", (own, PARAGRAPHS[1 + story % 2])))
    return tuple(items)
