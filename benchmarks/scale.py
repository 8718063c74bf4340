"""Every page and command on invented archives: `python -m benchmarks.scale [ARTICLES ...]`.

The archives are kept in build/archives for the next run. A million articles take 7 GB.
"""

import importlib
import json
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from atgarsis.wiring.database import now
from benchmarks import archive
from benchmarks.processes import measure
from dashboard.pages.shared.data import work_status
from dashboard.request import RequestContext, Site
from dashboard.url_state import UrlState
from scoring.companies import editing
from scoring.pipeline import match
from scoring.tone.lexicons.business import business_lexicon
from store.postgres.connection import Database, connect, scalar
from store.postgres.migrate import migrate
from store.postgres.server import PrivateServer
from store.records import Company

ARCHIVES = Path(__file__).parents[1] / "build" / "archives"
TOOL = business_lexicon("lt")
PAGES = {
    "Overview, 500 companies": ("overview", "/"),
    "Company, the largest": ("company", "/company?company=1"),
    "Its articles": ("articles", "/articles?company=1"),
    "Article": ("article", "/article?article={article}&company=1"),
    "Compare, the five largest": ("compare", "/compare?" + "&".join(f"company={n}" for n in range(1, 6))),
    "Today": ("today", "/today"),
    "Search, a common word": ("search", "/search?q=bauda"),
    "Search, a rare word": ("search", f"/search?q={archive.COMPANIES[-1].name}"),
    "Companies": ("companies", "/companies"),
    "Sources": ("sources", "/sources"),
}
COMMANDS = [
    "--help",
    "status",
    "score",
    *(f"export {kind}" for kind in ("companies", "articles", "trend")),
    "export articles --format xlsx -o {out}/articles.xlsx",
    f"export sentences --company {archive.COMPANIES[0].name}",
    f"report {archive.COMPANIES[0].name} --new-edition -o {{out}}/report.html",
    "import articles {out}/1000.jsonl",
    "backup {out}/backup",
]


def timed(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return f"{time.perf_counter() - started:.2f} s"


def prepare(home, size):
    """Builds the archive unless it is there, and says what that took."""
    record = home / "built.json"
    if not record.exists():
        with PrivateServer(home).running() as url, connect(url) as conn:
            migrate(conn)
            found = {name: f"{seconds:.1f} s" for name, seconds in archive.build(conn, size, TOOL, now()).items()}
            found["On disk"] = f"{scalar(conn, 'SELECT pg_database_size(current_database())') / 1e9:.2f} GB"
        record.write_text(json.dumps(found))
    return json.loads(record.read_text())


def load_page(database, view, path):
    with database.connection() as conn:
        ctx = RequestContext(database, Site((TOOL.name,)), UrlState.of(path), now())
        work_status(conn, ctx)
        view.load(conn, ctx)


def pages(database):
    with database.connection() as conn:
        article = scalar(conn, "SELECT max(article) FROM counts WHERE company = 1")
    loads = {
        name: (database, importlib.import_module(f"dashboard.pages.{view}.data"), path.format(article=article))
        for name, (view, path) in PAGES.items()
    }
    found = {name: timed(load_page, *load) for name, load in loads.items()}
    with ThreadPoolExecutor(20) as analysts:
        found["Those pages twice, all at once"] = timed(
            list, analysts.map(lambda load: load_page(*load), [*loads.values()] * 2)
        )
    return found


def new_company(conn):
    """Under a name that about one invented article in fifty has: more than the largest of the 500."""
    name = Company("Morland Stern")
    found = {"Preview of a new company": timed(editing.preview, conn, name, "lt")}
    with conn.transaction(force_rollback=True):
        saved = editing.save_company(conn, name)
        seconds = timed(list, iter(lambda: match.match_next(conn, "lt"), 0))
        articles = scalar(conn, "SELECT count(*) FROM mentions WHERE company = %s", [saved.id])
    return found | {"Its history found": f"{seconds}, {articles:,} articles"}


def commands(home):
    found = {}
    with tempfile.TemporaryDirectory() as out:
        news = archive.invent(1000, now(), days=1, seed=int(time.time()))
        rows = ({"url": each.url, "published": each.published.isoformat(), "text": each.text} for each in news)
        Path(out, "1000.jsonl").write_text("\n".join(map(json.dumps, rows)))
        for command in COMMANDS:
            allowed = (0, 1) if command == "status" else (0,)
            seconds, megabytes = measure(command.format(out=out).split(), home, allowed, TONE_TOOLS=TOOL.name)
            found[f"`{command.replace('{out}/', '')}`"] = f"{seconds:.2f} s, {megabytes:.0f} MB"
    measure(["score"], home, TONE_TOOLS=TOOL.name)
    return found


def main(sizes):
    columns = []
    for size in sizes:
        home = ARCHIVES / str(size)
        built = prepare(home, size)
        # Started anew, so that PostgreSQL's own cache is cold.
        with PrivateServer(home).running() as url, Database(url, wait=60) as database, connect(url) as conn:
            columns.append(built | pages(database) | new_company(conn) | commands(home))
    print(f"| articles | {' | '.join(f'{size:,}' for size in sizes)} |\n|---|{'---|' * len(sizes)}")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column.get(name, '–') for column in columns)} |")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [10_000, 100_000, 1_000_000])
