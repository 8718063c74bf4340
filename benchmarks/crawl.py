"""Pages a second of `atgarsis crawl` beside a plain Scrapy spider, and its memory on a million sitemap URLs.

python -m benchmarks.crawl [--pages N] [--urls N]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import psutil
from psycopg.conninfo import make_conninfo

from store.postgres.connection import connect, scalar
from store.postgres.migrate import migrate
from store.postgres.server import PrivateServer
from tests.conftest import SHARED_DATA
from tests.crawler.loopback import LoopbackPortal, Reply, article_page, sitemap

PLAIN_SPIDER = """
import os, sys, psycopg, scrapy, trafilatura
from scrapy.crawler import AsyncCrawlerProcess

conn = psycopg.connect(os.environ["ATGARSIS_DATABASE_URL"], autocommit=True)
conn.execute("CREATE TABLE plain (url text PRIMARY KEY, title text, published text, text text)")

class Plain(scrapy.spiders.SitemapSpider):
    name, sitemap_urls = "plain", [sys.argv[1]]

    def parse(self, response):
        if page := trafilatura.bare_extraction(response.text, with_metadata=True, include_comments=False):
            conn.execute("INSERT INTO plain VALUES (%s, %s, %s, %s)", [response.url, page.title, page.date, page.text])

process = AsyncCrawlerProcess({"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False})
process.crawl(Plain)
process.start()
"""
CRAWL = [sys.executable, "-m", "atgarsis", "crawl", "--since", "2010-01-01"]
SITEMAP_URLS = 50_000


def measure(command, environment, until=lambda: False):
    """Seconds, CPU seconds and peak megabytes of the command and its children together."""
    began, cpu, peak = time.perf_counter(), {}, 0
    with psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
                peak = max(peak, sum(each.memory_info().rss for each in family))
            if until():
                process.kill()
            time.sleep(0.1)
    return time.perf_counter() - began, sum(cpu.values()), peak / 1e6


def speed(portal, conn, environment, count):
    pages = map(json.loads, (SHARED_DATA / "pages" / "expected.jsonl").read_text().splitlines())
    bodies = [(SHARED_DATA / "pages" / page["file"]).read_bytes() for page in pages if page["kind"] == "article"]
    del portal.pages["/rss"]
    for number in range(count):
        reply = Reply(bodies[number % len(bodies)], content_type="text/html")
        portal.publish(f"/n{number}", datetime.now(UTC) - timedelta(days=10), page=reply)
    plain = [sys.executable, "-c", PLAIN_SPIDER, portal.url("/sitemap.xml")]
    print(f"| {count:,} saved pages | stored | seconds | pages a second | CPU seconds | MB |\n" + "|---" * 6 + "|")
    for name, command, table in (
        ("plain Scrapy and trafilatura", plain, "plain"),
        ("atgarsis crawl", CRAWL, "articles"),
    ):
        seconds, cpu, megabytes = measure(command, environment)
        stored = scalar(conn, f"SELECT count(*) FROM {table}")
        print(f"| {name} | {stored:,} | {seconds:.1f} | {count / seconds:.0f} | {cpu:.1f} | {megabytes:.0f} |")


def memory(portal, conn, environment, count):
    """Until every address is in the frontier and the first articles have been fetched."""

    def part(first):
        numbers, start = range(first, min(first + SITEMAP_URLS, count)), datetime.now(UTC) - timedelta(days=10)
        return sitemap(
            (portal.url(f"/verslas/ilga-antraste-{n + 10**7}"), start - timedelta(minutes=n)) for n in numbers
        )

    parts = {f"/part-{first}.xml": partial(part, first) for first in range(0, count, SITEMAP_URLS)}
    portal.pages |= parts | {"/sitemap.xml": sitemap([(portal.url(path), None) for path in parts], index=True)}
    article = Reply(article_page("Naujiena", datetime.now(UTC) - timedelta(days=10)))
    portal.fallback = lambda path: article
    seconds, cpu, megabytes = measure(CRAWL, environment, lambda: len(portal.paths("/verslas/")) >= min(count, 500))
    queued = scalar(conn, "SELECT count(*) FROM frontier")
    print("| sitemap URLs | in the frontier | seconds | CPU seconds | MB, all processes |\n" + "|---" * 5 + "|")
    print(f"| {count:,} | {queued:,} | {seconds:.1f} | {cpu:.1f} | {megabytes:.0f} |")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--urls", type=int, default=1_000_000)
    sizes = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, PrivateServer(Path(folder)).running() as server:
        for benchmark, count in ((speed, sizes.pages if SHARED_DATA.is_dir() else 0), (memory, sizes.urls)):
            if not count:
                continue
            with connect(server) as admin:
                admin.execute(f"CREATE DATABASE {benchmark.__name__}")
            url = make_conninfo(server, dbname=benchmark.__name__)
            with connect(url) as conn, LoopbackPortal() as portal:
                migrate(conn)
                portal.write_definition(Path(folder))
                settings = {"ATGARSIS_HOME": folder, "ATGARSIS_DATABASE_URL": url, "ATGARSIS_PORTALS": portal.name}
                benchmark(portal, conn, os.environ | settings, count)
            print()


if __name__ == "__main__":
    main()
