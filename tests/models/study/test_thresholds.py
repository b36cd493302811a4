import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from models.study.thresholds import by_rule, by_sensitivity, curve, measure

# score     9  8  7  6  5  4  3  2  1  0  -1 -2
AT_RISK = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]
TINY = curve(np.arange(9.0, -3, -1), np.array(AT_RISK, bool))

# Few distinct scores, so that ties are common.
samples = st.lists(st.tuples(st.integers(0, 6), st.booleans()), min_size=2, max_size=40).filter(
    lambda rows: len({at_risk for _, at_risk in rows}) == 2
)


def test_the_three_rules_on_a_tiny_table():
    # At 9, F1 is 2/3 either way. At 4 it is 5/6 with balanced classes, and 1/2 with natural ones.
    assert by_rule(TINY, balanced=True).tolist() == [4, 7, 4]
    assert by_rule(TINY, balanced=False).tolist() == [9, 7, 9]


def test_the_compromise_gives_up_a_little_f1_for_fewer_false_positives():
    at_risk = np.array([1] + [0] * 9 + [1, 0], bool)  # F1 is 0.667 at 11, and 0.690 at 1
    assert by_rule(curve(np.arange(11.0, -1, -1), at_risk), True).tolist() == [1, 9, 11]


def test_a_target_sensitivity_takes_the_highest_threshold_that_reaches_it():
    assert by_sensitivity(TINY, np.array([0.1, 0.5, 0.55, 1])).tolist() == [9, 9, 4, 4]


@given(samples, st.sampled_from([-1, 0, 2.5, 3, 6, np.inf]))
def test_metrics_equal_scikit_learns(rows, threshold):
    scores, at_risk = map(np.array, zip(*rows, strict=True))
    flagged = scores >= threshold
    expected = [
        metrics.roc_auc_score(at_risk, scores),
        metrics.recall_score(at_risk, flagged),
        metrics.precision_score(at_risk, flagged, zero_division=np.nan),
        metrics.accuracy_score(at_risk, flagged),
        metrics.f1_score(at_risk, flagged),
        flagged[~at_risk].mean(),
    ]
    (measured,) = measure(curve(scores, at_risk), np.array([threshold]))
    assert measured == pytest.approx(expected, nan_ok=True)


@given(samples)
def test_ties_never_push_false_positives_past_a_fifth(rows):
    scores, at_risk = map(np.array, zip(*rows, strict=True))
    threshold = by_rule(curve(scores, at_risk), True)[1]
    assert (scores[~at_risk] >= threshold).mean() <= 0.2
    lower = scores[scores < threshold]
    assert not len(lower) or (scores[~at_risk] >= lower.max()).mean() > 0.2
