"""A night's news through a real worker and the default model, then its memory over many more runs.

Usage: python -m benchmarks.night [RUNS]. The 500 articles on tracked companies are real texts, since invented
ones repeat their sentences, which are scored once.
"""

import json
import subprocess
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

import psutil

from atgarsis.wiring.database import now
from benchmarks import archive
from benchmarks.processes import environment
from scoring.companies.editing import save_company
from store.postgres.connection import connect, scalar
from store.postgres.migrate import migrate
from store.postgres.server import PrivateServer
from store.worker import requests
from tests.conftest import SHARED_DATA
from tests.crawler.loopback import LoopbackPortal

ARTICLES, TRACKED = 3000, 500
UNDONE = """SELECT (SELECT count(*) FROM requests WHERE finished_at IS NULL) + (SELECT count(*) FROM tasks)
                 + (NOT EXISTS (SELECT FROM runs WHERE job = 'nightly' AND finished_at IS NOT NULL))::int"""


def publish(portal, number, title, text):
    portal.publish(f"/verslas/naujiena-{1_000_001 + number}", now() - timedelta(hours=8), title, text.splitlines())


def publish_tracked(portal, number, real):
    publish(portal, number, f"„{archive.COMPANIES[number % 500].name}“: {real['title']}", real["text"])


def largest_until_done(conn, worker):
    peak = 0
    while scalar(conn, UNDONE):
        peak = max(peak, worker.memory_info().rss)
        time.sleep(0.3)
    return max(peak, worker.memory_info().rss) / 2**20


def main(runs):
    lines = (SHARED_DATA / "text" / "delfi-2017.jsonl").read_text().splitlines()
    real = [each for each in map(json.loads, lines) if each["title"] and len(each["text"]) > 300]
    with (
        tempfile.TemporaryDirectory() as folder,
        PrivateServer(home := Path(folder)).running() as url,
        connect(url) as conn,
        LoopbackPortal() as portal,
    ):
        migrate(conn)
        for company in archive.COMPANIES:
            save_company(conn, company)
        for number in range(TRACKED):
            publish_tracked(portal, number, real[number])
        for number, each in enumerate(archive.invent(ARTICLES - TRACKED, now(), tracked_share=0), TRACKED + runs):
            publish(portal, number, each.title, each.text)
        portal.write_definition(home)
        started = time.perf_counter()
        command = [sys.executable, "-m", "atgarsis", "worker"]
        worker = psutil.Popen(command, env=environment(home, PORTALS=portal.name), stderr=subprocess.DEVNULL)
        try:
            peak = largest_until_done(conn, worker)
            stored, passages = (scalar(conn, f"SELECT count(*) FROM {table}") for table in ("articles", "labels"))
            print("| worker | seconds | peak memory, MB |\n|---|---|---|")
            print(f"| {stored:,} articles, {passages:,} passages | {time.perf_counter() - started:.0f} | {peak:.0f} |")
            for run in range(1, runs + 1):
                publish_tracked(portal, TRACKED + run - 1, real[(TRACKED + run) % len(real)])
                requests.ask(conn, requests.RequestKind.CRAWL, "", "benchmark", now())
                started, peak = time.perf_counter(), largest_until_done(conn, worker)
                if run in (1, runs // 2, runs):
                    print(f"| run {run}, one more article | {time.perf_counter() - started:.0f} | {peak:.0f} |")
        finally:
            worker.terminate()
            worker.wait()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
