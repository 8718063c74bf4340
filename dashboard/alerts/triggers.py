"""When an alert is raised. What was already told is in the database, so a restart repeats nothing."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, time, timedelta

from dashboard.alerts.composer import Composer
from dashboard.alerts.message import AlertMessage
from scoring.companies.editing import choose_companies
from scoring.figures.brief import FOUND_LATE, Brief, brief
from scoring.figures.scope import DAY, Scope
from scoring.figures.spikes import spikes
from store.crawling.failures import FailureCode
from store.crawling.health import HealthState, PortalHealth, portal_health
from store.postgres.connection import Connection, snapshot
from store.records import VILNIUS, day_of
from store.scoring import tasks
from store.scoring.counts import Flag
from store.worker import alerts

CATCHING_UP = timedelta(minutes=30)
"""How long a worker gets to crawl and score before an alert says what is missing."""
COMMITTING = timedelta(minutes=1)
"""An article is stamped before it can be seen, so a brief stops this far short of now."""
LONGEST_BRIEF = timedelta(days=7)
SPIKE_IS_OVER = timedelta(days=3)
"""After the last day with a spike. Any sooner, and the two spikes' days would touch."""
PORTAL_HAS_RECOVERED = timedelta(hours=6)


@dataclass(frozen=True, slots=True)
class Triggers:
    composer: Composer
    channels: Sequence[str]
    tool: str
    group: str | None
    """Of the companies that alerts are about; None for all."""
    brief_at: time
    started: datetime
    """When this worker did."""

    def for_brief(self, conn: Connection, now: datetime) -> None:
        """Once a day. With nothing to tell, nothing is sent."""
        seen, today = alerts.last_seen(conn), day_of(now)
        due = datetime.combine(today, self.brief_at, VILNIUS)
        if now < due or ("brief" in seen and day_of(seen["brief"]) >= today):
            return
        scope, since = Scope(today, self.tool), max(seen.get("news", now - DAY), now - LONGEST_BRIEF)
        with snapshot(conn):
            found = brief(conn, scope, choose_companies(conn, group=self.group), since, now - COMMITTING)
            unmatched = tasks.count(conn, tasks.UNMATCHED, days=(day_of(since - FOUND_LATE), today))
            if (unmatched or _more_is_coming(found)) and now < max(due, self.started) + CATCHING_UP:
                return
            has_news = found.news or found.spikes or (found.quiet and found.not_crawled)
            alert = self.composer.brief(conn, found, unmatched) if has_news else None
        with conn.transaction():
            alerts.mark_seen(conn, ["brief"], now)
            # Unread articles would fall between two briefs, so the next starts where this one did.
            alerts.mark_seen(conn, ["news"], since if unmatched else found.until)
            if alert:
                self._add(conn, f"brief {today}", alert, now)

    def for_spikes(self, conn: Connection, now: datetime) -> None:
        """A spike is of articles published today and yesterday, so a backfill makes none."""
        seen = alerts.last_seen(conn)
        with snapshot(conn):
            scope = Scope(day_of(now), self.tool).for_news(conn)
            found = spikes(conn, scope, choose_companies(conn, group=self.group))
            subjects = {f"spike {company.id}": company for company in found}
            new_alerts = {
                subject: self.composer.spike(conn, scope, company, found[company])
                for subject, company in subjects.items()
                if subject not in seen or scope.as_of - day_of(seen[subject]) >= SPIKE_IS_OVER
            }
        with conn.transaction():
            alerts.mark_seen(conn, subjects, now)
            for subject, alert in new_alerts.items():
                self._add(conn, f"{subject} {scope.as_of}", alert, now)

    def for_portals(self, conn: Connection, now: datetime) -> None:
        """Those that begin to fail together, as when the network is down, share one alert."""
        seen, settled = alerts.last_seen(conn), now >= self.started + CATCHING_UP
        failing = {
            f"portal {portal.name}": portal
            for portal in portal_health(conn, now)
            if portal.enabled
            and portal.state is HealthState.FAILING
            and (settled or portal.reason != FailureCode.NOT_CRAWLED)
        }
        new = [portal for subject, portal in failing.items() if _fails_again(portal, seen.get(subject), now)]
        with conn.transaction():
            alerts.mark_seen(conn, failing, now)
            if new:
                self._add(conn, f"portal {new[0].name} {now.isoformat()}", self.composer.failing(new), now)

    def _add(self, conn: Connection, key: str, alert: AlertMessage, now: datetime) -> None:
        alerts.add(conn, key, asdict(alert), self.channels, now)


def _more_is_coming(found: Brief) -> bool:
    unscored = any(item.entry.flags & Flag.PENDING for news in found.news for item in news.items)
    return unscored or any(
        portal.state is not HealthState.FAILING or portal.reason is FailureCode.NOT_CRAWLED
        for portal in found.not_crawled
    )


def _fails_again(portal: PortalHealth, last_failing: datetime | None, now: datetime) -> bool:
    """One that fails on and off is told of once."""
    if last_failing is None:
        return True
    worked_since = portal.last_success is not None and portal.last_success > last_failing
    return worked_since and now - last_failing > PORTAL_HAS_RECOVERED
