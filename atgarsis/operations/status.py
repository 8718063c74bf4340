"""`atgarsis status`: whether the figures are up to date, and if not, why and what to do."""

import shutil
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import IntEnum

from atgarsis.operations import backups
from atgarsis.settings import Settings
from atgarsis.wiring.crawling import PortalSelection, select_portals
from atgarsis.wiring.database import open_database
from store.crawling import health
from store.crawling.health import HealthState
from store.errors import UserError
from store.postgres import maintenance
from store.postgres.connection import Connection
from store.records import VILNIUS
from store.scoring import backlog, tasks, tool_versions
from store.worker import alerts, runs
from store.worker.runs import Job

GIGABYTE = 10**9
LOW_DISK, FULL_DISK = 5 * GIGABYTE, GIGABYTE
BACKUP_OVERDUE = ALERTS_REMEMBERED = timedelta(days=2)
MOST_LISTED = 5
START = "Start `atgarsis up` or `atgarsis worker`."
SCORE = f"{START} Or run `atgarsis score`."
RETRY = "Once the cause is gone (too little memory, say), run `atgarsis retry`."


class Level(IntEnum):
    OK = 0
    WARNING = 1
    FAILING = 2


@dataclass(frozen=True, slots=True)
class CheckResult:
    level: Level
    summary: str
    advice: str = ""


@dataclass(frozen=True, slots=True)
class CheckContext:
    conn: Connection
    settings: Settings
    now: datetime
    workers: list[runs.Heartbeat]
    portals: dict[str, health.PortalHealth | None]
    """Those that are crawled; None for one that the database has not heard of."""

    def is_stale(self, moment: datetime | None) -> bool:
        """Two polls and the time of a slow crawl have passed."""
        return not moment or self.now - moment > timedelta(minutes=2 * self.settings.poll_minutes + 60)

    @property
    def last_crawl(self) -> datetime | None:
        return max((each.last_success for each in self.portals.values() if each and each.last_success), default=None)


def run_checks(settings: Settings, now: datetime, only: Collection[str]) -> list[tuple[str, CheckResult]]:
    """Each check's results, under its name. A database that is out of reach is always reported."""
    chosen = select_portals(settings)
    try:
        with open_database(settings) as database, database.connection() as conn:
            workers = runs.live_workers(conn, now)
            ctx = CheckContext(conn, settings, now.astimezone(UTC), workers, _crawled(conn, chosen, now, bool(workers)))
            found = [(name, result) for name, check in CHECKS.items() if name in only for result in check(ctx)]
    except (UserError, OSError) as error:
        found = [("database", CheckResult(Level.FAILING, str(error)))]
    return found + ([("disk", _disk(settings))] if "disk" in only and settings.home.is_dir() else [])


def _crawled(
    conn: Connection, chosen: PortalSelection, now: datetime, has_worker: bool
) -> dict[str, health.PortalHealth | None]:
    """A running worker's choice of portals holds: whoever asks may not have its settings."""
    known = {portal.name: portal for portal in health.portal_health(conn, now)}
    if has_worker and known:
        return {name: portal for name, portal in known.items() if portal.enabled}
    return {name: known.get(name) for name in chosen.names}


def _database(ctx: CheckContext) -> Iterator[CheckResult]:
    held, major = maintenance.contents(ctx.conn), ctx.conn.info.server_version // 10_000
    place = "at ATGARSIS_DATABASE_URL" if ctx.settings.database_url else f"in {ctx.settings.home}"
    yield CheckResult(Level.OK, f"{held}, {held.size / GIGABYTE:.2f} GB; PostgreSQL {major} {place}.")


def _worker(ctx: CheckContext) -> Iterator[CheckResult]:
    """Someone who runs `crawl` and `score` by hand needs none; the other checks say when that is overdue."""
    seen = runs.last_heartbeat(ctx.conn)
    if ctx.workers:
        yield CheckResult(Level.OK, f"Running: {', '.join(worker.name for worker in ctx.workers)}.")
    elif seen and not (ctx.last_crawl and ctx.last_crawl > seen):
        yield CheckResult(Level.FAILING, f"The worker died or hangs: last seen {_iso(seen)}.", f"{START} See its log.")
    else:
        yield CheckResult(Level.WARNING, "No worker is running, so nothing is crawled or scored by itself.", START)


def _crawl(ctx: CheckContext) -> Iterator[CheckResult]:
    last = ctx.last_crawl
    advice = "See the portals, and the worker's log." if ctx.workers else f"{START} Or run `atgarsis crawl`."
    latest_runs = [each.last_run for each in ctx.portals.values() if each and each.last_run]
    if not ctx.portals:
        yield CheckResult(Level.OK, "No portal is crawled (ATGARSIS_PORTALS is empty).")
    elif last:
        stale = ctx.is_stale(last)
        summary = f"{'Stale: the' if stale else 'The'} last successful crawl ended {_iso(last)}."
        yield CheckResult(Level.FAILING, summary, advice) if stale else CheckResult(Level.OK, summary)
    elif ctx.workers and not any(run.finished_at or ctx.is_stale(run.started_at) for run in latest_runs):
        yield CheckResult(Level.WARNING, "The first crawl is under way.")
    else:
        yield CheckResult(Level.FAILING, "Stale: no crawl has succeeded yet.", advice)


def _portals(ctx: CheckContext) -> Iterator[CheckResult]:
    well, new = [], []
    for name, portal in ctx.portals.items():
        if not portal or portal.state is HealthState.NEW:
            new.append(name)
        elif portal.reason and portal.state is not HealthState.OK:
            level = Level.FAILING if portal.state is HealthState.FAILING else Level.WARNING
            advice = f"Run `atgarsis portals check {name}`, or leave it out of ATGARSIS_PORTALS."
            yield CheckResult(level, f"{name}: {portal.reason.explain(portal.detail)}", advice)
        else:
            well.append(name)
    if new:
        yield CheckResult(Level.WARNING, f"Not crawled yet: {', '.join(new)}.")
    if well:
        yield CheckResult(Level.OK, f"Working: {', '.join(well)}.")


