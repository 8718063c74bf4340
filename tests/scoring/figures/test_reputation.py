from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from scoring.figures import trend
from scoring.figures.completeness import completeness_of
from scoring.figures.listing import entries
from scoring.figures.reputation import by_portal, ranking, reputation
from scoring.figures.scope import LENGTHS, Window, window_ending
from scoring.pipeline.ingest import ingest_articles
from store.scoring.counts import Flag
from tests.invented_news import BAD, GOOD, NOW, PLAIN, SCOPE, article, publish, track

TITLE = "„Vėjūnos“ naujienos"


def figure(conn, company, **changes):
    return ranking(conn, replace(SCOPE, **changes), [company])[0].reputation


@pytest.fixture
def company(conn):
    return track(conn, "Vėjūna")


@pytest.mark.parametrize(
    ("day", "first"), [("2027-01-02", "2025-01-03"), ("2028-02-29", "2026-03-01"), ("2026-02-28", "2024-02-29")]
)
def test_two_years_begin_after_the_same_calendar_day(day, first):
    assert window_ending(date.fromisoformat(day)).first.isoformat() == first


def test_the_window_ends_at_midnight_in_vilnius(conn, company):
    times = ["2025-01-02 23:59", "2025-01-03 00:00", "2027-01-02 23:59", "2027-01-03 00:00"]
    ids = publish(conn, *(article(TITLE, PLAIN, published=time) for time in times))
    assert [entry.heading.id for entry in entries(conn, SCOPE.load(conn, [company.id]), SCOPE)] == ids[1:3]


def test_the_triple_and_its_companions(conn, company):
    publish(
        conn,
        article(TITLE, GOOD, GOOD, BAD, published="2026-03-01"),
        article(TITLE, BAD, published="2026-04-01", portal="žinios"),
        article(TITLE, PLAIN, published="2026-12-30"),
    )
    found = figure(conn, company)
    assert (found.articles, found.positive_articles, found.negative_articles, found.neutral_articles) == (3, 1, 1, 1)
    assert found.ari.mean == pytest.approx((62.5 + 25 + 50) / 3)
    assert found.cmf.mean == pytest.approx((56.25 + 37.5 + 50) / 3)
    assert found.cme.mean == pytest.approx((61.111 + 0 + 50) / 3, abs=0.001)
    assert figure(conn, company, portals=("žinios",)).ari.mean == 25
    assert figure(conn, company, length=LENGTHS["7d"]).articles == 1
    assert {name: each.articles for name, each in by_portal(conn, SCOPE, company.id).items()} == {
        "aidas": 2,
        "žinios": 1,
    }


def test_what_is_left_out_is_counted_beside_the_figure_until_a_switch_brings_it_in(conn, company):
    publish(
        conn,
        article("Savaitės apžvalga", PLAIN, "Dalyvavo ir „Vėjūna“.", published="2026-01-01"),
        article(TITLE, GOOD, sponsored=True, published="2026-02-01"),
        article(TITLE, GOOD, paywalled=True, published="2026-03-01"),
        article(TITLE, GOOD, press_release=True, published="2026-04-01"),
    )
    found = figure(conn, company)
    assert {flag: n for flag, n in found.left_out.items() if n} == {
        Flag.PASSING: 1,
        Flag.SPONSORED: 1,
        Flag.PAYWALLED: 1,
    }
    assert [figure(conn, company, **{name: True}).articles for name in ("passing", "sponsored", "paywalled")] == [2] * 3
    assert figure(conn, company, press_releases=False).ari is None


def test_the_focused_figure_tells_winner_from_loser_and_a_group_counts_their_article_once(conn, company):
    rival = track(conn, "Girvaltis")
    publish(conn, article("„Vėjūna“ augo, o „Girvalčiui“ skirta bauda", PLAIN, PLAIN, PLAIN))
    ranked = ranking(conn, replace(SCOPE, focused=True), [rival, company])
    assert [(each.company, each.reputation.ari.mean, each.share_of_voice) for each in ranked] == [
        (company, 100, 50),
        (rival, 0, 50),
    ]
    assert figure(conn, company).ari.mean == 50
    assert figure(conn, company).janis_fadner.mean == 62.5
    both = SCOPE.load(conn, [company.id, rival.id])
    group = reputation(SCOPE.pooled(both), SCOPE)
    assert (group.articles, group.focused_ari.mean) == (1, 50)
    assert reputation(SCOPE.pooled(both[:0]), SCOPE).ari is None


def test_the_trend_agrees_with_the_figure_and_its_movement_adds_up(conn, company):
    random = np.random.default_rng(4)
    days = random.integers(0, 1200, 80).tolist()
    news = [article(TITLE, *random.choice([GOOD, BAD, PLAIN], 4), published=NOW - timedelta(day)) for day in days]
    publish(conn, *news)
    history = trend.load_history(conn, SCOPE, [company.id])
    points = trend.rolling(history, SCOPE)
    assert points[-1].window == SCOPE.window
    for point in points[::20]:
        assert point.ari == figure(conn, company, as_of=point.window.last).ari
    assert sum(month.reputation.articles for month in trend.monthly(history, SCOPE)) == points[-1].ari.articles
    assert trend.recent(history, SCOPE)["90d"].ari.articles == sum(day < 90 for day in days)
    moved = trend.movement(history, SCOPE, points[-20].window.last)
    assert {each.entered for each in moved.contributions} == {True, False}
    assert sum(each.points for each in moved.contributions) == pytest.approx(points[-1].ari.mean - points[-20].ari.mean)


def test_coverage_names_the_days_not_crawled_and_the_articles_not_read(conn, company):
    conn.execute("INSERT INTO portals (name, home, enabled) VALUES ('aidas', '', true), ('senas', '', false)")
    conn.execute(
        "INSERT INTO covered_days VALUES ('aidas', '2026-12-27'), ('aidas', '2026-12-28'), ('aidas', '2027-01-01')"
    )
    ingest_articles(conn, [article(TITLE, PLAIN)], NOW)
    found = completeness_of(conn, replace(SCOPE, length=LENGTHS["7d"]), NOW.date())
    assert found.gaps == {"aidas": [Window(date(2026, 12, 29), date(2026, 12, 31))]}
    assert (found.crawled_share, found.unmatched, found.unsearched) == (0.5, 1, {company.id})
