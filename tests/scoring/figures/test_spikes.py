from dataclasses import replace
from datetime import timedelta

import pytest

from scoring.figures.spikes import spikes
from scoring.pipeline.ingest import ingest_articles
from tests.invented_news import BAD, NOW, SCOPE, article, match_all, publish, track
from tests.scoring.figures.simulations import crises_caught, false_alarms_a_year


def test_nine_crises_in_ten_are_caught():
    assert crises_caught() >= 0.9


@pytest.mark.parametrize(("a_week", "bunched"), [(1, False), (1, True), (20, True)])
def test_under_one_false_alarm_a_year(a_week, bunched):
    assert false_alarms_a_year(a_week, bunched) < 1


def bad_news(count, every):
    return [article(f"„Vėjūnai“ skirta {n + 1} mln. bauda", BAD, published=NOW - n * every) for n in range(count)]


def test_a_burst_is_a_spike_on_its_days_only(conn):
    company = track(conn, "Vėjūna")
    publish(conn, *bad_news(30, timedelta(weeks=1))[1:])
    burst = publish(conn, *bad_news(5, timedelta(hours=6)))
    (found,) = spikes(conn, SCOPE, [company]).values()
    assert (found.stories, set(found.articles)) == (5, set(burst))
    assert not spikes(conn, replace(SCOPE, as_of=SCOPE.as_of + timedelta(days=2)), [company])


def test_days_not_yet_scored_do_not_pass_for_quiet_ones(conn):
    company = track(conn, "Vėjūna")
    steady = bad_news(200, timedelta(hours=6))
    publish(conn, *steady[:7])
    ingest_articles(conn, steady[7:], NOW)
    match_all(conn)
    assert not spikes(conn, SCOPE, [company])
