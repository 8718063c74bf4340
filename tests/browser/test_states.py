"""The dashboard with nothing in it, with its database gone, and asked for by strangers."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from atgarsis.wiring.database import now
from scoring.companies.starter import starter_companies
from store.news import companies
from store.postgres.connection import scalar
from tests.dashboard.pages import agency
from tests.invented_news import track


def test_the_first_run_says_what_to_do_and_every_page_opens(analyst, conn):
    analyst.open("/")
    analyst.sees("Whom do you want to follow?")
    analyst.sees("The worker is not running.")
    analyst.press("Track")
    analyst.sees("How the news treats your companies")
    assert len(companies.tracked(conn)) == len(starter_companies())
    for name in analyst.page.locator(".top :is(.read, .keep) a").all_inner_texts():
        analyst.go(name)
        expect(analyst.page.locator("h1")).to_have_count(1)
        expect(analyst.page.get_by_role("alert")).to_have_count(0)
    analyst.follow("LT")
    analyst.sees("Foninis procesas neveikia.")
    expect(analyst.page.get_by_text("Deploy")).to_have_count(0)


def test_a_page_outlives_its_database(analyst, conn, admin):
    agency.furnish(conn, now())
    track(conn, "Dienovidis")
    analyst.open("/company?company=999")
    analyst.sees("There is nothing at this address")
    analyst.follow("Go to the overview")
    analyst.sees("Still filling in.")
    name = conn.info.dbname
    admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    admin.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name])
    analyst.sees("The database is not answering")
    admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    analyst.sees("The most favourable coverage: Vakaris")


@pytest.mark.parametrize("path", ["/", "/_stcore/health", "/download?table=companies"])
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:8501"}, 200),
        ({"Host": "news.example"}, 400),
        ({"Host": "localhost.news.example"}, 400),
        ({"Origin": "https://news.example"}, 403),
        ({"Origin": "http://localhost:9"}, 403),
    ],
)
def test_only_its_own_address_is_served(dashboard, path, headers, status):
    assert httpx.get(dashboard + path, headers=headers, trust_env=False, timeout=60).status_code == status


def test_it_listens_on_loopback_alone_and_refuses_a_port_in_use(dashboard, cli):
    port = httpx.URL(dashboard).port
    listening = [each.laddr for each in psutil.net_connections("tcp") if each.status == psutil.CONN_LISTEN]
    assert [address.ip for address in listening if address.port == port] == ["127.0.0.1"]
    assert "Address already in use" in cli("dashboard", "--port", port, check=False).stderr


def test_twenty_downloads_at_once_share_one_small_pool(dashboard, conn, admin):
    agency.furnish(conn, now())
    fetch = partial(httpx.get, trust_env=False, timeout=60)
    with ThreadPoolExecutor(20) as analysts:
        answers = list(analysts.map(fetch, [f"{dashboard}/download?table=companies"] * 20))
    assert {(answer.status_code, answer.text) for answer in answers} == {(200, answers[0].text)}
    assert scalar(admin, "SELECT count(*) FROM pg_stat_activity WHERE datname = %s", [conn.info.dbname]) <= 8 + 1
