"""Adds this schema's dump to `dumps`, with the figures that it gave: `python -m tests.upgrades.make_dump`.

Run it at each release that has a new migration, and keep the older dumps. Everything in them is invented.
"""

import os
import re
import subprocess
import sys
import tempfile
from datetime import timedelta
from pathlib import Path
from random import Random

from atgarsis.demo import demo_companies, serve_demo
from atgarsis.settings import PREFIX
from atgarsis.wiring.database import now
from dashboard.report.editions import ReportRequest, report_for
from scoring.companies.editing import save_company
from scoring.figures.scope import Scope
from scoring.pipeline.corrections import correct, undo
from scoring.validation.coding import code
from scoring.validation.sampling import draw
from store.news import articles, companies
from store.postgres import maintenance
from store.postgres.connection import column, connect
from store.postgres.dumps import Clients
from store.postgres.migrate import migrate
from store.postgres.server import PrivateServer
from store.records import Tone
from store.review import coding
from store.review.corrections import Correction, CorrectionKind, Signature

DUMPS = Path(__file__).parent / "dumps"
DAYS = 10
WHO = "Bandymas"


def add_peoples_work(conn, moment):
    first, second, third = column(conn, "SELECT DISTINCT article FROM counts ORDER BY 1 LIMIT 3")
    title, signed = articles.by_ids(conn, [first])[first].article.title, Signature(WHO, moment, "Išgalvota priežastis")
    correct(conn, Correction(first, CorrectionKind.TONE, signed, sentence=title, tone=Tone.POSITIVE))
    correct(conn, Correction(second, CorrectionKind.EXCLUSION, signed))
    undo(conn, correct(conn, Correction(third, CorrectionKind.EXCLUSION, signed)), signed)
    draw(conn, coding.Unit.SENTENCE, 6, "lt", WHO, moment, Random(1))
    for item in coding.items(conn):
        code(conn, item.id, WHO, Tone(item.id % 3 - 1), moment)
    scope = Scope(moment.date(), "lexicon")
    report_for(conn, ReportRequest(companies.tracked(conn)[0], moment.date(), scope, "lt", demo=True), WHO, moment)


def main():
    moment = now()
    with (
        tempfile.TemporaryDirectory() as folder,
        serve_demo(Path(folder), moment) as portals,
        PrivateServer(Path(folder)).running() as url,
        connect(url) as conn,
    ):
        settings = {"HOME": folder, "PORTALS": ",".join(portals), "TONE_TOOLS": "lexicon", "RAW_PAGE_DAYS": "0"}
        environment = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
        environment |= {PREFIX + name: value for name, value in settings.items()}

        def run(*command):
            return subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout

        atgarsis = (sys.executable, "-m", "atgarsis")
        migrate(conn)
        for company in demo_companies():
            save_company(conn, company)
        run(*atgarsis, "crawl", "--since", str(moment.date() - timedelta(days=DAYS)))
        run(*atgarsis, "score")
        add_peoples_work(conn, moment)

        dump = DUMPS / f"schema-{maintenance.schema_number(conn):04}.sql"
        script = run(Clients.matching(conn, url).folder / "pg_dump", "--no-owner", "--no-privileges", url)
        # Comments, and lines that only a recent psql or server knows.
        script = re.sub(rb"(?m)^(--( .*)?|\\(un)?restrict .*|SET transaction_timeout .*)?\n", b"", script)
        dump.write_bytes(b"-- Made by tests/store/make_dump.py. The companies and articles are invented.\n" + script)
        dump.with_suffix(".csv").write_bytes(run(*atgarsis, "export", "companies"))
    print(dump)


if __name__ == "__main__":
    main()
