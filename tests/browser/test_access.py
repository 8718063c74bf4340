"""Sign-in, with an OpenID provider on loopback."""

import secrets
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from atgarsis.wiring.database import now
from store.postgres.connection import connect
from store.review import corrections
from tests.browser.analyst import Analyst, free_port, serving
from tests.browser.provider import openid_provider
from tests.dashboard.pages import agency

SECRETS = {"OIDC_CLIENT_SECRET": secrets.token_hex(16), "COOKIE_SECRET": secrets.token_hex(32)}
CLAIMS = {
    "editor": {"email": "Redaktore@agentura.example", "email_verified": True},
    "viewer": {"email": "skaitytojas@agentura.example"},
    "stranger": {"email": "kitas@kitur.example", "email_verified": True},
}
TABLE = "/download?table=companies"


@pytest.fixture(scope="module")
def database_url(new_database):
    with connect(url := new_database()) as conn:
        agency.furnish(conn, now())
    return url


@pytest.fixture(scope="module")
def site(database_url, tmp_path_factory):
    port, log = free_port(), tmp_path_factory.mktemp("access") / "log"
    with (
        openid_provider("atgarsis", SECRETS["OIDC_CLIENT_SECRET"], CLAIMS) as issuer,
        serving(
            log,
            port,
            DATABASE_URL=database_url,
            TONE_TOOLS=agency.TOOL,
            UI_LANGUAGE="en",
            OIDC_ISSUER=issuer,
            OIDC_CLIENT_ID="atgarsis",
            EDITORS="redaktore@agentura.example",
            VIEWERS="@agentura.example",
            **SECRETS,
        ) as server,
    ):
        yield f"http://127.0.0.1:{port}"
        shown = log.read_text() + " ".join(psutil.Process(server.pid).cmdline())
    assert not any(secret in shown for secret in SECRETS.values())


@contextmanager
def signed_in(window, site, who, path="/"):
    window.clear_cookies()
    with window.new_page() as page:
        analyst = Analyst(page, site)
        analyst.open(path)
        expect(page.locator("body")).not_to_contain_text("Rytmetis")
        analyst.press("Sign in")
        analyst.follow(who)
        analyst.settle()
        yield analyst
        assert not any(secret in page.content() + " ".join(analyst.fetched) for secret in SECRETS.values())


def status(analyst, path):
    return analyst.page.request.get(analyst.url + path).status


def test_an_editor_corrects_under_their_own_name_until_signing_out(window, site, conn):
    with signed_in(window, site, "editor", "/today") as analyst:
        analyst.follow(agency.CRISIS)
        analyst.press("Leave out")
        analyst.sees("Corrected.")
        assert [each.made.who for each in corrections.history(conn)] == ["redaktore@agentura.example"]
        assert status(analyst, f"/report?company=1&month={now().date()}") == 200
        # The page is drawn signed out a moment before the browser leaves it to drop its cookie.
        with analyst.page.expect_event("load"):
            analyst.press("Sign out")
        analyst.sees("Sign in with your work account")
        assert status(analyst, TABLE) == status(analyst, "/report?edition=1") == 403


def test_a_viewer_reads_and_downloads_but_changes_nothing(window, site):
    with signed_in(window, site, "viewer") as analyst:
        assert len(analyst.table("companies")) == 2
        assert status(analyst, f"/report?company=2&month={now().date()}") == 403
        for path in ("/companies?do=edit&company=1", "/article?article=1&sentence=1", "/sources", "/coding"):
            analyst.open(path)
            analyst.sees("viewer")
            expect(analyst.page.get_by_test_id("stButton").locator("button:visible")).to_have_text(["Sign out"])
        analyst.sees("Only editors can code.")


def test_someone_not_on_the_list_gets_nothing(window, site):
    with signed_in(window, site, "stranger") as analyst:
        analyst.sees("This account has no access")
        expect(analyst.page.locator("body")).not_to_contain_text("Rytmetis")
        assert status(analyst, TABLE) == 403
