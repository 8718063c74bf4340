import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.news.identity import article_key, clean_url

SITE = "https://www.zinios.example"


@pytest.mark.parametrize(
    "url",
    [
        "http://zinios.example/verslas/žinia/",
        "https://M.Zinios.example:443/verslas/%C5%BEinia?utm_source=rss&fbclid=x#komentarai",
        "https://amp.zinios.example/verslas/žinia/amp/",
        f"{SITE}/amp/verslas//žinia?amp=1&ref=home&from=rss",
    ],
)
def test_spellings_of_one_address_share_a_key(url):
    assert article_key(url) == article_key(f"{SITE}/verslas/žinia")


@pytest.mark.parametrize(
    "shape",
    [
        "/{}-1234567",
        "/a/{}-n1234567.html",
        "/straipsnis/1234567/{}",
        "/1234567-{}",
        "/a/{}.d?id=1234567",
        "/a/{}-1234567?rss&utm_medium=x",
    ],
)
def test_a_changed_slug_keeps_the_key(shape):
    assert article_key(SITE + shape.format("gija-atidare-gamykla")) == article_key(
        SITE + shape.format("gija-jau-dirba")
    )


@pytest.mark.parametrize(
    "shape",
    [
        *(f"/verslas/{{}}-{number}" for number in ("2026", "20260310", "260310", "202603", "20252026", "10032026")),
        *(f"/verslas/{{}}-{number}" for number in ("100000", "250500", "1500000", "iso-27001", "663", "116123")),
        "/20260310/{}",
        "/verslas/4/{}",
        "/rubrika/123456/{}-17",
        "/{}.php?id=7",
        "/skiltis-1234567?straipsnis={}",
        "/?straipsnis={}",
        "/#/{}",
    ],
)
def test_numbers_that_only_look_like_ids_keep_articles_apart(shape):
    assert article_key(SITE + shape.format("gija-atidare")) != article_key(SITE + shape.format("varna-nubausta"))


@pytest.mark.parametrize(
    "shape",
    [
        *(f"/zinia?{name}={{}}" for name in ("id", "p", "page", "ref", "source", "campaign", "at_id")),
        *("/gija-atidare-1234567?page={}", "/gija-atidare-1234567?dalis=a{}", "/a-b-c.d?id=1234567&nr={}"),
        *("/zinia-{}", "/zinia/{}", "/zinia-1234567/{}", "/1234567-{}", "/{}-1234567", "/1234567/dalis-{}"),
    ],
)
def test_one_parameter_number_or_segment_keeps_articles_apart(shape):
    assert article_key(SITE + shape.format(1)) != article_key(SITE + shape.format(2))


def test_other_sites_and_other_series_are_apart():
    urls = [f"{SITE}/a-1234567", f"{SITE}/video/a-1234567", f"{SITE}:8000/a-1234567", "https://kitas.example/a-1234567"]
    assert len(set(map(article_key, urls))) == 4


def test_cleaning_leaves_the_address_as_the_server_wants_it():
    assert clean_url(f"{SITE}/A%20b/?rss&utm_medium=x&q=a+b#top") == f"{SITE}/A%20b/?rss&q=a+b"


@given(st.text(max_size=40))
def test_any_path_has_a_key_that_cleaning_does_not_change(path):
    url = f"{SITE}/{path}"
    assert article_key(url) == article_key(clean_url(url))
    assert "\0" not in article_key(url)
