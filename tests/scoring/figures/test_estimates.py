import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from scoring.figures.estimates import difference, estimate
from tests.scoring.figures.simulations import interval_coverage

scores = st.lists(st.integers(0, 100), min_size=5, max_size=40).map(lambda found: np.array(found, float))


@given(scores)
def test_with_no_copies_the_margin_is_students(found):
    error = found.std(ddof=1) / len(found) ** 0.5
    figure = estimate(found, np.arange(len(found)))
    assert figure.margin == pytest.approx(stats.t.ppf(0.975, len(found) - 1) * error, abs=1e-9)
    assert figure.normal_margin == pytest.approx(1.96 * error)
    assert 0 <= figure.low <= figure.mean <= figure.high <= 100


@given(scores)
def test_the_margin_is_the_jackknifes_over_stories(found):
    stories = np.arange(len(found)) ** 2 % 5
    without = np.array([found[stories != story].mean() for story in set(stories)])
    error = np.sqrt(2 / 3 * ((without - found.mean()) ** 2).sum())
    assert estimate(found, stories).margin == pytest.approx(stats.t.ppf(0.975, 2) * error, abs=1e-9)


def test_one_story_has_no_margin_and_four_are_too_few():
    assert estimate(np.array([]), np.array([], int)) is None
    assert estimate(np.array([40.0, 42]), np.array([1, 1])).margin is None
    assert estimate(np.arange(6.0), np.array([1, 1, 1, 2, 3, 4])).too_few
    assert not estimate(np.arange(5.0), np.arange(5)).too_few


@pytest.mark.parametrize("articles", [7, 50])
@pytest.mark.parametrize("copies", [False, True])
def test_the_interval_covers_the_truth(articles, copies):
    default, papers = interval_coverage(articles, copies)
    assert 0.93 <= default <= 0.97
    assert papers < (0.93 if copies or articles == 7 else default)


def test_companies_with_no_shared_articles_are_compared_as_by_welch():
    random = np.random.default_rng(0)
    first, second = random.normal(55, 5, 12), random.normal(50, 15, 30)
    found = difference((first, second), (np.arange(12), np.arange(12, 42)))
    interval = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    assert (found.points - found.margin, found.points + found.margin) == pytest.approx(interval)


def test_equal_companies_that_share_articles_are_told_apart_one_time_in_twenty():
    random = np.random.default_rng(0)
    articles = random.normal(50, 12, (1000, 40))
    ours, theirs = np.arange(30), np.arange(10, 40)
    called = [not difference((each[ours], each[theirs]), (ours, theirs)).too_close_to_call for each in articles]
    assert 0.03 <= np.mean(called) <= 0.07


def test_the_same_articles_are_too_close_to_call_and_too_few_are_not_compared():
    found, stories = np.array([10.0, 35, 50, 70, 95]), np.arange(5)
    assert difference((found, found[::-1]), (stories, stories[::-1])).too_close_to_call
    assert difference((found, found[:4]), (stories, stories[:4])) is None
