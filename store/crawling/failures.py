"""What can go wrong with a request, a source or a whole portal."""

from collections import Counter
from enum import StrEnum


class Trouble(StrEnum):
    UNREACHABLE = "unreachable"
    TIMEOUT = "timeout"
    SERVER_ERROR = "server_error"
    BLOCKED = "blocked"
    RATE_LIMITED = "rate_limited"
    GONE = "gone"
    OFF_PORTAL = "off_portal"
    PRIVATE_ADDRESS = "private_address"
    REDIRECT_LOOP = "redirect_loop"
    TOO_LARGE = "too_large"
    NOT_HTML = "not_html"
    UNREADABLE = "unreadable"
    ROBOTS_FORBIDS = "robots_forbids"
    ROBOTS_UNREADABLE = "robots_unreadable"
    NOT_A_LISTING = "not_a_listing"
    NO_SOURCES = "no_sources"
    SOURCE_FAILING = "source_failing"
    FROZEN = "frozen"
    YIELD_COLLAPSED = "yield_collapsed"
    PAGES_FAILING = "pages_failing"
    RULES_STALE = "rules_stale"
    BAD_DEFINITION = "bad_definition"
    CRASHED = "crashed"
    INTERRUPTED = "interrupted"
    BUSY = "busy"
    NOT_CRAWLED = "not_crawled"

    @property
    def words(self) -> str:
        return _WORDS[self]

    def explain(self, detail: str) -> str:
        return f"{self.words.removesuffix('.')} ({detail})." if detail else self.words


class Failure(Exception):
    def __init__(self, trouble: Trouble, detail: str = "") -> None:
        super().__init__(trouble.explain(detail))
        self.trouble, self.detail = trouble, detail


def list_reasons(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in counts.most_common())


_WORDS = {
    Trouble.UNREACHABLE: "The portal cannot be reached.",
    Trouble.TIMEOUT: "The portal takes too long to answer.",
    Trouble.SERVER_ERROR: "The portal answers with errors.",
    Trouble.BLOCKED: "The portal refuses this crawler.",
    Trouble.RATE_LIMITED: "The portal asked the crawler to wait.",
    Trouble.GONE: "There is no page at this address.",
    Trouble.OFF_PORTAL: "The address leads off the portal.",
    Trouble.PRIVATE_ADDRESS: "The address is on a private network.",
    Trouble.REDIRECT_LOOP: "The address redirects without end.",
    Trouble.TOO_LARGE: "The page is over the size limit.",
    Trouble.NOT_HTML: "The address is a file, not a web page.",
    Trouble.UNREADABLE: "The page could not be read.",
    Trouble.ROBOTS_FORBIDS: "The portal's robots.txt forbids crawling this.",
    Trouble.ROBOTS_UNREADABLE: "The portal's robots.txt cannot be read, so the crawler waits.",
    Trouble.NOT_A_LISTING: "The address does not give a whole feed or sitemap.",
    Trouble.NO_SOURCES: "No feed, sitemap or section page lists any article.",
    Trouble.SOURCE_FAILING: "One of the portal's feeds or sitemaps fails; the others are in use.",
    Trouble.FROZEN: "A feed or sitemap has listed nothing new for days.",
    Trouble.YIELD_COLLAPSED: "The portal has all but stopped giving articles; it may have been redesigned.",
    Trouble.PAGES_FAILING: "Some pages could not be fetched and will be tried again.",
    Trouble.RULES_STALE: "The portal's selectors no longer match; articles are read the generic way.",
    Trouble.BAD_DEFINITION: "The portal's definition file has a mistake.",
    Trouble.CRASHED: "The crawl crashed.",
    Trouble.INTERRUPTED: "The crawl was stopped before its end.",
    Trouble.BUSY: "Another crawl is working on this portal.",
    Trouble.NOT_CRAWLED: "The portal has not been crawled for over two days.",
}
