"""Saves this release's two fixtures: `python -m tests.upgrades.make_fixtures RELEASE`. See README.md."""

import csv
import json
import lzma
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

import httpx

from atgarsis.demo import demo_companies, serve_demo
from atgarsis.settings import PREFIX, read_settings
from atgarsis.wiring.database import now
from atgarsis.worker.scoring import Scorer
from scoring.companies.editing import save_company
from scoring.pipeline.corrections import correct, undo
from scoring.validation.coding import code
from scoring.validation.sampling import draw
from store.postgres.connection import column, connect, scalar
from store.postgres.migrate import migrate
from store.postgres.server import PrivateServer
from store.records import VILNIUS, Company, Tone
from store.review import coding
from store.review.corrections import Correction, CorrectionKind, Signature
from tests.browser.analyst import free_port, serving
from tests.upgrades.outputs import backlog, forget_own_settings, outputs_of, peoples_rows, rows_of

FIXTURES = Path(__file__).parent / "fixtures"
LAST_NEWS = datetime(2025, 3, 20, 21, tzinfo=VILNIUS)
"""Long past, because some figures leave out a day that is not over."""
DAYS = 150
SENTENCES_CODED = 130
"""Enough for the team's own accuracy and for figures that allow for the tool's errors."""
CLIENT, LATE_COMPANY, WHO = "Vaidlaukio pienas", "Kriaukšlė", "Bandymas"
ADDITION = "Straipsnis papildytas gavus atsakymą."
MAIN_TABLES = ("companies", "articles", "sentences")
OTHER_TABLES = ("trend", "monthly", "recent", "movement", "portals", "comparison", "spikes", "corrections")
WIDE = "--passing --sponsored --paywalled"
SWITCHES = ("--focused", WIDE, "--no-corrections --no-press-releases")
NARROWED = ("companies --pooled --group Prekyba", "companies --window 30d --portal {portal}")
DOWNLOADS = ("table=codes", "table=validation", "table=register", "table=search&q=gamykla")


def atgarsis(*arguments):
    subprocess.run([sys.executable, "-P", "-m", "atgarsis", *map(str, arguments)], check=True)


def exported(what):
    (table,) = outputs_of([f"export {what} --as-of {LAST_NEWS.date()}"]).values()
    return rows_of(table)


def use_tools(*tools):
    os.environ[PREFIX + "TONE_TOOLS"] = ",".join(tools)


def write_table(file, rows):
    with file.open("w", encoding="utf-8", newline="") as written:
        csv.writer(written, lineterminator="\n").writerows(rows)


def import_articles(home, rows):
    write_table(home / "articles.csv", [("url", "published", "title", "text"), *rows])
    atgarsis("import", "articles", home / "articles.csv")


def import_news(home, batch):
    """An article for each of three companies."""
    rows = []
    for number, name in enumerate((CLIENT, "Zentvo", "Mildrava")):
        title = f"„{name}“ paskelbė {batch} ketvirčio rezultatus"
        text = f"Bendrovės „{name}“ pelnas augo {batch}{number} proc.\nVis dėlto „{name}“ gavo {batch + number} baudas."
        rows.append((f"https://archyvas.example/{batch}-{number}", LAST_NEWS - timedelta(days=batch), title, text))
    import_articles(home, rows)


def define_words(home, *negative):
    definition = f'kind = "words"\npositive = ["aug*", "invest*", "apdovano*"]\nnegative = {json.dumps(negative)}\n'
    (home / "tools" / "words.toml").write_text(definition, encoding="utf-8")


def define_outside(home):
    """A table of scores that lacks one of the client's headlines, so that its article is set aside."""
    sentences = exported(f"sentences {WIDE}")
    lacking = [row["title"] for row in sentences if row["company"] == CLIENT][-1]
    scores = {row["sentence"]: len(row["sentence"]) % 3 - 1 for row in sentences if row["sentence"] != lacking}
    write_table(home / "tools" / "outside.csv", [("text", "score"), (ADDITION, 0), *scores.items()])
    (home / "tools" / "outside.toml").write_text('kind = "table"\nfile = "outside.csv"\n')


def add_corrections(conn):
    """One of each kind, and one that is undone. Then an article is revised, and loses a corrected sentence."""
    client, signed = scalar(conn, "SELECT id FROM companies WHERE name = %s", [CLIENT]), Signature(WHO, now(), "Klaida")
    negative = {
        scalar(conn, "SELECT id FROM articles WHERE url = %s", [row["url"]]): row["sentence"]
        for row in exported(f"sentences --tool lexicon --company {shlex.quote(CLIENT)}")
        if (row["tone"], row["about_company"]) == ("negative", "true") and row["sentence"] != row["title"]
    }
    toned, targeted, excluded, excluded_for_one, mistaken, undone, revised, *_ = negative
    for article, company in ((toned, None), (targeted, client), (revised, None)):
        correct(conn, Correction(article, CorrectionKind.TONE, signed, company, negative[article], Tone.POSITIVE))
    correct(conn, Correction(excluded, CorrectionKind.EXCLUSION, signed))
    correct(conn, Correction(excluded_for_one, CorrectionKind.EXCLUSION, signed, client))
    correct(conn, Correction(mistaken, CorrectionKind.NOT_THIS_COMPANY, signed, client))
    undo(conn, correct(conn, Correction(undone, CorrectionKind.EXCLUSION, signed)), signed)
    return revised, negative[revised]


