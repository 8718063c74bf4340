"""Crawls as the worker and the commands ask for them."""

import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from importlib.metadata import version

from atgarsis.settings import Settings
from atgarsis.wiring.database import database_address
from crawler.job import CrawlJob, CrawlProgress, PortalResult
from crawler.portals.addresses import is_on_portal
from crawler.portals.definition import Portal, load_portals, portal_for
from crawler.run.launch import launch
from store.crawling import crawls, health, portals
from store.crawling.crawls import CrawlKind
from store.crawling.failures import FailureCode
from store.crawling.health import Diagnosis, HealthState
from store.crawling.raw_pages import Retention
from store.errors import Message, Text, UserError
from store.news import articles
from store.postgres import locks
from store.postgres.connection import Database, DatabaseDown, connect
from store.records import VILNIUS, Clock, day_of

# The worker runs these one after another, so each is short: fresh news never waits for long.
SLICE_SECONDS = {CrawlKind.POLL: 120, CrawlKind.NIGHTLY: 180, CrawlKind.BACKFILL: 120, CrawlKind.ARTICLE: 90}
_LOCK_SECONDS = {CrawlKind.FULL: 600, CrawlKind.ARTICLE: 30}
_CHECK_SECONDS, _CHECK_LOCK_SECONDS = 540, 240
EARLIEST = date(1990, 1, 1)
_TWO_YEARS = 731
_NOT_AN_ARTICLE = {
    "excluded": Message("The page is in a section that is left out."),
    "listing": Message("The page is a list of articles, not an article."),
    "other_language": Message("The page is in another language."),
    "soft_404": Message("The portal says that the page does not exist."),
    "consent_wall": Message("The portal shows a consent notice in place of the article."),
    "no_text": Message("The page has no article text."),
    "no_date": Message("The page has no publication date that can be trusted."),
}


@dataclass(frozen=True, slots=True)
class PortalSelection:
    portals: tuple[Portal, ...]
    broken: tuple[PortalResult, ...]
    """Those whose file cannot be read: they fail, and the others go on."""

    @property
    def names(self) -> list[str]:
        return [*(portal.name for portal in self.portals), *(outcome.portal for outcome in self.broken)]

    def only(self, names: Collection[str]) -> "PortalSelection":
        return PortalSelection(
            tuple(portal for portal in self.portals if portal.name in names),
            tuple(outcome for outcome in self.broken if outcome.portal in names),
        )


@dataclass(frozen=True, slots=True)
class CrawlReport:
    outcomes: tuple[PortalResult, ...] = ()
    more: bool = False
    """Some backfill is left."""

    @property
    def failures(self) -> dict[str, Text]:
        failing = (each for each in self.outcomes if each.diagnosis.state is HealthState.FAILING)
        return {
            each.portal: each.diagnosis.words
            for each in failing
            if each.diagnosis.reason is not FailureCode.INTERRUPTED
        }

    @property
    def busy(self) -> list[str]:
        return [each.portal for each in self.outcomes if each.diagnosis.reason is FailureCode.BUSY]

    @property
    def stored(self) -> int:
        return sum(each.run.stored for each in self.outcomes if each.run)


def known_portals(settings: Settings) -> PortalSelection:
    catalogue = load_portals(settings.home / "portals")
    broken = (
        PortalResult(name, Diagnosis(HealthState.FAILING, FailureCode.BAD_DEFINITION, mistake))
        for name, mistake in catalogue.broken.items()
    )
    return PortalSelection(tuple(catalogue.portals.values()), tuple(broken))


def select_portals(settings: Settings, names: Sequence[str] | None = None) -> PortalSelection:
    """The named portals, enabled or not; with no names, the enabled ones."""
    every = known_portals(settings)
    known = sorted(every.names)
    place = "" if names else Message(" in ATGARSIS_PORTALS")
    if not names:
        names = known if settings.portals is None else list(filter(None, map(str.strip, settings.portals.split(","))))
    if unknown := [name for name in names if name not in known]:
        raise UserError(
            "Unknown portal{place}: {unknown}. The portals are {known}; add your own as {file}.",
            place=place,
            unknown=unknown,
            known=known,
            file=settings.home / "portals" / "NAME.toml",
        )
    return every.only(names)


def _plan(settings: Settings, kind: CrawlKind, chosen: Sequence[Portal], now: datetime, since: date | None) -> CrawlJob:
    days = _TWO_YEARS if settings.backfill_days is None else settings.backfill_days
    contact = f"; +{settings.contact}" if settings.contact else ""
    start = datetime.combine(since or day_of(now) - timedelta(days=days), time(), VILNIUS)
    return CrawlJob(
        kind,
        tuple(chosen),
        now,
        since=start,
        floor=start if since else None,
        language=settings.language,
        user_agent=f"Atgarsis/{version('atgarsis')} (news monitoring crawler{contact})",
        poll_seconds=settings.poll_minutes * 60,
        retention=Retention(settings.raw_page_days, settings.raw_page_gigabytes),
        seconds=SLICE_SECONDS.get(kind, float("inf")),
        lock_seconds=_LOCK_SECONDS.get(kind, 0),
    )


