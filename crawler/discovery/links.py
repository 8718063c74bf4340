"""What an address or a link looks like: an article, a section, a feed, a listing's next page."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from scrapy.http import HtmlResponse

from crawler import limits
from crawler.discovery.listings import ListingEntry, absolute
from crawler.portals.addresses import is_on_portal, origin_of
from crawler.portals.definition import Portal
from scoring.language.data import language_data
from store.crawling.sources import SourceKind, SourceLink
from store.news.identity import clean_url

_FILE = re.compile(r"\.(jpe?g|png|gif|webp|svg|ico|pdf|docx?|xlsx?|zip|gz|mp[34]|m3u8|css|js|json|xml|txt)$", re.I)
_FEED = re.compile(r"[/?.=](rss2?|feeds?|atom)\b(?!-)", re.I)
_SITEMAP = re.compile(r"sitemap[^/]*\.xml(\.gz)?$", re.I)
_ARTICLE = re.compile(r"\d|[^-_/]+[-_][^-_/]+[-_][^-_/]+|\.html?$")
_HEADLINE_WORDS = 4


class LinkClassifier:
    def __init__(self, portal: Portal, language: str) -> None:
        words = {name: "|".join(listed) for name, listed in language_data(language, "crawling").items()}
        self._portal = portal
        self._business = re.compile(rf"[/.]({words['business']})([/.]|$)")
        self._index = re.compile(rf"/({words['indexes']})(/[^/]*)?/?$")
        self._index_sitemap = re.compile(rf"(?<![a-z])({words['indexes']})(?![a-z])")
        self._page_number = re.compile(rf"[?&/]({words['page_number']})[=/](\d{{1,6}})(?=&|/?$)")
        self._origin = origin_of(portal.home) + "/"
        scheme, _, host = self._origin.partition(":")
        # Asking over http would cost a redirect each time, and a port that is named speaks only one of the two.
        self._other_origin = f"http:{host}" if scheme == "https" or ":" not in host else f"https:{host}"

    def in_homes_scheme(self, url: str) -> str:
        return self._origin + url.removeprefix(self._other_origin) if url.startswith(self._other_origin) else url

    def may_be_article(self, url: str) -> bool:
        if not is_on_portal(url, self._portal) or self._portal.excludes(url):
            return False
        parts = urlsplit(url)
        return bool(parts.path.strip("/") or parts.query) and not _FILE.search(parts.path)

    def looks_like_article(self, url: str) -> bool:
        """A definition's pattern only adds to the generic signs, since a redesign makes it stale."""
        if self._portal.looks_like_article(url):
            return True
        parts = urlsplit(url)
        return bool(_ARTICLE.search(parts.path + parts.query)) and not self.is_index(url)

    def is_index(self, url: str) -> bool:
        """The page of a topic or an author."""
        return bool(self._index.search(url))

    def is_business(self, url: str) -> bool:
        return bool(self._business.search(url)) or self._portal.is_business(url)

    def is_worth_reading(self, link: SourceLink) -> bool:
        if not is_on_portal(link.url, self._portal) or self._portal.excludes(link.url):
            return False
        return link.kind is not SourceKind.SITEMAP or not self._index_sitemap.search(urlsplit(link.url).path)

    def on_page(self, page: HtmlResponse) -> Iterator[ListingEntry | SourceLink]:
        """A section page's links to articles and to other sources, business sections first."""
        links: dict[str, SourceLink] = {}
        base = absolute(page.url, page.xpath("//base/@href").get("")) or page.url
        is_home = self._portal.key(page.url) == self._portal.key(self._portal.home) or urlsplit(page.url).path == "/"
        in_section = "" if is_home else self._paging(page.url)[0] + "/"
        for element in page.selector.root.iterfind(".//*[@href]"):
            url = absolute(base, element.get("href"))
            if element.tag not in ("a", "link") or not is_on_portal(url, self._portal):
                continue
            url = clean_url(url)
            if kind := self._source_kind(url, page.url, element.get("rel", ""), element.get("type", "")):
                links[url] = SourceLink(url, kind)
            elif element.tag == "a" and self.may_be_article(url) and not self._page_number.search(url):
                is_headline = len(element.text_content().split()) >= _HEADLINE_WORDS
                if (
                    self.looks_like_article(url)
                    or is_headline
                    or (in_section and url.startswith(in_section) and url != in_section)
                ):
                    yield ListingEntry(url)
                elif not urlsplit(url).query and not self.is_index(url):
                    links.setdefault(url, SourceLink(url, SourceKind.SECTION))
        ranked = sorted(links.values(), key=lambda link: not self.is_business(link.url))
        for kind, most in _MOST.items():
            chosen = ranked if kind is SourceKind.SECTION else links.values()
            yield from [link for link in chosen if link.kind is kind][:most]

    def _source_kind(self, url: str, page_url: str, relation: str, media_type: str) -> SourceKind | None:
        path = url.split("/", 3)[-1]
        if "rss" in media_type or "atom" in media_type or _FEED.search(f"/{path}"):
            return None if "comment" in path else SourceKind.FEED
        if relation == "sitemap" or _SITEMAP.search(path):
            return SourceKind.SITEMAP
        (listing, number), (this_listing, this_number) = self._paging(url), self._paging(page_url)
        follows = listing == this_listing and number == this_number + 1
        return SourceKind.NEXT_PAGE if follows or "next" in relation.split() else None

    def _paging(self, url: str) -> tuple[str, int]:
        match = self._page_number.search(url)
        return self._page_number.sub("", url).rstrip("/"), int(match[2]) if match else 1


_MOST = {
    SourceKind.FEED: limits.FEEDS,
    SourceKind.SITEMAP: limits.FEEDS,
    SourceKind.SECTION: limits.SECTIONS,
    SourceKind.NEXT_PAGE: 1,
}
