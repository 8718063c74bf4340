"""Extracting the kept raw pages again, after a definition or the extractor has changed."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime

from crawler.extraction import Extracted
from crawler.portals.definition import Portal
from crawler.run import fetch_results
from crawler.run.extraction_pool import ExtractionPool, ExtractionTask, unpack
from store.crawling import frontier, raw_pages
from store.crawling.crawls import CrawlKind, CrawlRun
from store.crawling.frontier import PageState
from store.postgres.connection import Connection

_BATCH = 50


def reextract(conn: Connection, portal: Portal, language: str, now: datetime) -> Iterator[CrawlRun]:
    """Revises stored articles and recovers skipped pages, giving the counts so far after each batch.

    An article whose page now gives nothing stays as it is.
    """
    run, last = CrawlRun(portal.name, CrawlKind.FULL, now), ""
    with closing(ExtractionPool()) as pool:
        while raws := raw_pages.after(conn, portal.name, last, _BATCH):
            pages = {page.key: page for page in frontier.by_keys(conn, portal.name, [raw.key for raw in raws])}
            tasks = (
                ExtractionTask(unpack(raw.packed), raw.url, portal, raw.fetched_at, language, pages[raw.key].listed_at)
                for raw in raws
            )
            read = []
            for raw, future in zip(raws, [pool.submit(task) for task in tasks], strict=True):
                outcome, page = future.result()[0], pages[raw.key]
                if isinstance(outcome, Extracted):
                    due_at = page.due_at if page.state is PageState.STORED else None
                    page = replace(
                        page, state=PageState.STORED, reason=None, dated=outcome.article.published, due_at=due_at
                    )
                    read.append(fetch_results.FetchResult(page, outcome))
                else:
                    run.skipped[outcome.reason if outcome else "unreadable"] += 1
            fetch_results.record(conn, run, read, now)
            run.found, last = run.found + len(raws), raws[-1].key
            yield run
