"""Feeds, sitemaps and section pages as they were last read."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from store.crawling.failures import FailureCode
from store.postgres.connection import Connection, select


class SourceKind(StrEnum):
    FEED = "feed"
    SITEMAP = "sitemap"
    SECTION = "section"
    NEXT_PAGE = "next_page"
    HOME = "home"
    """The home page, read only for its links to feeds and sitemaps."""


class SourceLink(NamedTuple):
    """One source's pointer to another."""

    url: str
    kind: SourceKind
    dated: datetime | None = None
    """Nothing in it is newer than this."""


@dataclass(frozen=True, slots=True)
class Source:
    url: str
    kind: SourceKind
    read_at: datetime | None = None
    etag: str = ""
    last_modified: str = ""
    digest: str = ""
    """Of the definition that it was read under, and then of its content."""
    entries: int = 0
    oldest: datetime | None = None
    """From when it has listed articles without a break; None where it does not say."""
    newest: datetime | None = None
    """Of its newest entry, or where they have no dates, when it last gained one."""
    floor: datetime | None = None
    """Entries older than this were not queued."""
    gives_times: bool = False
    """It states publication times, as a news sitemap does."""
    failures: int = 0
    retry_at: datetime | None = None
    failure: FailureCode | None = None
    links: tuple[SourceLink, ...] = ()


_FIELDS = [field.name for field in fields(Source)]
_COLUMNS = ", ".join(_FIELDS)


def save(conn: Connection, portal: str, source: Source) -> None:
    links = Jsonb([(link.url, link.kind, link.dated and link.dated.isoformat()) for link in source.links])
    conn.execute(
        f"""INSERT INTO sources (portal, {_COLUMNS}) VALUES (%(portal)s, {", ".join(f"%({name})s" for name in _FIELDS)})
            ON CONFLICT (portal, url) DO UPDATE SET ({_COLUMNS}) = ({", ".join(f"excluded.{n}" for n in _FIELDS)})""",
        {name: getattr(source, name) for name in _FIELDS} | {"portal": portal, "links": links},
    )


def known(conn: Connection, portal: str) -> dict[str, Source]:
    return {source.url: source for source in _select(conn, "portal = %s", portal)}


def sources_in_use(conn: Connection, portal: str) -> list[Source]:
    """The sources that the last crawl started from, without the sitemaps and pages that those lead to."""
    return _select(conn, "portal = %s AND in_use ORDER BY kind, url", portal)


def mark_in_use(conn: Connection, portal: str, urls: Collection[str]) -> None:
    query = "UPDATE sources SET in_use = NOT in_use WHERE portal = %s AND in_use <> (url = ANY(%s))"
    conn.execute(query, [portal, list(urls)])


def forget_before(conn: Connection, moment: datetime) -> None:
    conn.execute("DELETE FROM sources WHERE coalesce(retry_at, read_at) < %s", [moment])


def _select(conn: Connection, condition: str, portal: str) -> list[Source]:
    source = f"sources WHERE {condition}"
    return select(conn, Source, source, [portal], kind=SourceKind, failure=FailureCode, links=_links)


def _links(stored: list[Any]) -> tuple[SourceLink, ...]:
    return tuple(SourceLink(url, SourceKind(kind), at and datetime.fromisoformat(at)) for url, kind, at in stored)
