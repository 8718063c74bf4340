"""A crawl's own process: a job comes in on standard input, and progress and outcomes go out."""

import asyncio
import gc
import os
import sys
import time
import traceback
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from crawler.fetching.client import Downloader
from crawler.fetching.spider import run_spider
from crawler.job import CrawlJob, PortalResult
from crawler.portals.definition import Portal
from crawler.run import pipes
from crawler.run.check import check_portal
from crawler.run.child_process import stop_with_parent
from crawler.run.extraction_pool import ExtractionPool
from crawler.run.frontier_loop import CrawlContext
from crawler.run.portal_crawl import crawl_portal
from crawler.run.threaded_connection import ThreadedConnection
from store.crawling.crawls import CrawlKind
from store.crawling.failures import FailureCode
from store.crawling.health import Diagnosis, HealthState
from store.postgres.connection import DatabaseDown, connect

_STOPPING_SECONDS = 3


def main() -> None:
    messages, output = pipes.parent()
    job: CrawlJob = next(messages)
    began, pool = time.monotonic(), ExtractionPool()
    if job.kind is not CrawlKind.POLL:
        pool.warm_up()

    def report(message: object) -> None:
        with suppress(BrokenPipeError):
            pipes.send(output, message)

    async def work(downloader: Downloader) -> None:
        def clock() -> datetime:
            return job.now.astimezone(UTC) + timedelta(seconds=time.monotonic() - began)

        try:
            await _crawl(CrawlContext(job, downloader, pool, clock, began + job.seconds, report))
            pool.close()
        except Exception as error:
            _print_error(error)
        # Scrapy would wait for the downloads that were abandoned. The parent goes by the outcomes, not by this code.
        sys.stderr.flush()
        os._exit(0)

    gc.freeze()
    run_spider(work, job.user_agent, job.language)


async def _crawl(context: CrawlContext) -> None:
    database = ThreadedConnection(connect(context.job.database_url)) if context.job.database_url else None

    async def crawl(portal: Portal) -> None:
        if database and not await database.lock(portal.name, context.job.lock_seconds, context.report):
            return context.report(PortalResult(portal.name, Diagnosis(HealthState.DEGRADED, FailureCode.BUSY)))
        try:
            storing = None if context.job.check else database
            context.report(
                await (crawl_portal(portal, context, storing) if storing else check_portal(portal, context, database))
            )
        finally:
            if database:
                await database.unlock(portal.name)

    tasks = [asyncio.create_task(crawl(portal)) for portal in context.job.portals]
    loop = asyncio.get_running_loop()

    def stop() -> None:
        for task in tasks:
            loop.call_soon_threadsafe(task.cancel)

    stop_with_parent(stop, _STOPPING_SECONDS)
    errors = [end for end in await asyncio.gather(*tasks, return_exceptions=True) if isinstance(end, Exception)]
    # One portal hears the server's reason for ending the connection; the others only find it closed.
    for error in sorted(errors, key=lambda error: bool(getattr(error, "sqlstate", None))):
        _print_error(error)


def _print_error(error: Exception) -> None:
    """The last line on standard error becomes the reason of every portal left without an outcome."""
    if isinstance(error, DatabaseDown):
        print("The database is not available:", str(error).partition("\n")[0], file=sys.stderr)
    else:
        traceback.print_exception(error)


if __name__ == "__main__":
    main()
