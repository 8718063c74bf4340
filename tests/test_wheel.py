"""The wheel holds the whole product, and runs where the checkout cannot be imported."""

import site
import subprocess
import sys
import venv
from datetime import datetime
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

import pytest

from atgarsis.demo import demo_companies, serve_demo
from store.records import VILNIUS
from tests.browser.analyst import Analyst, free_port, serving
from tests.browser.conftest import browser, window  # noqa: F401
from tests.upgrades import saved_pages
from tests.upgrades.outputs import assert_same_rows, outputs_of, rows_of

CHECKOUT = Path(__file__).parents[1]
PACKAGES = ("atgarsis", "crawler", "dashboard", "scoring", "store")
KINDS = {".py", ".html", ".xml", ".po", ".sql", ".toml", ".css", ".js", ".svg", ".json", ".safetensors"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=CHECKOUT, check=True)
    (built,) = folder.iterdir()
    return built


@pytest.fixture(scope="module")
def environment(wheel, tmp_path_factory):
    """A virtual environment with the wheel, which borrows our libraries but not our editable install."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin" / "python"]
    subprocess.run([*pip, "install", "-q", "--no-deps", "--no-index", wheel], check=True)
    (libraries,) = folder.glob("lib/*/site-packages")
    # Python does not read the .pth files of a folder that is itself named in one.
    (libraries / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    return folder


@pytest.fixture
def installed(environment, monkeypatch, tmp_path):
    """Every process that the test starts runs the installed copy."""
    monkeypatch.setattr(sys, "executable", str(environment / "bin" / "python"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    return environment


@pytest.fixture
def settings(installed, home, new_database):
    return {"HOME": home, "DATABASE_URL": new_database(migrated=False), "TONE_TOOLS": "lexicon"}


def printed_by(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_it_holds_every_file_of_the_packages_and_nothing_else(wheel):
    with ZipFile(wheel) as archive:
        held = {PurePosixPath(name) for name in archive.namelist() if ".dist-info/" not in name}
    files = (file for package in PACKAGES for file in (CHECKOUT / package).rglob("*") if file.is_file())

    assert {file.parts[0] for file in held} == set(PACKAGES)
    assert not {"tests", "training", "benchmarks"} & {part for file in held for part in file.parts}
    assert {file.suffix for file in held} >= KINDS
    assert held >= {file.relative_to(CHECKOUT) for file in files if file.suffix in KINDS}


def test_the_installed_copy_is_what_runs(installed):
    script = f"for name in {PACKAGES}: print(__import__(name).__file__)"
    imported = printed_by(sys.executable, "-c", script).splitlines()

    assert [Path(file).is_relative_to(installed) for file in imported] == [True] * len(PACKAGES)
    assert "Lithuanian" in printed_by(installed / "bin" / "atgarsis", "--help")


def test_it_crawls_and_scores_the_demo_portals(settings, home):
    names = [company.name for company in demo_companies()]
    with serve_demo(home, datetime(2025, 3, 20, 21, tzinfo=VILNIUS)) as portals:
        saved_pages.crawl_and_score(portals, "2025-03-10", names, settings)

    (table,) = outputs_of(["export companies --as-of 2025-03-20"], **settings).values()
    in_crisis = next(row for row in rows_of(table) if row["company"] == "Vaidlaukio pienas")
    assert int(in_crisis["negative_articles"]) >= 10
    assert float(in_crisis["ari"]) < 40


def test_it_shows_and_exports_the_released_figures_of_real_pages(shared_data, window, settings, tmp_path):  # noqa: F811
    saved_pages.score_pages(shared_data / "pages", settings)

    figures = saved_pages.figures(settings)
    for name, table in figures.items():
        assert_same_rows(table, (saved_pages.FIGURES / f"{name}.csv").read_text(encoding="utf-8"), name)

    most_covered = max(rows_of(figures["companies"]), key=lambda row: int(row["articles"]))
    port = free_port()
    with serving(tmp_path / "log", port, **settings), window.new_page() as page:
        analyst = Analyst(page, f"http://127.0.0.1:{port}")
        analyst.open(f"/?as_of={saved_pages.AS_OF}&passing=1&paywalled=1")
        downloaded = sorted(analyst.table("companies"), key=lambda row: row["company"])
        analyst.follow(most_covered["company"])
        analyst.sees(f"From {most_covered['articles']} articles, the score is {float(most_covered['ari']):.1f} out of")
    assert downloaded == rows_of(figures["companies"])
    assert analyst.fetched_elsewhere == []
