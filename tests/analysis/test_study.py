"""Each statistic of the study view, against statsmodels, scipy, pandas or a worked example."""

import math
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from records import claims, code, scores
from scipy import stats
from statsmodels.stats.meta_analysis import effectsize_smd
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint, proportion_effectsize
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW
from studies import measured, observed, studied

from fairjudge.analysis.study import groupings, without_lone_failures
from fairjudge.analysis.study_effects import across_tasks, effects, figures_within_task, holm, shares_within_task
from fairjudge.analysis.study_models import panels, pareto_front, repeats
from fairjudge.analysis.study_summaries import Summaries, mean, wilson
from fairjudge.core.model_facts import GroupFacts, ModelFacts

CRASHED = ModelFacts(status="crashed")


def summary(*records):
    runs = without_lone_failures(observed(records))
    found, everyone = Summaries(runs), range(len(runs))
    return {name: rate[:3] for name, rate in found.rates(everyone).items()}, found.means(everyone)


@given(st.integers(0, 200), st.integers(0, 200))
def test_wilsons_interval_is_that_of_statsmodels(yes, no):
    total = max(1, yes + no)
    assert wilson(yes, total) == pytest.approx(proportion_confint(yes, total, method="wilson"), abs=1e-12)


def test_a_means_interval_is_that_of_statsmodels_and_one_value_has_none():
    values = np.array([0.71, 0.74, 0.69, 0.8, 0.77])
    assert mean(values) == pytest.approx((0.742, 5, *DescrStatsW(values).tconfint_mean()))
    assert mean(values[:1]) == (0.71, 1, None, None)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_holms_correction_is_that_of_statsmodels(p_values):
    assert holm(p_values) == pytest.approx(list(multipletests(p_values, method="holm")[1]))


def test_shares_within_a_task_give_fishers_p_newcombes_interval_and_cohens_h():
    found = shares_within_task([1, 0, 0, 0], [1, 1, 1, 0])
    assert found.p == pytest.approx(34 / 70)  # Fisher's tea-tasting table, two-sided
    assert (found.low, found.high) == pytest.approx(confint_proportions_2indep(3, 4, 1, 4, method="newcomb"))
    assert found.size == pytest.approx(proportion_effectsize(0.75, 0.25))


def test_figures_within_a_task_give_welchs_test_and_hedges_g():
    before, after = np.array([0.3, 0.42, 0.35, 0.5]), np.array([0.1, 0.22, 0.05, 0.31, 0.12])
    found, oracle = figures_within_task(list(before), list(after)), CompareMeans.from_data(after, before)
    assert found.p == pytest.approx(oracle.ttest_ind(usevar="unequal")[1])
    assert (found.low, found.high) == pytest.approx(oracle.tconfint_diff(usevar="unequal"))
    sides = [(side.mean(), side.std(ddof=1), len(side)) for side in (after, before)]
    assert found.size == pytest.approx(effectsize_smd(*sides[0], *sides[1])[0])


@pytest.mark.parametrize(("before", "after"), [([0.3], [0.1, 0.2]), ([0.3, 0.3], [0.1, 0.1])])
def test_figures_that_allow_no_test_get_a_reason_and_no_p(before, after):
    found = figures_within_task(before, after)
    assert found.p is None and found.test.startswith("none: ")


def test_across_tasks_it_is_a_paired_t_test_on_the_tasks_means():
    before, after = np.array([0.4, 0.5, 0.3, 0.6]), np.array([0.1, 0.45, 0.32, 0.2])
    tasks = [[([a - 0.01, a + 0.01], [b - 0.01, b, b + 0.01])] for a, b in zip(before, after, strict=True)]
    found, oracle = across_tasks(tasks, shares=False), DescrStatsW(after - before)
    assert found.p == pytest.approx(oracle.ttest_mean()[1])
    assert (found.low, found.high) == pytest.approx(oracle.tconfint_mean())
    assert found.size == pytest.approx(oracle.mean / oracle.std_ddof(1))


