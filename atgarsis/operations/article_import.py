"""Articles from a table."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time
from functools import partial
from pathlib import Path

from crawler.portals.definition import Portal, portal_for
from scoring.language.dates import read_moment
from scoring.language.tables import Row, read_table
from scoring.language.text import one_line
from scoring.pipeline.ingest import SaveOutcome, ingest_articles
from store.crawling import frontier
from store.errors import UserError
from store.news.identity import clean_url
from store.postgres.connection import Connection
from store.records import VILNIUS, Article, day_of

LONGEST_URL = 2000

_WITHOUT_SCHEME = re.compile(r"(?:[a-z0-9-]+\.)+[a-z]{2,}/", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ArticleFile:
    articles: list[Article]
    superseded: list[tuple[int, int]]
    """Rows that a later row with the same address and other content replaces, each with that row."""


def read_articles(file: Path, portals: Mapping[str, Portal], language: str) -> ArticleFile:
    table = read_table(file, ["url", "published", "text"], ["title", "time"], language)
    latest: dict[str, tuple[int, Article]] = {}
    superseded = []
    for number, article in table.parse(lambda row: (row.number, _article(row, portals, language))):
        earlier_number, earlier = latest.get(article.key, (number, article))
        if replace(earlier, url=article.url) != article:
            superseded.append((earlier_number, number))
        latest[article.key] = number, article
    return ArticleFile([article for _, article in latest.values()], superseded)


def store_articles(
    conn: Connection, given: Sequence[Article], now: datetime, advance: Callable[[int], None]
) -> Counter[SaveOutcome]:
    """Stores all or none."""
    return Counter(each.outcome for each in ingest_articles(conn, given, now, partial(_merge, conn), advance))


def _merge(conn: Connection, batch: list[Article], known: Mapping[str, Article]) -> list[Article]:
    crawled = _crawled(conn, list(known.values()))
    return [_merged(known[new.key], new, new.key in crawled) if new.key in known else new for new in batch]


def _article(row: Row, portals: Mapping[str, Portal], language: str) -> Article:
    url, text = row.text("url"), row.text("text", between="\n")
    for column, value in (("url", url), ("text", text)):
        if not one_line(value[:LONGEST_URL]):
            raise UserError("the {column} is missing.", column=column)
    if len(url.encode()) > LONGEST_URL:
        raise UserError("the url is longer than {limit:,} bytes.", limit=LONGEST_URL)
    url = f"https://{url}" if _WITHOUT_SCHEME.match(url) else url
    portal = portal_for(url, portals)
    published = _published(row, language)
    return Article(portal.key(url), clean_url(url), portal.name, published, row.text("title"), text, language=language)


def _published(row: Row, language: str) -> datetime:
    moment = read_moment(row.cells.get("published", ""), language)
    if _is_day_only(moment) and re.match(r"\d\d?[:.]\d\d", row.text("time")):
        return read_moment(f"{day_of(moment)} {row.text('time')}", language)
    return moment


def _is_day_only(moment: datetime) -> bool:
    return moment.astimezone(VILNIUS).time() == time()


def _crawled(conn: Connection, known: Sequence[Article]) -> set[str]:
    return {
        page.key
        for portal in {article.portal for article in known}
        for page in frontier.by_keys(conn, portal, [article.key for article in known if article.portal == portal])
        if page.state is frontier.PageState.STORED
    }


def _merged(known: Article, given: Article, crawled: bool) -> Article:
    """What the crawler found stays: a file cannot say who wrote or paid for an article, and may hold only its lead."""
    is_fuller = len(one_line(given.text)) > len(known.text)
    is_vaguer = _is_day_only(given.published) and day_of(given.published) == day_of(known.published)
    return replace(
        known,
        published=known.published if is_vaguer else given.published,
        title=given.title or known.title,
        text=known.text if crawled and not is_fuller else given.text,
        paywalled=known.paywalled and not is_fuller,
    )
