import pytest

from crawler.portals.definition import Portal, load_portals, portal_for
from store.errors import UserError

BUILT_IN = load_portals()
HOME = 'home = "https://www.zinios.example/"\n'


def test_the_twelve_portals_load_and_own_their_sources():
    assert (len(BUILT_IN.portals), BUILT_IN.broken) == (12, {})
    for portal in BUILT_IN.portals.values():
        for url in (portal.home, *portal.feeds, *portal.sitemaps, *portal.sections):
            assert portal_for(url, BUILT_IN.portals) is portal
            assert not portal.excludes(url)


def test_a_users_file_needs_only_a_home_and_overrides_a_built_in_one(tmp_path):
    (tmp_path / "delfi.toml").write_text(HOME, encoding="utf-8-sig")
    assert load_portals(tmp_path).portals["delfi"] == Portal(name="delfi", home="https://www.zinios.example/")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "home is required"),
        ("home = ", "cannot be read as TOML"),
        ('home = "zinios.example"', "is not a web address"),
        (HOME + "feed = []", "feed is not a known key (the keys are home, feeds,"),
        (HOME + 'feeds = "https://zinios.example/rss"', "feeds must be a list"),
        (HOME + 'sitemaps = ["file:///tmp/map.xml"]', "is not a web address"),
        (HOME + "delay = -1", "delay: Input should be greater than or equal to 0"),
        (HOME + "delay = nan", "delay:"),
        (HOME + "id_pattern = '('", "is not a regular expression"),
        (HOME + "id_pattern = '-[0-9]+'", "put the id in parentheses"),
        (HOME + "excluded_sections = ['/']", "is not a section's path"),
        (HOME + "[selectors]\nbody = 'div >'", "selectors.body: 'div >' is not a CSS selector"),
        (HOME + "[selectors]\ntext = 'div'", "selectors.text is not a known key (the keys are title,"),
    ],
)
def test_a_broken_file_is_explained_and_stops_no_other(tmp_path, content, message):
    (tmp_path / "mano.toml").write_text(content)
    catalogue = load_portals(tmp_path)
    assert catalogue.portals == BUILT_IN.portals
    assert "mano.toml" in str(catalogue.broken["mano"])
    assert message in str(catalogue.broken["mano"])


def test_a_portal_owns_its_site_and_subdomains_only():
    portal = BUILT_IN.portals["vz"]
    assert all(map(portal.owns, ["http://vz.lt/a", "https://m.vz.lt:443/a", "https://rekvizitai.vz.lt/"]))
    foreign = ["https://nevz.lt/", "https://vz.lt.example/", "https://vz.lt@kitas.example/", "https://vz.lt:8443/"]
    assert not any(map(portal.owns, [*foreign, "https://kitas.example\\@vz.lt/", "ftp://vz.lt/", "http://[", "/a"]))
    assert portal.excludes("https://rekvizitai.vz.lt/imone/gija")


def test_an_excluded_section_is_a_whole_folder():
    portal = BUILT_IN.portals["delfi"]
    assert portal.excludes("https://www.delfi.lt/en")
    assert not portal.excludes("https://www.delfi.lt/energetika/en/zinia")


def test_an_unknown_site_gets_a_portal_named_after_it():
    assert portal_for("https://www.zinios.example/a", BUILT_IN.portals).name == "zinios.example"
    first = portal_for("http://127.0.0.1:8001/a", {})
    assert not first.owns("http://127.0.0.1:8002/a")
    assert first.key("http://127.0.0.1:8001/a") != first.key("http://127.0.0.1:8002/a")
    with pytest.raises(UserError, match="not a web address"):
        portal_for("zinios.example/a", {})


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://www.delfi.lt/verslas/a/sena.d?id=78000000&com=1", "https://m.delfi.lt/b/nauja-78000000?utm_source=x"),
        ("https://www.15min.lt/verslas/naujiena/a/sena-663-993920", "https://15min.lt/naujiena/b/nauja-662-993920"),
        (
            "https://www.lrt.lt/naujienos/verslas/4/2235273/sena",
            "https://www.lrt.lt/naujienos/lietuvoje/2/2235273/kita",
        ),
        ("http://verslas.lrytas.lt/a/2026/03/10/news/a-6784437/", "https://www.lrytas.lt/b/2026/03/11/news/b-6784437"),
        ("https://rc.tv3.lt/naujiena/verslas/sena-n1234567", "https://www.tv3.lt/naujiena/1234567/nauja"),
        ("http://kauno.diena.lt/naujienos/a/b/sena-809785", "https://www.diena.lt/naujienos/c/nauja-809785"),
        ("https://www.vz.lt/rinkos/2026/03/10/sena-590579", "https://www.vz.lt/prekyba/2026/03/10/nauja-590579"),
    ],
)
def test_an_article_keeps_its_key_when_it_moves(one, other):
    portal = portal_for(one, BUILT_IN.portals)
    assert portal.key(one) == portal.key(other)
    assert portal.looks_like_article(one)
