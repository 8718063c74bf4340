"""Every later version must open the backups and data folders of earlier releases, with the same figures."""

import csv
import importlib
import json
import lzma
import shutil
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from store.postgres.connection import column, connect
from store.postgres.dumps import DumpPrograms
from store.postgres.server import PrivateServer
from tests.browser.analyst import Analyst, free_port, serving
from tests.browser.conftest import browser, window  # noqa: F401
from tests.upgrades.outputs import assert_same_rows, backlog, outputs_of, peoples_rows, rows_of

FIXTURES = sorted((Path(__file__).parent / "fixtures").iterdir())
SCORED = [fixture for fixture in FIXTURES if fixture.name.endswith("-scored")]
UNFINISHED = [fixture for fixture in FIXTURES if fixture.name.endswith("-unfinished")]
BOOKKEEPING = {"searched_with"}
"""Columns of people's tables that are the program's own to change."""


def over(fixtures):
    return pytest.mark.parametrize("fixture", fixtures, ids=lambda fixture: fixture.name)


@pytest.fixture
def expected(fixture):
    return json.loads(lzma.decompress((fixture / "expected.json.xz").read_bytes()))


@pytest.fixture
def settings(fixture, expected, home):
    """Of a data folder that has the user's own tone tools, and no database yet."""
    if (fixture / "tools").exists():
        shutil.copytree(fixture / "tools", home / "tools")
    return {"HOME": home, "TONE_TOOLS": ",".join(expected["opened"])}


@pytest.fixture
def restored(fixture, settings, cli, new_database):
    settings = settings | {"DATABASE_URL": new_database(migrated=False)}
    cli("restore", fixture / "backup.dump", **settings)
    return settings


@pytest.fixture
def old_folder(fixture, settings, home):
    """As the release left it: a private server that is stopped, with the release's schema."""
    with PrivateServer(home).running() as url, connect(url) as conn:
        DumpPrograms.matching(conn, url).restore(fixture / "backup.dump")
    return settings


@contextmanager
def dashboard(settings):
    port = free_port()
    with serving(settings["HOME"] / "dashboard.log", port, **settings):
        yield f"http://127.0.0.1:{port}"


def companies_of(exports):
    return rows_of(next(table for command, table in exports.items() if command.startswith("export companies --tool")))


def version_of(exports):
    return companies_of(exports)[0]["tool_version"]


def exports_like(by_tool, settings):
    given = outputs_of([command for exports in by_tool.values() for command in exports], **settings)
    return {tool: {command: given[command] for command in exports} for tool, exports in by_tool.items()}


def assert_same_exports(by_tool, settings, rescored=()):
    """A tool in `rescored` may have a new version, and then has only to have finished."""
    for tool, exports in exports_like(by_tool, settings).items():
        if tool in rescored and version_of(exports) != version_of(by_tool[tool]):
            assert {row["left_out_pending"] for row in companies_of(exports)} == {"0"}
            continue
        for command, table in exports.items():
            assert_same_rows(table, by_tool[tool][command], command)


def assert_peoples_rows_are_kept(url, expected):
    with connect(url) as conn:
        for table, rows in peoples_rows(conn).items():
            before = expected["rows"][table]
            kept = sorted(before[0].keys() - BOOKKEEPING)
            assert [[row[name] for name in kept] for row in rows] == [[row[name] for name in kept] for row in before]


def assert_same_before_and_after_scoring(expected, settings, cli, url):
    assert_same_exports(expected["opened"], settings)
    assert_peoples_rows_are_kept(url, expected)

    cli("score", **settings)

    own_tools = {file.stem for file in settings["HOME"].glob("tools/*.toml")}
    assert_same_exports(expected["scored"], settings, rescored=expected["scored"].keys() - own_tools)
    assert_peoples_rows_are_kept(url, expected)


def shape(conn):
    return column(
        conn,
        """SELECT concat_ws(' ', table_name, column_name, udt_name, is_nullable, column_default)
           FROM information_schema.columns WHERE table_schema = 'public'
           UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' ORDER BY 1""",
    )


