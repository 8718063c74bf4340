"""A portal's health, from its sources and its recent runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import median

from crawler.discovery.survey import Survey, is_live
from crawler.extraction import SkipReason
from crawler.portals.definition import Portal
from store.crawling.crawls import CrawlKind, CrawlRun
from store.crawling.failures import FailureCode, list_reasons
from store.crawling.frontier import TOO_OLD
from store.crawling.health import Diagnosis, HealthState
from store.crawling.sources import SourceKind
from store.errors import Message, Text
from store.records import day_of

# Leaving these out is the crawler's own choice, and says nothing about the portal.
_CHOSEN = {TOO_OLD, SkipReason.EXCLUDED, SkipReason.OTHER_LANGUAGE, FailureCode.ROBOTS_FORBIDS}
_FEWEST_PAGES = 5
_COLLAPSE = 0.25
_FEWEST_A_DAY = 10


@dataclass(frozen=True, slots=True)
class History:
    runs: Sequence[CrawlRun]
    """Newest first, this one included."""
    daily_yield: dict[date, int]
    has_articles: bool
    failing_pages: Sequence[str]
    today: date


def diagnose(portal: Portal, survey: Survey, history: History) -> Diagnosis:
    if diagnosis := source_failure(survey):
        return diagnosis
    if detail := _pages_collapsed(history) or _volume_collapsed(history):
        return Diagnosis(HealthState.FAILING, FailureCode.YIELD_COLLAPSED, detail)
    if diagnosis := source_warning(portal, survey):
        return diagnosis
    latest = next((run for run in history.runs if run.stored), None)
    if latest and latest.fallback > latest.stored / 2:
        return Diagnosis(
            HealthState.DEGRADED,
            FailureCode.RULES_STALE,
            Message("{part} of the last {whole} articles", part=latest.fallback, whole=latest.stored),
        )
    if history.runs[0].errors and history.failing_pages:
        return Diagnosis(HealthState.DEGRADED, FailureCode.PAGES_FAILING, list_reasons(Counter(history.failing_pages)))
    return Diagnosis(HealthState.OK)


def source_failure(survey: Survey) -> Diagnosis | None:
    """The failure of a portal that has no source left."""
    lists_articles = any(source.entries and not source.failure for source in survey.sources.values())
    if not survey.complete or lists_articles or survey.unread or survey.out_of_window:
        return None
    faults = {source.failure: source.url for source in reversed(survey.sources.values())}
    for code in (
        FailureCode.BLOCKED,
        FailureCode.ROBOTS_FORBIDS,
        FailureCode.TIMEOUT,
        FailureCode.SERVER_ERROR,
        FailureCode.UNREACHABLE,
    ):
        if code in faults:
            return Diagnosis(HealthState.FAILING, code, faults[code].removesuffix("#links"))
    detail = ", ".join(f"{source.url}: {source.failure}" for source in survey.faulty[:3])
    return Diagnosis(HealthState.FAILING, FailureCode.NO_SOURCES, detail)


def source_warning(portal: Portal, survey: Survey) -> Diagnosis | None:
    """The warning for a portal that is crawled in spite of a source that fails or is frozen."""
    if faulty := survey.faulty:
        return Diagnosis(HealthState.DEGRADED, FailureCode.SOURCE_FAILING, f"{faulty[0].url}: {faulty[0].failure}")
    frozen = survey.frozen([*portal.feeds, *portal.sitemaps])
    if survey.complete and not survey.unread and not any(map(is_live, survey.sources.values())):
        frozen = [source for source in survey.sources.values() if source.newest] or survey.working(*SourceKind)
    if not frozen:
        return None
    url, newest = frozen[0].url.removesuffix("#links"), frozen[0].newest
    since = Message("{url}, since {day}", url=url, day=day_of(newest)) if newest else url
    return Diagnosis(HealthState.DEGRADED, FailureCode.FROZEN, since)


def _losses(run: CrawlRun) -> Counter[str]:
    return Counter({reason: count for reason, count in run.skipped.items() if reason not in _CHOSEN})


def _pages_collapsed(history: History) -> Text:
    """The latest pages are set against the earlier ones, since some portals always list many that are not articles."""
    if not history.has_articles:
        lost = sum((run.skipped for run in history.runs), Counter(history.failing_pages))
        return "" if not lost or TOO_OLD in lost else Message("no article yet: {reasons}", reasons=list_reasons(lost))
    # A nightly crawl or a backfill may rightly find only the odd pages that the polls did not want.
    runs = [run for run in history.runs if run.kind in (CrawlKind.POLL, CrawlKind.FULL)]
    stored, lost = 0, Counter[str]()
    while runs and stored + lost.total() < _FEWEST_PAGES:
        run = runs.pop(0)
        stored, lost = stored + run.stored, lost + _losses(run)
        if failed := min(run.errors, run.found - run.stored - run.skipped.total(), len(history.failing_pages)):
            lost += Counter(failed=failed)
    pages = stored + lost.total()
    best = max((run.stored / (run.stored + _losses(run).total()) for run in runs if run.stored), default=0)
    if pages >= _FEWEST_PAGES and (not stored or stored / pages < _COLLAPSE * best):
        return Message(
            "{stored} of the last {pages} pages gave an article: {reasons}",
            stored=stored,
            pages=pages,
            reasons=list_reasons(lost),
        )
    return ""


def _volume_collapsed(history: History) -> Text:
    """Three days, so that a weekend alone is not enough."""
    recent = [history.today - timedelta(days=days) for days in range(4)]
    earlier = [count for day, count in history.daily_yield.items() if day < recent[-1]]
    if len(earlier) < 3 or any(day not in history.daily_yield for day in recent[1:]):
        return ""
    usual, lately = median(earlier), sum(history.daily_yield.get(day, 0) for day in recent)
    if usual >= _FEWEST_A_DAY and lately < usual * _COLLAPSE:
        return Message("{lately} articles in three days, where {usual:.0f} a day is usual", lately=lately, usual=usual)
    return ""
