import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.figures.indices import ari, cme, cmf, janis_fadner

# Positive, negative and neutral sentences, then CMF%, CME% and ARI%.
TABLE_1 = [
    (1, 0, 0, 100, 100, 100), (2, 1, 0, 61.11, 61.11, 66.67), (2, 1, 1, 56.25, 61.11, 62.5),
    (3, 1, 0, 68.75, 68.75, 75), (3, 1, 1, 62, 68.75, 70), (1, 1, 0, 50, 50, 50), (0, 1, 0, 0, 0, 0),
    (1, 2, 0, 38.89, 38.89, 33.33), (1, 2, 1, 43.75, 38.89, 37.5), (1, 3, 0, 31.25, 31.25, 25),
    (1, 3, 1, 38, 31.25, 30),
]  # fmt: skip
# The paper prints 64 for the ninth row's ARI%, and repeats the first row as a sixteenth that its averages leave out.
TABLE_2 = [
    (10, 2, 19, 54, 78, 63), (11, 6, 10, 54, 60, 59), (30, 10, 11, 62, 69, 70), (21, 16, 26, 51, 54, 54),
    (16, 33, 31, 46, 38, 39), (27, 17, 39, 52, 57, 56), (16, 2, 10, 64, 85, 75), (6, 3, 2, 57, 61, 64),
    (9, 3, 8, 57, 69, 65), (13, 2, 10, 61, 82, 72), (5, 1, 3, 62, 78, 72), (7, 2, 10, 55, 72, 63),
    (14, 1, 8, 67, 90, 78), (8, 1, 4, 67, 85, 77), (16, 1, 10, 66, 92, 78),
]  # fmt: skip
tallies = st.tuples(*[st.integers(0, 5000)] * 3).filter(any)
each_index = pytest.mark.parametrize("index", [ari, cmf, cme, lambda f, u, n: janis_fadner(f, u, n, 7)])


@pytest.mark.parametrize(("table", "decimals"), [(TABLE_1, 2), (TABLE_2, 0)])
def test_the_papers_tables(table, decimals):
    f, u, n, *printed = np.array(table).T
    assert np.round([cmf(f, u, n), cme(f, u, n), ari(f, u, n)], decimals).tolist() == np.array(printed).tolist()


def test_the_averages_of_table_2():
    f, u, n = np.array(TABLE_2).T[:3]
    means = [index(f, u, n).round().mean() for index in (cmf, cme, ari)]
    assert means == pytest.approx([58.33, 71.33, 65.60 + 1 / 15], abs=0.005)


@each_index
@given(tallies)
def test_range_symmetry_and_side(index, tally):
    f, u, n = tally
    assert 0 <= index(f, u, n) <= 100
    assert index(f, u, n) + index(u, f, n) == pytest.approx(100)
    assert np.sign(index(f, u, n) - 50) == np.sign(f - u)


@each_index
def test_an_article_with_no_sentences_has_no_score(index):
    assert math.isnan(index(0, 0, 0))


def test_janis_fadner_weighs_by_the_whole_article():
    assert janis_fadner(3, 1, 1, 5) == 50 + 50 * 3 * 2 / (5 * 10)
    assert janis_fadner(3, 1, 1, 0) == cmf(3, 1, 1)