@over(FIXTURES)
def test_a_backup_is_restored_whole(expected, restored, cli, conn):
    with connect(restored["DATABASE_URL"]) as migrated:
        assert shape(migrated) == shape(conn), "A released migration was edited. Add a new one instead."
    assert_same_before_and_after_scoring(expected, restored, cli, restored["DATABASE_URL"])


@over(FIXTURES)
def test_a_data_folder_opens_whole(expected, old_folder, cli, home):
    cli("export", "companies", **old_folder)

    # Kept up so that each export does not start it again.
    with PrivateServer(home).running() as url:
        assert_same_before_and_after_scoring(expected, old_folder, cli, url)


@over(UNFINISHED)
def test_unfinished_work_is_where_it_was_left(expected, restored, cli):
    assert backlog(**restored) == expected["backlog"]
    assert "pending again: 1." in cli("retry", **restored).stderr


@over(SCORED)
def test_the_dashboard_gives_the_old_work_and_undoes_old_corrections(expected, restored, cli, window):  # noqa: F811
    (report,), corrections = expected["rows"]["reports"], expected["rows"]["corrections"]
    (client,) = (row["name"] for row in expected["rows"]["companies"] if row["id"] == report["company"])
    undone = {each["undoes"] for each in corrections}
    standing = [each for each in corrections if each["kind"] != "undo" and each["id"] not in undone]

    with dashboard(restored) as url, httpx.Client(base_url=url, trust_env=False) as http, window.new_page() as page:
        for path, table in expected["downloads"].items():
            assert_same_rows(http.get(path).raise_for_status().text, table, path)
        analyst = Analyst(page, url)
        for correction in standing:
            analyst.open(f"/article?article={correction['article']}&company={report['company']}")
            analyst.type("Your name", "Analitikė")
            analyst.press("Undo")
            page.locator(".correction.undone").wait_for()
        assert http.get(f"/report?edition={report['id']}").content == report["html"].encode()

    assert_same_exports(expected["undone"], restored)
    assert cli("report", client, "--month", report["month"], **restored).stdout == report["html"]


@over(SCORED)
def test_the_old_figures_stay_until_a_new_version_has_rescored_them(expected, restored, cli, home):
    settings, before = restored | {"TONE_TOOLS": "outside"}, {"outside": expected["opened"]["outside"]}
    file = home / "tools" / "outside.csv"
    opposite = [(row["text"], -int(row["score"])) for row in rows_of(file.read_text(encoding="utf-8"))]

    def score_with(scores):
        with file.open("w", encoding="utf-8", newline="") as written:
            csv.writer(written).writerows([("text", "score"), *scores])
        cli("score", **settings)

    def sentences(exports):
        rows = rows_of(next(table for command, table in exports.items() if command.startswith("export sentences")))
        return {(row["company"], row["url"], row["position"]): row for row in rows}

    # The articles that the table lacks are set aside, so this version never takes over.
    score_with(opposite[: len(opposite) * 3 // 4])
    assert_same_exports(before, settings)

    score_with(opposite)
    old, new = sentences(before["outside"]), sentences(exports_like(before, settings)["outside"])
    assert new.keys() == old.keys()
    assert all(float(new[key]["tool_score"]) == -float(row["tool_score"]) for key, row in old.items())
    corrected = {key: (row["tone"], row["corrected_by"]) for key, row in old.items() if row["corrected_by"]}
    assert corrected
    assert all(new[key]["corrected_by"] == who for key, (_, who) in corrected.items())
    assert_peoples_rows_are_kept(settings["DATABASE_URL"], expected)


def test_the_next_releases_fixtures_go_beside_these():
    """Nothing else imports their maker, so this notices when a rename has left it behind."""
    assert sorted(importlib.import_module("tests.upgrades.make_fixtures").FIXTURES.iterdir()) == FIXTURES
