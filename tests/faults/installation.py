"""One Atgarsis in real processes, with a loopback portal to crawl."""

import csv
import io
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import httpx
import psutil
from typer.testing import CliRunner

from atgarsis.cli import app
from store.postgres.connection import DatabaseDown, column, connect
from store.postgres.migrate import migrate
from store.postgres.server import PrivateServer
from store.scoring import backlog
from tests.browser.analyst import free_port
from tests.crawler.loopback import LoopbackPortal
from tests.faults.news import COMPANIES
from tests.invented_news import track

TAMPERING = Path(__file__).parent / "tampering"
PATIENCE = 180


class Installation:
    """With no `database_url`, it has a private server. `faults` are those of tampering/sitecustomize.py."""

    def __init__(self, home, scratch, stack, database_url=None, portal=None):
        self.home, self.scratch = home, scratch
        self.portal = stack.enter_context(portal or LoopbackPortal())
        self.portal.write_definition(home)
        self.server = PrivateServer(home)
        self.url = database_url or self.server.url
        self.settings = {"HOME": home, "PORTALS": self.portal.name, "TONE_TOOLS": "lexicon", "PORT": free_port()}
        self.settings |= {"DATABASE_URL": database_url} if database_url else {}
        self.faults, self.variables = {}, {}
        self._log = scratch / "output.log"
        self._log.touch()
        stack.callback(self._end_leftovers)

    @property
    def environment(self):
        named = {f"ATGARSIS_{name}": value for name, value in self.settings.items()}
        named |= {f"FAULT_{name}": value for name, value in self.faults.items()}
        named |= {"PYTHONPATH": TAMPERING, "OMP_NUM_THREADS": 1, "FAULT_TEST": self.scratch} | self.variables
        return {name: str(value) for name, value in named.items()}

    def publish(self, items):
        for item in items:
            self.portal.publish(item.path, item.published, item.title, item.paragraphs)

    def track_companies(self):
        with connect(self.url) as conn:
            for name in COMPANIES:
                track(conn, name)

    def make_database(self):
        with self.server.running(), connect(self.url) as conn:
            migrate(conn)
            self.track_companies()

    def download(self):
        """The dashboard's table of companies, or None if it cannot give it."""
        address = f"http://127.0.0.1:{self.settings['PORT']}/download?table=companies&format=csv"
        with suppress(httpx.TransportError):
            answer = httpx.get(address, timeout=PATIENCE, trust_env=False)
            assert answer.status_code in (200, 503), answer.text
            return answer.text if answer.is_success else None

    def start(self, *arguments, **options):
        with self._log.open("ab") as log:
            command = [sys.executable, "-m", "atgarsis", *map(str, arguments)]
            return subprocess.Popen(command, env=os.environ | self.environment, stdout=log, stderr=log, **options)

    def run(self, *arguments):
        assert self.start(*arguments).wait() == 0, self.output

    def ask(self, *arguments):
        """A command in this process to save a start."""
        return CliRunner().invoke(app, list(arguments), env=self.environment, catch_exceptions=False)

    def stop(self, process):
        process.terminate()
        assert process.wait(PATIENCE) == 0, self.output

    @property
    def output(self):
        return self._log.read_text(errors="replace")

    def column(self, query, *params):
        with connect(self.url) as conn:
            return column(conn, query, params or None)

    def wait_until(self, condition):
        """Gives the condition's value. A database that is away counts as not yet."""
        deadline = time.monotonic() + PATIENCE
        while True:
            with suppress(DatabaseDown):
                if value := condition():
                    return value
            assert time.monotonic() < deadline, self.output
            time.sleep(0.15)

    def is_settled(self, articles):
        with connect(self.url) as conn:
            stored = column(conn, "SELECT count(*) FROM articles") == [articles]
            crawling = column(conn, "SELECT id FROM crawls WHERE finished_at IS NULL")
            return stored and not crawling and not backlog.backlog(conn, self.settings["TONE_TOOLS"])

    def settle(self, articles):
        self.wait_until(partial(self.is_settled, articles))

    def finished(self, job):
        return self.column("SELECT started_at FROM runs WHERE job = %s AND finished_at IS NOT NULL ORDER BY id", job)

    @contextmanager
    def caught_writing(self, table):
        """Gives a function that returns once a writer is held at that table, halfway through its transaction."""
        waiting = "SELECT pid FROM pg_locks WHERE relation = %s::regclass AND NOT granted"
        with connect(self.url) as conn:
            conn.execute(f"BEGIN; LOCK {table} IN SHARE MODE")
            yield lambda: self.wait_until(lambda: column(conn, waiting, [table]))
            conn.close()

    def exports(self):
        """Stories are numbered in the order of arrival, so each is named after its first address."""
        tables = {}
        for kind in ("articles", "sentences", "companies", "trend"):
            done = self.ask("export", kind)
            assert done.exit_code == 0, done.output
            tables[kind] = list(csv.DictReader(io.StringIO(done.stdout.replace(self.portal.home, "/"))))
        by_address = sorted(tables["articles"], key=lambda row: row["url"], reverse=True)
        stories = {row["story"]: row["url"] for row in by_address}
        for row in (row for table in tables.values() for row in table if "story" in row):
            row["story"] = stories[row["story"]]
        return {kind: sorted(table, key=lambda row: list(row.values())) for kind, table in tables.items()}

    def processes(self, *words):
        """Those started for this installation, orphans included, that have these words among their arguments."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("FAULT_TEST") == str(self.scratch) and set(words) <= set(process.cmdline()):
                    found.append(process)
        return [process for process in found if process.pid != os.getpid()]

    def _end_leftovers(self):
        # Twice, for whatever `up` started again in between.
        for process in (process for _ in range(2) for process in self.processes()):
            with suppress(psutil.Error):
                process.kill()
        self.wait_until(lambda: not self.processes())
        if self.server.process():
            with self.server.running():
                pass