def check_portals(
    settings: Settings, selection: PortalSelection, now: datetime, on_progress: Callable[[CrawlProgress], None]
) -> CrawlReport:
    """Starts no database, but where one is running, takes turns with the crawls that use it."""
    job = _plan(settings, CrawlKind.FULL, selection.portals, now, EARLIEST)
    job = replace(job, check=True, seconds=_CHECK_SECONDS, lock_seconds=_CHECK_LOCK_SECONDS)
    with suppress(DatabaseDown), connect(url := database_address(settings)) as conn:
        if portals.has_been_crawled(conn):
            job = replace(job, database_url=url)
    return CrawlReport((*launch(job, threading.Event(), on_progress), *selection.broken))


class Crawling:
    """Definitions are read anew for each crawl, so an edited file needs no restart."""

    def __init__(self, settings: Settings, database: Database, clock: Clock, stop: threading.Event | None = None):
        self._settings, self._database, self._clock = settings, database, clock
        self._stop = stop or threading.Event()

    def store_portals(self) -> None:
        known, enabled = known_portals(self._settings), select_portals(self._settings)
        homes = dict.fromkeys(known.names, "") | {portal.name: portal.home for portal in known.portals}
        with self._database.connection() as conn:
            portals.replace_all(conn, homes, enabled.names)

    def backfill(self) -> CrawlReport:
        needing = self._needing_backfill(select_portals(self._settings).portals)
        return self.crawl(CrawlKind.BACKFILL, PortalSelection(needing, ())) if needing else CrawlReport()

    def crawl(
        self,
        kind: CrawlKind,
        selection: PortalSelection,
        since: date | None = None,
        on_progress: Callable[[CrawlProgress], None] | None = None,
    ) -> CrawlReport:
        self.store_portals()
        job = self._plan(kind, selection.portals, since)
        report = CrawlReport((*launch(job, self._stop, on_progress), *selection.broken))
        for outcome in report.outcomes:
            if outcome.portal in report.failures and not outcome.run:
                self._record_failure(outcome, job)
        free = [portal for portal in selection.portals if portal.name not in report.busy]
        return replace(report, more=bool(self._needing_backfill(free)))

    def add_article(self, url: str, public_only: bool = True) -> Message:
        """Says what happened, or raises UserError with why the article was not added."""
        url, known = url.strip(), load_portals(self._settings.home / "portals").portals
        portal = portal_for(url, known)
        if known.get(portal.name) is not portal or not is_on_portal(url, portal):
            raise UserError(
                "{site} is not one of the known portals. Import the article from a file instead.", site=portal.site
            )
        with self._database.connection() as conn:
            if articles.by_keys(conn, [portal.key(url)]):
                return Message("The article is already stored.")
        job = replace(self._plan(CrawlKind.ARTICLE, [portal]), url=url, public_only=public_only)
        (outcome,) = launch(job, self._stop)
        if outcome.diagnosis.reason or not outcome.run:
            raise UserError("The article was not added. {reason}", reason=outcome.diagnosis.words)
        if reason := str(outcome.run.detail):
            raise UserError(
                "The article was not added. {reason}", reason=_NOT_AN_ARTICLE.get(reason) or FailureCode(reason).words
            )
        if outcome.run.stored:
            return Message("The article was added from {portal}.", portal=portal.name)
        return Message("The article is already stored.")

    def _plan(self, kind: CrawlKind, chosen: Sequence[Portal], since: date | None = None) -> CrawlJob:
        return replace(_plan(self._settings, kind, chosen, self._clock(), since), database_url=self._database.url)

    def _needing_backfill(self, chosen: Sequence[Portal]) -> tuple[Portal, ...]:
        with self._database.connection() as conn:
            names = health.needing_backfill(conn, [portal.name for portal in chosen])
        return tuple(portal for portal in chosen if portal.name in names)

    def _record_failure(self, outcome: PortalResult, job: CrawlJob) -> None:
        """For a portal whose crawl could not record it itself."""
        name, diagnosis, now = outcome.portal, outcome.diagnosis, self._clock()
        with self._database.connection() as conn, locks.lock_if_free(conn, portals.lock_name(name)) as free:
            if free:
                left_open = [run for run in crawls.recent_runs(conn, name, 1) if not run.finished_at]
                run = left_open[0] if left_open else crawls.begin(conn, name, job.kind, job.now)
                crawls.save(conn, replace(run, finished_at=now, failure=diagnosis.reason, detail=diagnosis.detail))
                health.save_diagnosis(conn, name, diagnosis, now)
