import pytest

from atgarsis.processes.dashboard_server import site_of
from atgarsis.settings import read_settings
from dashboard.access import Person
from store.errors import UserError

COMPLETE = {
    "ADDRESS": "0.0.0.0",
    "PUBLIC_URL": "https://News.example/",
    "OIDC_ISSUER": "https://issuer.example",
    "OIDC_CLIENT_ID": "atgarsis",
    "OIDC_CLIENT_SECRET": "slaptas-klientas",
    "COOKIE_SECRET": "slaptas" * 5,
    "EDITORS": "@agentura.example, Kita@kitur.example",
    "VIEWERS": "praktikantas@agentura.example",
}


@pytest.fixture
def site(monkeypatch):
    def with_settings(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"ATGARSIS_{name}", value)
        return site_of(read_settings())

    return with_settings


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"ADDRESS": "0.0.0.0"}, "needs sign-in"),
        ({"ADDRESS": ""}, "needs sign-in"),
        ({"ADDRESS": "::"}, "needs sign-in"),
        ({"PUBLIC_URL": "https://news.example"}, "needs sign-in"),
        ({"VIEWERS": "@agentura.example"}, "half set"),
        (COMPLETE | {"PUBLIC_URL": ""}, "Set ATGARSIS_PUBLIC_URL"),
        (COMPLETE | {"EDITORS": "", "VIEWERS": ""}, "Set ATGARSIS_EDITORS"),
        (COMPLETE | {"EDITORS": "*"}, "neither an e-mail address"),
        (COMPLETE | {"COOKIE_SECRET": "slaptas"}, "32 random characters"),
        (COMPLETE | {"PUBLIC_URL": "http://news.example"}, "use https"),
        (COMPLETE | {"OIDC_ISSUER": "https://login.microsoftonline.com/common/v2.0"}, "your own directory"),
    ],
)
def test_unsafe_settings_are_refused_without_showing_a_secret(site, settings, cause):
    with pytest.raises(UserError, match=cause) as refusal:
        site(**settings)
    assert "slaptas" not in str(refusal.value)


def test_loopback_needs_no_sign_in(site):
    assert (site().sign_in, site(ADDRESS="::1").url) == (None, "http://[::1]:8501")


@pytest.mark.parametrize(
    ("claims", "person"),
    [
        ({"email": "Bet.Kas@Agentura.example"}, Person("bet.kas@agentura.example", True)),
        ({"email": "kita@kitur.example", "email_verified": True}, Person("kita@kitur.example", True)),
        ({"email": "praktikantas@agentura.example"}, Person("praktikantas@agentura.example", False)),
        ({"email": "kita@kitur.example", "email_verified": False}, None),
        ({"email": "kita@kitur.example", "is_logged_in": False}, None),
        ({"email": "\N{KELVIN SIGN}ita@kitur.example"}, None),
        ({"email": "x@ne-agentura.example"}, None),
        ({"email": "x@agentura.example@kitur.example"}, None),
        ({"email": ""}, None),
        ({}, None),
    ],
)
def test_who_is_let_in(site, claims, person):
    found = site(**COMPLETE)
    assert found.sign_in.admit({"is_logged_in": True} | claims) == person
    assert found.url == "https://news.example"
    assert "slaptas" not in repr(found) + repr(found.sign_in)