def _scoring(ctx: CheckContext) -> Iterator[CheckResult]:
    queues = [*tasks.UNMATCHED, *(each.queue for each in tool_versions.every(ctx.conn) if each.shown and each.in_use)]
    queue = backlog.backlog(ctx.conn, ctx.settings.tone_tool_names[0])
    amounts = {"articles to match": queue.unmatched, "articles to score": queue.unscored}
    amounts["companies to look up"] = queue.unsearched
    listed = (f"{what}: {n:,}{'+' if n >= backlog.MOST_COUNTED else ''}" for what, n in amounts.items() if n)
    rescorings = [found for tool in ctx.settings.tone_tool_names if (found := tool_versions.rescoring(ctx.conn, tool))]
    idle = "" if rescorings else "Nothing is waiting."
    waiting = f"Waiting. {'; '.join(listed).capitalize()}." if queue else idle
    if errors := sorted({str(worker.error) for worker in ctx.workers if worker.error}):
        advice = "The articles stay pending, and the worker keeps trying. Its log has more."
        yield CheckResult(Level.FAILING, f"{' '.join(errors)} {waiting}".strip(), advice)
    elif queue and not ctx.workers:
        since = tasks.waiting_since(ctx.conn, queues)
        level = Level.FAILING if since and ctx.is_stale(since) else Level.WARNING
        yield CheckResult(level, f"{waiting} No figure counts them yet.", SCORE)
    elif waiting:
        yield CheckResult(Level.OK, waiting)
    yield from (_rescoring(ctx, each) for each in rescorings)
    if aside := tasks.failures(ctx.conn, queues):
        yield CheckResult(
            Level.WARNING, f"Articles set aside: {len(aside):,}. {_named(aside)}", f"Figures may lack them. {RETRY}"
        )


def _rescoring(ctx: CheckContext, found: tool_versions.Rescoring) -> CheckResult:
    subject = f"A new version of {found.new.tool}"
    if found.failing:
        share = f"{found.set_aside:,} of {found.new.to_rescore:,}"
        summary = f"{subject} has set aside too many articles to take over: {share}."
        named = _named(tasks.failures(ctx.conn, [found.new.queue]))
        return CheckResult(Level.FAILING, f"{summary} {named}", f"Figures keep to the old version. {RETRY}")
    summary = f"{subject} is scoring the archive again; articles left before figures switch to it: {found.pending:,}."
    return CheckResult(Level.OK, summary) if ctx.workers else CheckResult(Level.WARNING, summary, SCORE)


def _named(aside: list[tasks.Failure]) -> str:
    return "; ".join(
        f"{each.url} ({each.step}: {each.error or 'it crashed the process'})" for each in aside[:MOST_LISTED]
    )


def _nightly(ctx: CheckContext) -> Iterator[CheckResult]:
    night = runs.last_finished(ctx.conn, Job.NIGHTLY)
    for job in runs.MAINTENANCE_JOBS:
        run = runs.last_finished(ctx.conn, job)
        # One that was switched off since has not run after the last nightly crawl.
        if run and run.error and night and night.started_at - run.started_at < timedelta(days=1):
            summary = f"The nightly {job} failed at {_iso(run.started_at)}. {run.error}"
            yield CheckResult(Level.FAILING, summary, "Put that right; the worker tries again every hour.")
    if backups.are_nightly(ctx.settings):
        files = backups.nightly_files(ctx.settings)
        if files and ctx.now.timestamp() - files[-1].stat().st_mtime > BACKUP_OVERDUE.total_seconds():
            yield CheckResult(Level.WARNING, f"The newest backup is old: {files[-1]}", "Run `atgarsis backup FILE`.")
        else:
            yield CheckResult(Level.OK, f"The newest backup is {files[-1]}" if files else "No nightly backup yet.")


def _alerts(ctx: CheckContext) -> Iterator[CheckResult]:
    tried = [each for each in alerts.latest(ctx.conn, 200) if each.tries]
    for channel, last in {each.channel: each for each in reversed(tried)}.items():
        if last.state == alerts.DeliveryState.SENT:
            yield CheckResult(Level.OK, f"The last alert to {channel} was sent.")
        elif ctx.now - last.raised_at < ALERTS_REMEMBERED:
            summary = f"An alert to {channel} is {last.state}: {last.error}"
            yield CheckResult(Level.FAILING, summary, "Check its settings with `atgarsis alerts test`.")


def _disk(settings: Settings) -> CheckResult:
    free = shutil.disk_usage(settings.home).free
    summary = f"{free / GIGABYTE:,.1f} GB free for the data folder."
    if free >= LOW_DISK:
        return CheckResult(Level.OK, summary)
    advice = "Free some space, or lower ATGARSIS_BACKUPS_KEPT and ATGARSIS_RAW_PAGE_GIGABYTES."
    return CheckResult(Level.FAILING if free < FULL_DISK else Level.WARNING, summary, advice)


def _iso(moment: datetime) -> str:
    return moment.astimezone(VILNIUS).isoformat(timespec="seconds")


CHECKS: dict[str, Callable[[CheckContext], Iterator[CheckResult]]] = {
    "database": _database,
    "worker": _worker,
    "crawl": _crawl,
    "portals": _portals,
    "scoring": _scoring,
    "nightly": _nightly,
    "alerts": _alerts,
}
NAMES = (*CHECKS, "disk")