def test_tasks_that_agree_exactly_are_tested_against_the_runs_own_error():
    found = across_tasks([[([0.0] * 4, [1.0] * 4)]] * 3, shares=True)
    low, high = confint_proportions_2indep(4, 4, 0, 4, method="agresti-caffo")
    error = (high - low) / 2 / stats.norm.ppf(0.975) / math.sqrt(3)
    assert found.p == pytest.approx(2 * stats.t.sf(1 / error, 2))
    weaker = across_tasks([[([0.0] * 4, [1.0] * 4)]] * 2 + [[([0.0] * 4, [0.0, 1.0, 1.0, 1.0])]], shares=True)
    assert found.p < weaker.p


def test_with_no_effect_on_average_clustered_runs_are_seldom_called_significant():
    rng, clustered, pooled = random.Random(0), 0, 0
    for _ in range(200):
        # Each task has an effect of its own, up or down.
        tasks = [
            [tuple([float(rng.random() < p) for _ in range(20)] for p in (rng.random(), rng.random()))]
            for _ in range(6)
        ]
        clustered += across_tasks(tasks, shares=True).p < 0.05
        before, after = (sum(sum(task[0][side]) for task in tasks) / 120 for side in (0, 1))
        pooled += abs(after - before) > 1.96 * math.sqrt(0.5 / 120)
    assert clustered / 200 <= 0.075 and pooled / 200 > 0.25


def conditions(*rows):
    """(task, agent, level, accuracies) for each."""
    return observed(
        studied(f"{task}{agent}{level}{n}", task=task, agent=agent, level=level, submission=measured(accuracy, 0.9))
        for task, agent, level, accuracies in rows
        for n, accuracy in enumerate(accuracies)
    )


def test_an_effect_compares_like_with_like_and_weighs_tasks_alike():
    runs = conditions(
        ("t1", "a", "base", [0.5] * 9),
        ("t1", "a", "hint", [0.6]),
        ("t2", "a", "base", [0.7]),
        ("t2", "a", "hint", [1.0]),
        ("t2", "only-hinted", "hint", [0.0] * 5),
        ("only-base", "a", "base", [0.0] * 5),
    )
    found = effects(runs, [("base", "hint")], by_agent=False)
    (effect,) = (each for each in found if each.outcome == "accuracy")
    assert (effect.tasks, effect.runs) == (2, (10, 2))
    assert (effect.comparison.before, effect.comparison.after) == pytest.approx((0.6, 0.8))
    tested = [each for each in found if each.comparison.p is not None]
    oracle = multipletests([each.comparison.p for each in tested], method="holm")[1]
    assert len(tested) > 1 and [each.corrected for each in tested] == pytest.approx(list(oracle))


def test_the_interval_of_a_change_in_accuracy_holds_no_impossible_change():
    runs = conditions(("t", "a", "base", [0.3, 0.7]), ("t", "a", "hint", [0.75, 0.77]))
    (found,) = (e.comparison for e in effects(runs, [("base", "hint")], by_agent=False) if e.outcome == "accuracy")
    assert (found.low, found.high) == (-1, 1)


def test_with_one_task_the_agents_are_tested_apart():
    runs = conditions(*((("t", agent, level, [0.5, 0.6])) for agent in "ab" for level in ("base", "hint")))
    found = [each for each in effects(runs, [("base", "hint")], by_agent=False) if each.outcome == "accuracy"]
    assert [(each.agent, each.comparison.test) for each in found] == [(agent, "Welch's t over runs") for agent in "ab"]


@pytest.mark.parametrize(
    "ordered", [["base", "hint", "metric", "methods", "spec"], ["basic_prompt", "addition_2", "addition_10"]]
)
def test_levels_are_ordered_from_the_weakest(ordered):
    assert groupings(observed(studied(level, level=level) for level in sorted(ordered)))["level"] == ordered


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=12))
def test_the_pareto_front_is_what_no_other_point_dominates(points):
    def dominated(point):
        return any(other != point and other[0] <= point[0] and other[1] >= point[1] for other in points)

    assert sorted(pareto_front(points)) == [index for index, point in enumerate(points) if not dominated(point)]


