import numpy as np
import pytest

from scoring.validation.error_rates import ErrorRates
from tests.scoring.validation.simulation import GLOOMY, PRAISED, ROSY, TROUBLED, simulate


@pytest.mark.parametrize(("rates", "company", "articles"), [(GLOOMY, PRAISED, 200), (ROSY, TROUBLED, 20)])
def test_the_corrected_interval_covers_the_truth_where_the_plain_one_does_not(rates, company, articles):
    found = simulate(rates, company, articles, coded=300, runs=1000)
    assert 0.93 <= found.corrected <= 0.975
    assert found.plain < 0.2
    assert found.corrected_margin > found.plain_margin


def test_a_faultless_tool_keeps_its_mean_of_articles():
    f, u, n = np.array([[1, 0, 0], [0, 30, 70], [2, 1, 1]]).T
    found = ErrorRates(100 * np.eye(3, dtype=int)).correct((f, u, n), np.arange(3))
    assert found.mean == pytest.approx((100 + 35 + 62.5) / 3)


@pytest.mark.parametrize(
    ("confusion", "enough_coded"),
    [
        ([[30, 1, 0], [1, 30, 1], [0, 1, 30]], False),
        ([[100, 1, 0], [1, 100, 1], [0, 1, 8]], False),
        ([[0, 60, 0], [0, 60, 0], [0, 60, 0]], True),
        ([[55, 0, 5], [30, 0, 30], [5, 0, 55]], True),
        ([[22, 19, 19], [19, 22, 19], [19, 19, 22]], True),
    ],
)
def test_there_is_no_correction_from_too_little_coding_or_for_a_tool_that_guesses(confusion, enough_coded):
    rates = ErrorRates(np.array(confusion))
    assert rates.enough_coded == enough_coded
    assert rates.correct(tuple(np.ones((3, 6), dtype=int)), np.arange(6)) is None
