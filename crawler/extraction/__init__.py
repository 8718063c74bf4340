"""From a page's HTML to an article."""

from datetime import datetime

import trafilatura

from crawler.extraction.outcome import Extracted, Reason, Route, Skipped
from crawler.portal import Portal
from store.identity import clean_url
from store.records import VILNIUS, Article

__all__ = ["Extracted", "Reason", "Route", "Skipped", "extract"]


def extract(
    html: str, url: str, portal: Portal, now: datetime, language: str, listed_at: datetime | None = None
) -> Extracted | Skipped:
    found = trafilatura.bare_extraction(html, with_metadata=True, include_comments=False, as_dict=False)
    if not found or not found.text:
        return Skipped(Reason.NO_TEXT)
    published = listed_at or (found.date and datetime.fromisoformat(found.date).replace(tzinfo=VILNIUS))
    if not published:
        return Skipped(Reason.NO_DATE)
    article = Article(portal.key(url), clean_url(url), portal.name, published, found.title or "", found.text)
    return Extracted(article, Route.GENERIC, fallback=False)
