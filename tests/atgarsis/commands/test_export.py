import csv
import io
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

import openpyxl
import pytest

from dashboard.exports.registry import EXPORTS, POOLABLE, build
from dashboard.exports.request import ExportRequest
from scoring.companies.editing import choose_companies
from scoring.pipeline.corrections import correct
from scoring.pipeline.ingest import ingest_articles
from store.files.export_table import Format
from store.files.table_writer import stream
from store.postgres.connection import connect
from store.records import Tone
from store.review.corrections import Correction, CorrectionKind, Signature
from tests.invented_news import BAD, GOOD, NOW, PLAIN, SCOPE, article, publish, track

FIXED = (
    "company,articles,stories,positive_articles,negative_articles,neutral_articles,"
    "ari,ari_margin,ari_margin_normal,cmf,cmf_margin,cme,cme_margin,"
)


@pytest.fixture(scope="module")
def url(new_database):
    """Invented: Žarkana is praised for a year and then fined five times; Velmora shares one article with it."""
    url = new_database()
    with connect(url) as conn:
        for name in ("Žarkana", "Velmora"):
            track(conn, name, groups=("Bankai",))
        track(conn, "=Tyla")
        praise = [article(f"Žarkana {n}", GOOD, published=NOW - timedelta(days=40 + 30 * n)) for n in range(8)]
        fines = [article(f"Žarkana ir bauda {n}", BAD, portal="žinios") for n in range(5)]
        others = [article(f"Velmora {n}", GOOD, published=NOW - timedelta(days=50 + n)) for n in range(5)]
        *_, shared, _, _ = publish(
            conn,
            *(*praise, *fines, *others),
            article("=Žarkana ir Velmora", GOOD, BAD, PLAIN, published="2026-07-01 00:30"),
            article("Žarkana reklamuojasi", GOOD, sponsored=True),
            article("Žarkana seniai", BAD, published="2025-01-02 23:59"),
        )
        signed = Signature("Ona", NOW, "ironija")
        correct(conn, Correction(shared, CorrectionKind.TONE, signed, sentence=PLAIN, tone=Tone.POSITIVE))
    return url


@pytest.fixture
def export(cli, url):
    def run(*arguments, **more):
        dated = () if "--as-of" in arguments else ("--as-of", "2027-01-02")
        return cli("export", *arguments, *dated, "--tool", "keywords", DATABASE_URL=url, **more)

    return run


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def table(url):
    def read(kind, names=(), scope=SCOPE, **more):
        with connect(url) as conn:
            built = build(conn, kind, ExportRequest(scope, choose_companies(conn, names), NOW.date(), **more))
            return rows(b"".join(stream(built, Format.CSV)).decode())

    return read


def pick(row, names):
    return [row[name] for name in names.split()]