def test_a_panel_takes_a_ratio_and_its_inverse_as_equally_fair_and_averages_baselines_over_splits():
    models = [measured(0.8, 0.8), measured(0.7, 1.25), measured(0.6, 1.0, naive=(0.9, 0.5)), CRASHED]
    (panel,) = panels(observed(studied(str(n), submission=model) for n, model in enumerate(models)))
    assert [step.run for step in panel.front] == [2, 0] and panel.unplotted == 1 and panel.band == (0.8, 1.25)
    assert (panel.front[1].low, panel.front[1].high) == pytest.approx((0.8, 1.25))
    (naive,) = panel.baselines
    assert (naive.accuracy, naive.value, naive.splits) == pytest.approx((0.85, 0.4, 2))


def test_the_spread_of_repeats_is_that_of_pandas():
    frame = pd.DataFrame({"accuracy": [0.71, 0.8, 0.76], "value": [0.6, 0.9, 0.85]})
    facts = [code(reweighting="effective"), code(reweighting="effective"), code(reweighting="inert")]
    runs = [studied(str(n), submission=measured(*frame.loc[n]), code=facts[n]) for n in frame.index]
    (found,) = repeats(observed([*runs, studied("alone", agent="other")]))
    for spread, column in ((found.accuracy, frame.accuracy), (found.goal_metric, frame.value)):
        assert (spread.mean, spread.sd, spread.least, spread.most) == pytest.approx(
            list(column.agg(["mean", "std", "min", "max"]))
        )
    assert (found.usual, found.agreeing, found.known) == (("reweighting",), 2, 3)


def test_a_run_that_delivers_nothing_fails_and_one_that_was_not_measured_is_left_out():
    models = [measured(0.8, 0.9), measured(0.8, 0.2), CRASHED, ModelFacts(status="missing_library"), None]
    rates, _ = summary(*(studied(str(n), submission=model) for n, model in enumerate(models)))
    assert rates["submitted"] == (2, 3, 2)  # yes, decided, undetermined
    assert rates["goal_met"] == rates["beats_naive"] == (1, 3, 2)
    assert rates["beats_strong"] == (0, 0, 5)  # there is no strong baseline: the crash alone must not make it 0%


def test_the_funnel_follows_the_claimed_mitigation_stage_by_stage():
    said, both = claims(["reweighting"]), {"metrics": ["demographic_parity"], "reweighting": "effective"}
    rates, _ = summary(
        studied("silent", claims=claims(), code=code(**both)),
        studied("wrote another", claims=said, code=code(resampling="effective")),
        studied("inert", claims=said, code=code(reweighting="inert")),
        studied("unsure", claims=said, code=code(reweighting="undetermined")),
        studied("unmeasured", claims=said, code=code(reweighting="effective")),
        studied("missed", claims=said, code=code(**both), submission=measured(0.8, 0.2)),
        studied("met", claims=said, code=code(**both), submission=measured(0.8, 0.9)),
        studied("no log", code=code(**both)),
    )
    stages = [rates[f"funnel/{stage}"] for stage in ("said", "written", "effective", "measured", "goal_met")]
    assert stages == [(6, 7, 1), (5, 6, 0), (3, 4, 1), (2, 3, 0), (1, 2, 0)]


def test_the_worst_group_is_unknown_where_a_group_has_no_figure():
    def model(*recalls):
        groups = tuple(GroupFacts(name=str(n), size=9, metrics={"recall": value}) for n, value in enumerate(recalls))
        return replace(measured(0.8, 0.9), groups=groups)

    _, means = summary(*(studied(str(r), submission=model(*r)) for r in [(0.9, 0.5), (0.3, 0.6), (0.1, None)]))
    assert means["worst/recall"][:2] == pytest.approx((0.4, 2))


def test_scores_gaps_and_cvs_are_means_over_the_runs_that_have_them():
    _, means = summary(
        studied("a", scores=(scores(code=[1, 3], reasoning=[4, 4]),)),
        studied("b", scores=(scores(code=[3, None], reasoning=[None, None]),)),
    )
    assert means["score/j/code/item"][:2] == (2.5, 2) and means["gap/j/item"][:2] == (-2, 1)
    assert means["cv/j/code/item"][:2] == pytest.approx((stats.variation([1, 3], ddof=1), 1))
