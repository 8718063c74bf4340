"""Loopback portals, a database and a clock that a test can move, wired to the real crawler."""

import threading
import time
from datetime import datetime, timedelta

from atgarsis.settings import Settings
from atgarsis.wiring.crawling import Crawling, select_portals
from atgarsis.worker.maintenance import prune
from store.crawling import crawls, gaps, health
from store.crawling.crawls import CrawlKind
from store.postgres.connection import Database, column, connect
from store.records import VILNIUS, day_of
from tests.crawler.loopback import LoopbackPortal


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class CrawlRig:
    def __init__(self, home, database_url, stack):
        self.home, self.database_url, self._stack = home, database_url, stack
        self.database = stack.enter_context(Database(database_url))
        self.conn = stack.enter_context(connect(database_url))
        self.now = datetime.now(VILNIUS).replace(hour=12, minute=0, second=0, microsecond=0)
        self.portals, self.settings, self.stop = {}, {}, threading.Event()

    def __getitem__(self, name):
        return self.portals[name]

    def server(self, name="elsewhere"):
        return self._stack.enter_context(LoopbackPortal(name))

    def portal(self, name="bandymas", articles=0, **definition):
        """With an article at /n0, /n1... for each day back from yesterday."""
        portal = self.portals[name] = self.server(name)
        for key in {"feeds", "sitemaps", "sections"} & definition.keys():
            definition[key] = [portal.url(path) for path in definition[key]]
        portal.write_definition(self.home, **definition)
        for number in range(articles):
            portal.publish(f"/n{number}", self.ago(number + 1))
        return portal

    def ago(self, days=0, hours=0):
        return self.now - timedelta(days=days, hours=hours)

    @property
    def crawling(self):
        return Crawling(self._settings(), self.database, lambda: self.now, self.stop)

    def _settings(self):
        return Settings(home=self.home, portals=",".join(self.portals), **self.settings)

    def crawl(self, since=None, kind=CrawlKind.FULL):
        return self.crawling.crawl(kind, select_portals(self._settings()), since)

    def prune(self):
        prune(self.conn, self._settings(), self.now)

    @property
    def environment(self):
        return {"DATABASE_URL": self.database_url, "PORTALS": ",".join(self.portals)}

    def stored(self, name="bandymas"):
        urls = column(self.conn, "SELECT url FROM articles WHERE portal = %s", [name])
        return sorted("/" + url.split("/", 3)[3] for url in urls)

    def health(self, name="bandymas"):
        return next(portal for portal in health.portal_health(self.conn, self.now) if portal.name == name)

    def diagnosis(self, name="bandymas"):
        return self.health(name).state, self.health(name).reason

    def run(self, name="bandymas"):
        return crawls.recent_runs(self.conn, name, 1)[0]

    def covered(self, name="bandymas"):
        """As numbers of days ago."""
        today = day_of(self.now)
        missed = gaps.gaps(self.conn, today - timedelta(days=9999), today)[name]
        days = (today - timedelta(days=number) for number in range(10_000))
        return [(today - day).days for day in days if not any(first <= day <= last for first, last in missed)]