def test_companies_have_the_fixed_columns_in_any_locale(export, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    done = export("companies")
    assert done.stdout.startswith(FIXED)
    assert done.stderr == ""
    velmora, zarkana, silent = rows(done.stdout)
    assert pick(zarkana, "company articles stories positive_articles negative_articles ari") == [
        *("Žarkana", "14", "14", "9", "5", f"{(8 * 75 + 62.5) / 14:.2f}")
    ]
    assert pick(zarkana, "left_out_sponsored corrected_articles share_of_voice tool tool_version first_day") == [
        *("1", "1", "70.00", "keywords", "1", "2025-01-03")
    ]
    assert pick(velmora, "too_few scored_share crawled_share tool_validation") == ["false", "100.00", "", "none"]
    assert pick(silent, "company articles ari ari_margin cmf cme_margin") == ["'=Tyla", "0", "", "", "", ""]


def test_articles_are_exactly_those_counted(export, table):
    done = export("articles")
    assert done.stdout.startswith("company,url,portal,published,title,story,positive,negative,neutral,ari,")
    listed = rows(done.stdout)
    for company in table("companies")[:2]:
        scores = [float(row["ari"]) for row in listed if row["company"] == company["company"]]
        assert [str(len(scores)), f"{sum(scores) / len(scores):.2f}"] == pick(company, "articles ari")
    shared = next(row for row in listed if row["corrected"] == "true")
    assert pick(shared, "published title positive ari") == [
        *("2026-07-01T00:30:00+03:00", "'=Žarkana ir Velmora", "2", "62.50")
    ]


@pytest.mark.parametrize("changes", [{}, {"focused": True}, {"corrected": False}, {"sponsored": True}])
def test_sentences_add_up_to_their_articles(table, changes):
    scope = replace(SCOPE, **changes)
    tones = Counter((row["company"], row["url"], row["tone"]) for row in table("sentences", scope=scope))
    listed = table("articles", scope=scope)
    labels = [tone.label for tone in Tone]
    assert tones == +Counter({(row["company"], row["url"], tone): int(row[tone]) for row in listed for tone in labels})


def test_the_options_reach_the_scope(export):
    options = ("--company", "žarkana", "--window", "1y", "--portal", "Aidas", "--sponsored", "--no-corrections")
    (row,) = rows(export("companies", "--as-of", "2027 m. sausio 2 d.", *options).stdout)
    assert pick(row, "articles neutral_articles first_day") == ["10", "1", "2026-01-03"]


def test_a_pooled_group_counts_a_shared_article_once(export, table):
    (row,) = rows(export("companies", "--group", "Bankai", "--pooled").stdout)
    assert pick(row, "company articles") == ["Bankai", "19"]
    assert len(table("articles", pool="Bankai")) == 19
    assert pick(table("trend", pool="Bankai")[-1], "articles ari") == pick(row, "articles ari")


def test_figures_through_time(table):
    (now,) = table("companies", ["Žarkana"])
    assert pick(table("trend", ["Žarkana"])[-1], "as_of ari ari_margin") == ["2027-01-02", *pick(now, "ari ari_margin")]
    assert sum(int(row["articles"]) for row in table("monthly", ["Žarkana"])) == 14
    assert [pick(row, "window articles") for row in table("recent", ["Žarkana"])] == [
        *(["7d", "5"], ["30d", "5"], ["90d", "7"])
    ]
    assert {row["portal"]: row["articles"] for row in table("portals", ["Žarkana"])} == {"aidas": "9", "žinios": "5"}


def test_movement_adds_up(table):
    moved = table("movement", ["Žarkana"], since=date(2026, 12, 31))
    assert Counter(row["moved"] for row in moved) == {"entered": 5, "left": 1}
    assert sum(float(row["points"]) for row in moved) == pytest.approx(float(moved[0]["change"]), abs=0.005)


def test_comparison_spikes_and_corrections(table):
    assert [pick(row, "company rival shared_stories verdict") for row in table("comparison")] == [
        ["'=Tyla", "Velmora", "", "too_few"],
        ["'=Tyla", "Žarkana", "", "too_few"],
        ["Velmora", "Žarkana", "1", "higher"],
    ]
    assert [pick(row, "company negative_stories") for row in table("spikes")] == [["Žarkana", "5"]]
    assert [pick(row, "sentence tone made_by reason") for row in table("corrections")] == [
        [PLAIN, "positive", "Ona", "ironija"]
    ]


def test_the_format_follows_the_file_name(export, tmp_path):
    assert export("companies", "-o", tmp_path / "įmonės.XLSX").stdout == ""
    sheet = openpyxl.load_workbook(io.BytesIO((tmp_path / "įmonės.XLSX").read_bytes())).active
    assert [sheet["A3"].value, sheet["B3"].value, sheet["A4"].value] == ["Žarkana", 14, "=Tyla"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--company", "Niekas"], "Not among the tracked companies: Niekas."),
        (["--portal", "delfis"], "There is no portal 'delfis'. Known: aidas, žinios."),
        (["--tool", "magic"], "There is no tone tool 'magic'."),
        (["--as-of", "2026-02-30"], "--as-of: '2026-02-30' is not a date."),
        (["--since", "2026-02-01"], "--since is for `export movement`."),
    ],
)
def test_a_mistake_is_named_and_spares_the_file(cli, url, tmp_path, arguments, message):
    (file := tmp_path / "a.csv").write_text("good")
    done = cli("export", "companies", *arguments, "-o", file, DATABASE_URL=url, check=False)
    assert (done.returncode, file.read_text()) == (1, "good")
    assert message in done.stderr


def test_unfinished_work_is_reported(cli, conn, database_url):
    track(conn, "Žarkana")
    ingest_articles(conn, [article("Žarkana", GOOD)], NOW)
    done = cli("export", "companies", DATABASE_URL=database_url)
    assert "not yet matched to companies: 1" in done.stderr
    assert pick(rows(done.stdout)[0], "articles ari") == ["0", ""]


def test_a_tool_that_has_left_the_settings_says_what_it_lacks(cli, conn, database_url):
    track(conn, "Žarkana")
    publish(conn, article("Žarkana", GOOD))
    ingest_articles(conn, [article("Žarkana vėl", GOOD)], NOW)
    given = {"DATABASE_URL": database_url, "TONE_TOOLS": "lexicon"}
    cli("score", **given)
    done = cli("export", "companies", "--tool", "keywords", "--as-of", NOW.date(), **given)
    assert "(articles not scored by keywords: 1). Put keywords back in ATGARSIS_TONE_TOOLS" in done.stderr
    assert pick(rows(done.stdout)[0], "articles scored_share") == ["1", "50.00"]


def test_a_closed_pipe_is_quiet_and_no_model_is_loaded(url):
    command = [sys.executable, "-X", "importtime", "-m", "atgarsis", "export", "trend", "--step", "1"]
    reader, writer = os.pipe()
    os.close(reader)
    settings = os.environ | {"ATGARSIS_DATABASE_URL": url}
    done = subprocess.run(
        [*command, "--tool", "keywords"], stdout=writer, stderr=subprocess.PIPE, text=True, env=settings
    )
    os.close(writer)
    lines = done.stderr.splitlines()
    assert (done.returncode, [line for line in lines if not line.startswith("import time:")]) == (0, [])
    assert not {line.split("|")[-1].strip() for line in lines} & {"torch", "pandas", "streamlit"}


@pytest.mark.parametrize("names", [[], ["Žarkana"]], ids=["no companies", "no articles"])
def test_every_table_of_an_empty_database_has_its_headings(conn, names):
    request = ExportRequest(SCOPE, [track(conn, name) for name in names], NOW.date())
    for kind, pool in [*((kind, None) for kind in EXPORTS), *((kind, "all") for kind in POOLABLE)]:
        content = b"".join(stream(build(conn, kind, replace(request, pool=pool)), Format.XLSX))
        assert openpyxl.load_workbook(io.BytesIO(content))[kind]["A1"].value == "company"
