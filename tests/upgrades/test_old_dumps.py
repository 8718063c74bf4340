"""Every later version must open the databases of earlier ones."""

import csv
import subprocess
from pathlib import Path

import pytest

from store.postgres.connection import column, connect, scalar
from store.postgres.dumps import Clients

DUMPS = sorted((Path(__file__).parent / "dumps").glob("*.sql"))
KEPT = ("articles", "companies", "corrections", "coding_items", "codes", "reports")
FIGURES = ("company", "articles", "stories", "positive_articles", "negative_articles", "ari", "cmf", "cme")


def sizes(conn):
    return {table: scalar(conn, f"SELECT count(*) FROM {table}") for table in KEPT}


def figures(table):
    return [[row[name] for name in FIGURES] for row in csv.DictReader(table.splitlines())]


def shape(conn):
    return column(
        conn,
        """SELECT concat_ws(' ', table_name, column_name, udt_name, is_nullable, column_default)
           FROM information_schema.columns WHERE table_schema = 'public'
           UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' ORDER BY 1""",
    )


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_it_migrates_with_its_figures_and_peoples_work(dump, new_database, conn, cli):
    url = new_database(migrated=False)
    with connect(url) as old:
        psql = Clients.matching(old, url).folder / "psql"
        subprocess.run([psql, "-X", "-1", "-v", "ON_ERROR_STOP=1", "-f", dump, url], capture_output=True, check=True)
        before, day = sizes(old), scalar(old, "SELECT max(made_at)::date FROM reports")
        assert all(before.values())

        given = {"DATABASE_URL": url, "TONE_TOOLS": "lexicon"}
        exported = cli("export", "companies", "--as-of", day, **given).stdout
        assert figures(exported) == figures(dump.with_suffix(".csv").read_text(encoding="utf-8"))
        assert shape(old) == shape(conn), "A released migration was edited. Add a new one instead."
        assert "0 pending, 0 set aside" in cli("score", **given).stderr
        assert sizes(old) == before
