"""Crawls the saved real pages from loopback. `python -m tests.upgrades.saved_pages PAGES` saves their figures."""

import csv
import io
import json
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from tests.crawler.loopback import LoopbackPortal, Reply
from tests.upgrades.outputs import environment_with, forget_own_settings, outputs_of, rows_of

FIGURES = Path(__file__).with_name("saved-pages")
AS_OF = "2018-07-31"
COMPANIES = (
    *("Achema", "Apranga", "City Service", "Klaipėdos nafta", "Lietuvos energija", "Mars Lietuva", "MG Baltic"),
    *("Pieno žvaigždės", "Rokiškio sūris", "Šviesos konversija", "Telia Lietuva"),
)
EXPORTS = {table: f"export {table} --as-of {AS_OF} --passing --paywalled" for table in ("companies", "articles")}
LEFT_OUT = ("title", "story")
"""A title is its publisher's text, and a story's number depends on the order in which pages arrived."""


def publish(portal, pages):
    for number, line in enumerate((pages / "expected.jsonl").read_text(encoding="utf-8").splitlines()):
        page = json.loads(line)
        published = datetime.fromisoformat(page.get("published", "2020-01-01"))
        reply = Reply((pages / page["file"]).read_bytes(), content_type="text/html")
        portal.publish(f"/n{number}", published.replace(hour=12, tzinfo=ZoneInfo("Europe/Vilnius")), page=reply)


def crawl_and_score(portals, since, companies, settings):
    file = settings["HOME"] / "companies.csv"
    file.write_text("\n".join(("name", *companies)), encoding="utf-8")
    environment = environment_with(settings | {"PORTALS": ",".join(portals)})
    for arguments in (("crawl", "--since", since), ("import", "companies", file), ("score",)):
        subprocess.run([sys.executable, "-P", "-m", "atgarsis", *arguments], env=environment, check=True)


def score_pages(pages, settings):
    with LoopbackPortal() as portal:
        publish(portal, pages)
        portal.write_definition(settings["HOME"])
        crawl_and_score([portal.name], "2013-01-01", COMPANIES, settings)


def figures(settings):
    exported = outputs_of(EXPORTS.values(), **settings)
    return {table: _without_text(exported[command]) for table, command in EXPORTS.items()}


def _without_text(table):
    rows = [row | {"url": urlsplit(row["url"]).path} if "url" in row else row for row in rows_of(table)]
    written = io.StringIO()
    columns = [name for name in rows[0] if name not in LEFT_OUT]
    writer = csv.DictWriter(written, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(sorted(rows, key=lambda row: (row["company"], row.get("url"))))
    return written.getvalue()


def main(pages):
    forget_own_settings()
    with tempfile.TemporaryDirectory() as home:
        settings = {"HOME": Path(home), "TONE_TOOLS": "lexicon"}
        score_pages(Path(pages), settings)
        FIGURES.mkdir(exist_ok=True)
        for table, text in figures(settings).items():
            (FIGURES / f"{table}.csv").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
