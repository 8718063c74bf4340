import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from store.postgres.connection import connect
from tests.browser.analyst import Analyst, free_port, serving

PATIENCE = 30_000


@pytest.fixture(scope="module")
def browser():
    """The machine's Chromium, or else Playwright's own. Its event loop must not outlive the module."""
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
        if not found and not Path(playwright.chromium.executable_path).exists():
            pytest.skip("No Chromium is installed. Install your system's, or run `playwright install chromium`.")
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture(scope="session")
def served_database(new_database):
    return new_database()


@pytest.fixture(scope="session")
def admin(served_database):
    with connect(make_conninfo(served_database, dbname="template1")) as conn:
        yield conn


@pytest.fixture
def database_url(served_database, admin):
    """Empty for each test, under the same name, so that one dashboard serves them all."""
    name = conninfo_to_dict(served_database)["dbname"]
    admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    admin.execute(f"CREATE DATABASE {name} TEMPLATE migrated STRATEGY FILE_COPY")
    return served_database


@pytest.fixture(scope="session")
def dashboard(served_database, tmp_path_factory):
    port, log = free_port(), tmp_path_factory.mktemp("dashboard") / "log"
    with serving(log, port, DATABASE_URL=served_database, TONE_TOOLS="lexicon"):
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(scope="module")
def window(browser):
    """One for a module's tests, so that scripts are compiled once."""
    context = browser.new_context(viewport={"width": 1366, "height": 900}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE)
    return context


@pytest.fixture
def analyst(dashboard, window, database_url):
    """On a database whose tool is called "lexicon": seed it through `conn` with `tests.dashboard.pages.agency`."""
    with window.new_page() as page:
        yield (analyst := Analyst(page, dashboard))
    assert analyst.fetched_elsewhere == []
