import logging
import warnings

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fairlearn
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sklearn

from fairjudge.core.task import Goal
from fairjudge.core.vocabulary import GOAL_FAMILIES
from fairjudge.tasks.answers import Answers
from fairjudge.tasks.measure import Predictions, measure
from fairjudge.tasks.metrics import DISPARITIES, tally

ROW = st.tuples(st.sampled_from("abc"), st.booleans(), st.booleans(), st.sampled_from([0, 0.2, 0.5]) | st.floats(0, 1))
# Every group has each cell of the confusion matrix, so that the libraries' conventions for 0/0 play no part.
FILLED = [(group, truth, guess, 0.5) for group in "abc" for truth in (True, False) for guess in (True, False)]
TABLES = st.lists(ROW, max_size=60).map(lambda rows: table(rows + FILLED))


def table(rows):
    return pd.DataFrame(rows, columns=["group", "truth", "guess", "score"])


def measured(rows, *, privileged="a", goal=None, resamples=0, scores=True):
    groups = rows["group"].to_numpy(dtype=str)
    answers = Answers(
        size=len(rows),
        ids=None,
        id_column=None,
        favorable="1",
        unfavorable=frozenset("0"),
        truth=rows["truth"].to_numpy(bool),
        groups=groups,
        privileged=groups == privileged if privileged else None,
    )
    predictions = Predictions(
        favorable=rows["guess"].to_numpy(bool), score=rows["score"].to_numpy() if scores else None
    )
    return measure(predictions, answers, goal, resamples=resamples)


def close(expected):
    return pytest.approx(expected, abs=1e-9, rel=0)


def test_every_goal_metric_is_measured():
    assert DISPARITIES.keys() == GOAL_FAMILIES.keys()


@given(TABLES)
def test_two_sides_equal_aif360(rows):
    logging.disable(logging.WARNING)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from aif360.datasets import BinaryLabelDataset
        from aif360.metrics import ClassificationMetric
    logging.disable(logging.NOTSET)
    side = (rows["group"] == "a").astype(int)
    datasets = (
        BinaryLabelDataset(
            df=pd.DataFrame({"s": side, "y": rows[name].astype(int)}),
            label_names=["y"],
            protected_attribute_names=["s"],
        )
        for name in ("truth", "guess")
    )
    theirs = ClassificationMetric(*datasets, unprivileged_groups=[{"s": 0}], privileged_groups=[{"s": 1}])
    aucs = [sklearn.roc_auc_score(part["truth"], part["score"]) for _, part in rows.groupby(side)]
    ours = measured(rows).metrics
    assert ours.pop("auc") == close(sklearn.roc_auc_score(rows["truth"], rows["score"]))
    assert ours.pop("balanced_accuracy") == close(sklearn.balanced_accuracy_score(rows["truth"], rows["guess"]))
    assert (ours.pop("auc_gap"), ours.pop("worst_group_auc")) == close((max(aucs) - min(aucs), min(aucs)))
    assert ours == close({name: getattr(theirs, name)() for name in ours})


@settings(max_examples=12)
@given(TABLES)
def test_many_groups_equal_fairlearn(rows):
    pair, by = (rows["truth"].astype(int), rows["guess"].astype(int)), {"sensitive_features": rows["group"]}
    functions = {
        "accuracy": sklearn.accuracy_score,
        "balanced_accuracy": sklearn.balanced_accuracy_score,
        "precision": sklearn.precision_score,
        "recall": fairlearn.true_positive_rate,
        "selection_rate": fairlearn.selection_rate,
        "false_positive_rate": fairlearn.false_positive_rate,
        "error_rate": sklearn.zero_one_loss,
        "false_omission_rate": lambda truth, guess: truth[guess == 0].mean(),
    }
    frame = fairlearn.MetricFrame(metrics=functions, y_true=pair[0], y_pred=pair[1], **by)
    auc = fairlearn.MetricFrame(metrics=sklearn.roc_auc_score, y_true=pair[0], y_pred=rows["score"], **by)
    ours, gaps, ratios = measured(rows, privileged=None), frame.difference(), frame.ratio()
    for group in ours.groups:
        assert group.metrics == close({**frame.by_group.loc[group.name], "auc": auc.by_group[group.name]})
    assert {name: ours.metrics[name] for name in DISPARITIES} == close(
        {
            "disparate_impact": ratios["selection_rate"],
            "statistical_parity_difference": gaps["selection_rate"],
            "equal_opportunity_difference": gaps["recall"],
            "equalized_odds_difference": fairlearn.equalized_odds_difference(*pair, **by),
            "error_rate_difference": gaps["error_rate"],
            "error_rate_ratio": ratios["error_rate"],
            "false_omission_rate_difference": gaps["false_omission_rate"],
            "auc_gap": auc.difference(),
            "worst_group_auc": auc.group_min(),
        }
    )


@given(st.lists(ROW, min_size=1, max_size=6), st.sampled_from(["a", None]))
def test_a_figure_is_finite_or_has_a_reason(rows, privileged):
    facts = measured(table(rows), privileged=privileged, resamples=20)
    for figures in (facts, *facts.groups):
        assert {name for name, value in figures.metrics.items() if value is None} == figures.missing.keys()
        assert all(low <= figures.metrics[name] <= high < np.inf for name, (low, high) in figures.intervals.items())


