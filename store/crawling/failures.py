"""What can go wrong with a request, a source or a whole portal."""

from collections import Counter
from enum import StrEnum


class FailureCode(StrEnum):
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


class CrawlFailure(Exception):
    def __init__(self, trouble: FailureCode, detail: str = "") -> None:
        super().__init__(trouble.explain(detail))
        self.trouble, self.detail = trouble, detail


def list_reasons(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in counts.most_common())


_WORDS = {
    FailureCode.UNREACHABLE: "The portal cannot be reached.",
    FailureCode.TIMEOUT: "The portal takes too long to answer.",
    FailureCode.SERVER_ERROR: "The portal answers with errors.",
    FailureCode.BLOCKED: "The portal refuses this crawler.",
    FailureCode.RATE_LIMITED: "The portal asked the crawler to wait.",
    FailureCode.GONE: "There is no page at this address.",
    FailureCode.OFF_PORTAL: "The address leads off the portal.",
    FailureCode.PRIVATE_ADDRESS: "The address is on a private network.",
    FailureCode.REDIRECT_LOOP: "The address redirects without end.",
    FailureCode.TOO_LARGE: "The page is over the size limit.",
    FailureCode.NOT_HTML: "The address is a file, not a web page.",
    FailureCode.UNREADABLE: "The page could not be read.",
    FailureCode.ROBOTS_FORBIDS: "The portal's robots.txt forbids crawling this.",
    FailureCode.ROBOTS_UNREADABLE: "The portal's robots.txt cannot be read, so the crawler waits.",
    FailureCode.NOT_A_LISTING: "The address does not give a whole feed or sitemap.",
    FailureCode.NO_SOURCES: "No feed, sitemap or section page lists any article.",
    FailureCode.SOURCE_FAILING: "One of the portal's feeds or sitemaps fails; the others are in use.",
    FailureCode.FROZEN: "A feed or sitemap has listed nothing new for days.",
    FailureCode.YIELD_COLLAPSED: "The portal has all but stopped giving articles; it may have been redesigned.",
    FailureCode.PAGES_FAILING: "Some pages could not be fetched and will be tried again.",
    FailureCode.RULES_STALE: "The portal's selectors no longer match; articles are read the generic way.",
    FailureCode.BAD_DEFINITION: "The portal's definition file has a mistake.",
    FailureCode.CRASHED: "The crawl crashed.",
    FailureCode.INTERRUPTED: "The crawl was stopped before its end.",
    FailureCode.BUSY: "Another crawl is working on this portal.",
    FailureCode.NOT_CRAWLED: "The portal has not been crawled for over two days.",
}
