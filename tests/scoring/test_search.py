from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.search import BadQuery, find, read_query, tsquery
from store.news import search
from store.news.search import Filters
from store.postgres.connection import connect
from tests.invented_news import NOW, article, publish, track

ALWAYS = Filters(date(2000, 1, 1), date(2100, 1, 1))
TITLES = ["Skirtos baudos", "Bankui teko bauda", "„Zentvo“ investuoja", "„Rytmetis“ ir žmonės", "„Kredbank“ paskolos"]


@pytest.fixture(scope="module")
def conn(new_database):
    with connect(new_database()) as conn:
        track(conn, "Rytmetis")
        days = [NOW - timedelta(days=back) for back in range(len(TITLES))]
        publish(
            conn,
            *(article(t, "Posėdis vyks.", published=d, portal=f"p{d.day}") for t, d in zip(TITLES, days, strict=True)),
        )
        yield conn


def found(conn, typed, filters=ALWAYS, rows=slice(0, 10)):
    results = find(conn, read_query(typed, "lt"), filters, rows, "lt")
    return [TITLES.index(hit.stored.article.title) for hit in results.hits], results.total


@pytest.mark.parametrize(
    ("typed", "titles"),
    [
        ("BAUDĄ", [0, 1]),
        ("baudomis bankas", [1]),
        ("bauda -bankai", [0]),
        ("invest*", [2]),
        ("investuoti", [2]),
        ("žmogus", [3]),
        ("zmones posedyje", [3]),
        ("Rytmečio", [3]),
        ("Kredbanko", [4]),
        ("bauda' | !(\\", [0, 1]),
        ("nebūtas", []),
    ],
)
def test_words_are_found_in_any_form(conn, typed, titles):
    assert found(conn, typed) == (titles, len(titles))


def test_filters_narrow_by_day_portal_and_company(conn):
    assert found(conn, "posėdis", Filters(date(2026, 12, 31), date(2027, 1, 1)))[0] == [1, 2]
    assert found(conn, "posėdis", Filters(ALWAYS.first, ALWAYS.last, ["p2", "p29"]))[0] == [0, 4]
    assert found(conn, "posėdis", Filters(ALWAYS.first, ALWAYS.last, company=1))[0] == [3]


def test_a_common_word_is_not_counted_and_a_rare_one_is_found_however_old(conn, monkeypatch):
    monkeypatch.setattr(search, "PROBED_PER_HIT", 2)
    assert found(conn, "posėdis", rows=slice(1, 2)) == ([1], None)
    assert found(conn, "paskola", rows=slice(0, 1)) == ([4], 1)


@pytest.mark.parametrize("typed", ["", "?!", "-bauda", "ba*", "a " * 13])
def test_a_search_for_nothing_or_everything_is_refused(typed):
    with pytest.raises(BadQuery):
        read_query(typed, "lt")


@given(st.text(max_size=20))
def test_whatever_is_typed_stays_words(conn, typed):
    try:
        terms = read_query(f"bauda {typed}", "lt")
    except BadQuery:
        return
    assert set(search.every(conn, tsquery(terms), ALWAYS)) <= {1, 2}