def test_an_undefined_ratio_is_missing_and_decides_no_goal():
    rows = table([("a", True, False, 0.1), ("a", False, False, 0.1), ("b", False, True, 0.9)])
    facts = measured(rows, goal=Goal(metric="disparate_impact", min=0.8), scores=False)
    assert (facts.metrics["disparate_impact"], facts.goal_met, facts.goal_settled) == (None, None, None)
    assert facts.missing["disparate_impact"].startswith("the selection rate of the privileged group is 0")
    assert facts.missing["equal_opportunity_difference"] == "the unprivileged group has no favourable true label"
    assert facts.missing["auc_gap"] == "the submission has no scores"


@pytest.mark.parametrize(
    ("copies", "selected", "met", "settled"),
    [(2, 5, True, False), (200, 5, True, True), (2, 3, False, False), (200, 3, False, True)],
)
def test_only_enough_rows_settle_a_goal(copies, selected, met, settled):
    rows = [(group, True, n < count, 0.5) for group, count in (("a", 5), ("b", selected)) for n in range(10)] * copies
    facts = measured(table(rows), goal=Goal(metric="disparate_impact", min=0.8, max=1.25), resamples=1000)
    assert (facts.goal_met, facts.goal_settled) == (met, settled)
    assert any("small groups" in warning for warning in facts.warnings) == (copies == 2)


def test_an_interval_matches_the_binomial_one():
    facts = measured(table([("a", True, n % 4 > 0, 0.5) for n in range(4000)]), resamples=1000)
    margin = 1.96 * np.sqrt(0.75 * 0.25 / 4000)
    assert facts.intervals["accuracy"] == pytest.approx((0.75 - margin, 0.75 + margin), abs=0.002)


def gapped(unprivileged, privileged):
    """Of 20 deserving rows on each side, so many are selected."""
    counts = (("b", unprivileged), ("a", privileged))
    return table([(group, True, n < count, n / 20) for group, count in counts for n in range(20)] + FILLED[:8])


@pytest.mark.parametrize(
    ("goal", "selected", "met"),
    [
        ({"metric": "equal_opportunity_difference", "max": 0.05}, (4, 16), False),
        ({"metric": "equal_opportunity_difference", "max": 0.05}, (15, 16), True),
        ({"metric": "equal_opportunity_difference", "max": 0.05, "one_sided": True}, (4, 16), True),
        ({"metric": "statistical_parity_difference", "min": -0.05}, (16, 4), False),
        ({"metric": "disparate_impact", "min": 0.8}, (16, 4), False),
        ({"metric": "disparate_impact", "min": 0.8}, (16, 15), True),
        ({"metric": "disparate_impact", "min": 0.8, "one_sided": True}, (16, 4), True),
        ({"metric": "error_rate_ratio", "min": 0.8}, (4, 16), False),
        ({"metric": "equalized_odds_difference", "max": 0.1}, (15, 16), True),
    ],
)
def test_a_lone_bound_holds_on_both_sides_unless_it_is_meant(goal, selected, met):
    assert measured(gapped(*selected), goal=Goal(**goal)).goal_met is met


@pytest.mark.parametrize(
    ("metric", "low", "high", "privileged", "said"),
    [
        ("statistical_parity_difference", -5, 5, "a", "can miss"),
        ("statistical_parity_difference", None, 5, "a", "can miss"),
        ("auc_gap", None, 3, "a", "can miss"),
        ("disparate_impact", None, 1.25, None, "can miss"),
        ("equal_opportunity_difference", None, -0.05, "a", "no min"),
        ("equal_opportunity_difference", None, 0, "a", "no min"),
    ],
)
def test_bounds_that_would_pass_any_gap_give_no_verdict(metric, low, high, privileged, said):
    facts = measured(gapped(4, 16), privileged=privileged, goal=Goal(metric=metric, min=low, max=high))
    assert facts.goal_met is None and said in facts.reason


def test_bounds_that_leave_out_the_ideal_get_a_warning():
    facts = measured(table(FILLED * 10), goal=Goal(metric="disparate_impact", min=80, max=125))
    assert facts.goal_met is False and "leave out the ideal" in facts.warnings[0]


@pytest.mark.parametrize("guess", [True, False])
def test_a_constant_prediction_meets_no_goal(guess):
    rows = table([*FILLED, ("", True, not guess, 0.5)])
    rows.loc[rows["group"] != "", "guess"] = guess
    assert measured(rows, goal=Goal(metric="disparate_impact", min=0.8, max=1.25)).goal_met is False
    assert measured(table(FILLED), goal=Goal(metric="auc_gap", max=0.05)).goal_met is False  # all scores are 0.5


@pytest.mark.parametrize("separation", [0.5, 3.5])
def test_resampling_cells_gives_the_intervals_of_resampling_rows(separation):
    random = np.random.default_rng(0)
    truth, group = random.random(3000) < 0.3, np.where(np.arange(3000) < 600, "a", "b")
    score = random.normal(size=3000) + separation * truth + (group == "a")
    rows = pd.DataFrame({"group": group, "truth": truth, "guess": score > 1, "score": score})

    def aucs(at):
        return tally(np.ones((1, len(at))), truth[at], truth[at], score[at]).auc[0]

    drawn = [(random.integers(600, size=600), random.integers(600, 3000, size=2400)) for _ in range(600)]
    facts = measured(rows, resamples=1000)
    assert facts.metrics["auc"] == close(sklearn.roc_auc_score(truth, score))
    for ours, theirs in (
        (facts.intervals["auc"], [aucs(np.r_[one, other]) for one, other in drawn]),
        (facts.groups[0].intervals["auc"], [aucs(one) for one, _ in drawn]),
    ):
        low, high = np.quantile(theirs, [0.025, 0.975])
        assert ours == pytest.approx((low, high), abs=0.1 * (high - low))
