import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from scoring.validation.agreement import Agreement, Reliability, agreement, consensus
from scoring.validation.report import report
from scoring.validation.study import Case, Study

TONES = st.sampled_from([-1, 0, 1])


@given(st.lists(st.tuples(*[TONES | st.just(np.nan)] * 4), min_size=1, max_size=30))
def test_alpha_is_that_of_the_krippendorff_package_whatever_is_missing(items):
    codes = np.array(items, dtype=float).T
    paired = codes[:, (~np.isnan(codes)).sum(axis=0) > 1]
    found = agreement(*codes)
    if len(np.unique(paired[~np.isnan(paired)])) < 2:
        assert found is None
    else:
        assert found.alpha == pytest.approx(krippendorff.alpha(codes, level_of_measurement="ordinal"))
        assert found.items == paired.shape[1]
        assert -1 <= found.low <= found.high <= 1


@given(st.lists(st.tuples(TONES, TONES), min_size=1, max_size=30))
def test_precision_recall_and_f1_are_those_of_scikit_learn(pairs):
    people, tool = np.array(pairs).T
    study = Study([Case("", {"Ona": tone}) for tone in people], {}).with_scores("tool", tool.astype(float))
    found = report(study).tools["tool"]
    options = {"labels": [-1, 0, 1], "zero_division": 0}
    weighted = precision_recall_fscore_support(people, tool, average="weighted", **options)[:3]
    assert (found.weighted.precision, found.weighted.recall, found.weighted.f1) == pytest.approx(weighted)
    by_tone = precision_recall_fscore_support(people, tool, **options)[2]
    assert [each.f1 for each in found.by_tone.values()] == pytest.approx(by_tone)


def test_the_interval_holds_the_true_alpha_about_95_times_in_100():
    random = np.random.default_rng(3)

    def sample(size):
        people = random.choice([-1, 0, 1], size, p=[0.25, 0.55, 0.2])
        return agreement(people, np.where(random.random(size) < 0.7, people, random.choice([-1, 0, 1], size)))

    truth = sample(500_000).alpha
    assert 0.91 <= np.mean([(found := sample(300)).low <= truth <= found.high for _ in range(200)]) <= 0.99


def test_verdicts_follow_the_two_thresholds():
    assert [Reliability.of(alpha) for alpha in (0.666, 0.667, 0.799, 0.8)] == [
        "unreliable",
        *["tentative"] * 2,
        "reliable",
    ]
    assert Agreement(0.9, 0.85, 0.95, 300).settled
    assert not Agreement(0.82, 0.76, 0.87, 300).settled
    assert not Agreement(1, 1, 1, 4).settled


@pytest.mark.parametrize(
    ("codes", "tone"),
    [({"A": 1, "B": -1, "C": -1}, -1), ({"A": 1, "B": -1, "C": 0}, 0), ({"B": -1, "A": 1}, 1), ({"A": 0}, 0)],
)
def test_several_coders_give_one_tone(codes, tone):
    assert consensus(codes) == tone