def revise(conn, home, article, sentence):
    *same, text = conn.execute("SELECT url, published, title, text FROM articles WHERE id = %s", [article]).fetchone()
    # A crawled article takes an imported text only if that is longer.
    longer = text.replace(sentence, "") + f"\n{ADDITION}" * (len(sentence) // len(ADDITION) + 1)
    import_articles(home, [(*same, longer)])


def add_coding(conn):
    """Two coders who mostly agree with the main tool, and skip an item now and then."""
    random = Random(1)
    tones = {row["sentence"]: Tone[row["tool_tone"].upper()] for row in exported("sentences")}
    draw(conn, coding.Unit.SENTENCE, SENTENCES_CODED, "lt", WHO, now(), random)
    draw(conn, coding.Unit.HEADLINE, 5, "lt", WHO, now(), random)
    for item in coding.items(conn):
        for coder in (f"{WHO} A", f"{WHO} B"):
            tone = tones.get(item.text) if random.random() < 0.85 else random.choice([*Tone, None])
            code(conn, item.id, coder, tone, now())


def leave_work_unfinished(conn, home):
    """Articles that are unscored or unmatched, a company not yet looked up, and one batch of a rescoring."""
    import_news(home, 1)
    define_words(home, "baud*", "nuostol*", "sustab*", "atleis*")
    Scorer(read_settings().model_copy(update={"tone_tools": "words"}), now).step(conn)
    import_news(home, 2)
    save_company(conn, next(company for company in demo_companies() if company.name == LATE_COMPANY))


@contextmanager
def installation(*tools):
    """Crawled, scored by those tools and by two of the user's own, corrected, coded and reported on."""
    with tempfile.TemporaryDirectory() as folder, PrivateServer(Path(folder)).running() as url, connect(url) as conn:
        home = Path(folder)
        os.environ[PREFIX + "HOME"] = folder
        migrate(conn)
        for company in demo_companies():
            if company.name != LATE_COMPANY:
                save_company(conn, replace(company, aliases=(f"{company.name} grupė",), excluded_words=("ralis",)))
        save_company(conn, Company("Girios malūnas", archived=True))
        with serve_demo(home, LAST_NEWS) as portals:
            os.environ[PREFIX + "PORTALS"] = ",".join(portals)
            atgarsis("crawl", "--since", LAST_NEWS.date() - timedelta(days=DAYS))
        os.environ[PREFIX + "PORTALS"] = ""
        (home / "tools").mkdir()
        define_words(home, "baud*", "nuostol*")
        use_tools(*tools)
        atgarsis("score")
        define_outside(home)
        revise(conn, home, *add_corrections(conn))
        atgarsis("score")
        add_coding(conn)
        use_tools(*tools, "outside")
        # A finished rescoring leaves a record of what the corrections applied to.
        define_words(home, "baud*", "nuostol*", "sustab*")
        atgarsis("score")
        atgarsis("report", CLIENT, "--month", f"{LAST_NEWS:%Y-%m}", "-o", home / "report.html")
        yield conn, home


def exports_of(day, more=()):
    """By tool and command. The main tool also gives the `more` tables."""
    tools = read_settings().tone_tool_names
    tables = dict.fromkeys(tools, MAIN_TABLES) | {tools[0]: (*MAIN_TABLES, *more)}
    return {tool: outputs_of(f"export {each} --tool {tool} --as-of {day}" for each in tables[tool]) for tool in tools}


def downloads_of(home, day):
    port = free_port()
    with serving(home / "dashboard.log", port), httpx.Client(trust_env=False) as client:
        paths = [f"/download?{query}&format=csv&as_of={day}" for query in DOWNLOADS]
        return {path: client.get(f"http://127.0.0.1:{port}{path}").raise_for_status().text for path in paths}


def save(name, conn, home, day, more=(), undoing=False):
    """The backup and the user's tools, and what this release gives now, after scoring and after undoing."""
    folder = FIXTURES / name
    folder.mkdir(parents=True)
    atgarsis("backup", folder / "backup.dump")
    if (home / "tools").exists():
        shutil.copytree(home / "tools", folder / "tools")
    expected = {"rows": peoples_rows(conn), "opened": exports_of(day, more)}
    expected |= {"downloads": downloads_of(home, day), "backlog": backlog()}
    atgarsis("score")
    expected["scored"] = exports_of(day, more)
    if undoing:
        for correction in column(conn, "SELECT id FROM corrections"):
            undo(conn, correction, Signature(WHO, now()))
        expected["undone"] = exports_of(day)
    (folder / "expected.json.xz").write_bytes(lzma.compress(json.dumps(expected, ensure_ascii=False).encode()))


def every_table():
    switched = [f"{table} {switch}" for table in (*MAIN_TABLES, *OTHER_TABLES) for switch in SWITCHES]
    portal = exported("portals")[0]["portal"]
    return [*OTHER_TABLES, *switched, *(each.format(portal=portal) for each in NARROWED)]


def main(release):
    forget_own_settings()
    with installation("default", "lexicon", "words") as (conn, home):
        save(f"{release}-scored", conn, home, LAST_NEWS.date(), every_table(), undoing=True)
    # Without the model, whose labels for the waiting articles could differ between processors.
    with installation("words", "lexicon") as (conn, home):
        leave_work_unfinished(conn, home)
        save(f"{release}-unfinished", conn, home, LAST_NEWS.date(), OTHER_TABLES)


if __name__ == "__main__":
    main(*sys.argv[1:])
