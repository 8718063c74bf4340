"""What can go wrong with a request, a source or a whole portal."""

from collections import Counter
from enum import StrEnum

from store.errors import Message, Text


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
    def words(self) -> Message:
        return Message("{failure}.", failure=_WORDS[self])

    def explain(self, detail: Text) -> Message:
        return Message("{failure} ({detail}).", failure=_WORDS[self], detail=detail) if detail else self.words


class CrawlFailure(Exception):
    def __init__(self, code: FailureCode, detail: Text = "") -> None:
        super().__init__(code.explain(detail))
        self.code, self.detail = code, detail


def list_reasons(counts: Counter[str]) -> Message:
    listed = (
        Message("{count:,} {reason}", count=count, reason=_REASONS.get(reason, reason.replace("_", " ")))
        for reason, count in counts.most_common()
    )
    return Message("{reasons}", reasons=listed)


# Why a page gave no article, by the reason's code.
_REASONS = {
    "excluded": Message("excluded"),
    "listing": Message("listing"),
    "other_language": Message("other language"),
    "soft_404": Message("soft 404"),
    "consent_wall": Message("consent wall"),
    "bot_block": Message("bot block"),
    "no_text": Message("no text"),
    "no_date": Message("no date"),
    "too_old": Message("too old"),
    "failed": Message("failed"),
    "unreachable": Message("unreachable"),
    "timeout": Message("timeout"),
    "server_error": Message("server error"),
    "blocked": Message("blocked"),
    "rate_limited": Message("rate limited"),
    "gone": Message("gone"),
    "off_portal": Message("off portal"),
    "private_address": Message("private address"),
    "redirect_loop": Message("redirect loop"),
    "too_large": Message("too large"),
    "not_html": Message("not html"),
    "unreadable": Message("unreadable"),
    "robots_forbids": Message("robots forbids"),
    "robots_unreadable": Message("robots unreadable"),
}

_WORDS = {
    FailureCode.UNREACHABLE: Message("The portal cannot be reached"),
    FailureCode.TIMEOUT: Message("The portal takes too long to answer"),
    FailureCode.SERVER_ERROR: Message("The portal answers with errors"),
    FailureCode.BLOCKED: Message("The portal refuses this crawler"),
    FailureCode.RATE_LIMITED: Message("The portal asked the crawler to wait"),
    FailureCode.GONE: Message("There is no page at this address"),
    FailureCode.OFF_PORTAL: Message("The address leads off the portal"),
    FailureCode.PRIVATE_ADDRESS: Message("The address is on a private network"),
    FailureCode.REDIRECT_LOOP: Message("The address redirects without end"),
    FailureCode.TOO_LARGE: Message("The page is over the size limit"),
    FailureCode.NOT_HTML: Message("The address is a file, not a web page"),
    FailureCode.UNREADABLE: Message("The page could not be read"),
    FailureCode.ROBOTS_FORBIDS: Message("The portal's robots.txt forbids crawling this"),
    FailureCode.ROBOTS_UNREADABLE: Message("The portal's robots.txt cannot be read, so the crawler waits"),
    FailureCode.NOT_A_LISTING: Message("The address does not give a whole feed or sitemap"),
    FailureCode.NO_SOURCES: Message("No feed, sitemap or section page lists any article"),
    FailureCode.SOURCE_FAILING: Message("One of the portal's feeds or sitemaps fails; the others are in use"),
    FailureCode.FROZEN: Message("A feed or sitemap has listed nothing new for days"),
    FailureCode.YIELD_COLLAPSED: Message("The portal has all but stopped giving articles; it may have been redesigned"),
    FailureCode.PAGES_FAILING: Message("Some pages could not be fetched and will be tried again"),
    FailureCode.RULES_STALE: Message("The portal's selectors no longer match; articles are read the generic way"),
    FailureCode.BAD_DEFINITION: Message("The portal's definition file has a mistake"),
    FailureCode.CRASHED: Message("The crawl crashed"),
    FailureCode.INTERRUPTED: Message("The crawl was stopped before its end"),
    FailureCode.BUSY: Message("Another crawl is working on this portal"),
    FailureCode.NOT_CRAWLED: Message("The portal has not been crawled for over two days"),
}
