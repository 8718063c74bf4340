"""What feeds and sitemaps list."""

import gzip
import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from io import BufferedIOBase, BytesIO
from typing import NamedTuple
from urllib.parse import urljoin

from lxml import etree

from crawler import limits
from crawler.discovery.listing_dates import latest_time, month_in_name
from scoring.language.dates import parse_time
from store.crawling.failures import FailureCode
from store.crawling.sources import SourceKind, SourceLink

_ROOT = re.compile(rb"<(?:\w+:)?(urlset|sitemapindex|rss|feed|RDF|html)\b", re.IGNORECASE)
_BARE_AMPERSAND = re.compile(rb"&(?!#?\w+;)")
_CHUNK = 256 * 1024


class ListingEntry(NamedTuple):
    url: str
    published: datetime | None = None
    modified: datetime | None = None


class BadListing(Exception):
    def __init__(self, code: FailureCode = FailureCode.NOT_A_LISTING) -> None:
        self.code = code


def absolute(base: str, url: str) -> str:
    """Empty for a malformed address."""
    url = url.strip()
    try:
        return url if url.startswith(("http://", "https://")) or not url else urljoin(base, url)
    except ValueError:
        return ""


def read_listing(body: bytes, url: str) -> Iterator[ListingEntry | SourceLink]:
    """Goes by the content: robots.txt may name a feed as a sitemap, and names and headers lie about gzip."""
    stream = _unpacking(body)
    head = stream.read(4096)
    stream.seek(0)
    root = match[1].lower() if (match := _ROOT.search(head)) else b""
    if root in (b"urlset", b"sitemapindex"):
        stream.seek(head.index(b"<"))
        yield from _sitemap(stream, url)
    elif root in (b"rss", b"feed", b"rdf"):
        yield from _feed(stream.read(limits.PAGE_BYTES + 1), url)
    elif head.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"http"):
        yield from (
            ListingEntry(line.decode("utf-8-sig", "replace").strip())
            for line in iter(partial(stream.readline, _CHUNK), b"")
        )
    else:
        raise BadListing


def _unpacking(body: bytes) -> BufferedIOBase:
    """Unpacked once to be measured and once more as it is read, so it is never in memory whole."""
    if not body.startswith(b"\x1f\x8b"):
        return BytesIO(body)
    stream = gzip.GzipFile(fileobj=BytesIO(body))
    try:
        if stream.seek(limits.SITEMAP_BYTES + 1) > limits.SITEMAP_BYTES:
            raise BadListing(FailureCode.TOO_LARGE)
    except (OSError, EOFError, zlib.error):
        raise BadListing from None
    stream.seek(0)
    return stream


def _feed(body: bytes, url: str) -> Iterator[ListingEntry]:
    import feedparser  # A poll that is answered "not modified" never needs it.

    if len(body) > limits.PAGE_BYTES:
        raise BadListing(FailureCode.TOO_LARGE)
    for item in feedparser.parse(BytesIO(body), sanitize_html=False, resolve_relative_uris=False).entries:
        # Its own parsed dates take a time with no zone for UTC; `dict` gets round its aliases between the two.
        published, updated = (parse_time(dict(item).get(name, "")) for name in ("published", "updated"))
        yield ListingEntry(absolute(url, item.get("feedburner_origlink") or item.get("link", "")), published, updated)


def _sitemap(stream: BufferedIOBase, url: str) -> Iterator[ListingEntry | SourceLink]:
    collector = _SitemapCollector(url)
    parser = etree.XMLParser(target=collector, recover=True, resolve_entities=False, no_network=True)
    rest = b""
    while chunk := rest + stream.read(_CHUNK):
        end = chunk.rfind(b">") + 1 or len(chunk)
        chunk, rest = chunk[:end], chunk[end:]
        try:
            # Hand-made sitemaps leave the & of a query unescaped, and the parser would drop what follows it.
            parser.feed(chunk if b"<![CDATA[" in chunk else _BARE_AMPERSAND.sub(b"&amp;", chunk))
        except etree.XMLSyntaxError:
            break
        yield from collector.items
        collector.items.clear()
    if not collector.complete:
        raise BadListing


class _SitemapCollector:
    """An lxml target. It builds no tree, so memory stays flat whatever the file holds."""

    def __init__(self, url: str) -> None:
        self.items: list[ListingEntry | SourceLink] = []
        self.complete = False
        self._url = url
        self._text = ""
        self._fields: dict[str, str] = {}

    def data(self, text: str) -> None:
        self._text = (self._text + text).lstrip()[: 2 * limits.ADDRESS_LENGTH]

    def end(self, tag: str) -> None:
        space, _, name = tag.rpartition("}")
        text, self._text = self._text.strip(), ""
        name = name.rpartition(":")[2]
        if name in ("loc", "lastmod", "publication_date"):
            if "image" not in space and "video" not in space:
                self._fields.setdefault(name, text)
        elif name in ("url", "sitemap") and "loc" in self._fields:
            self._add(name)
        elif name in ("urlset", "sitemapindex"):
            self.complete = True

    def close(self) -> None:
        pass

    def _add(self, name: str) -> None:
        fields, self._fields = self._fields, {}
        url, modified = absolute(self._url, fields["loc"]), latest_time(fields.get("lastmod", ""))
        if name == "url":
            published = fields.get("publication_date")
            self.items.append(ListingEntry(url, parse_time(published) if published else None, modified))
        else:
            self.items.append(
                SourceLink(url, SourceKind.SITEMAP, min(filter(None, (modified, month_in_name(url))), default=None))
            )
