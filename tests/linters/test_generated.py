"""The linter against execution, on a sample that uses every ingredient. benchmarks/generated_scripts runs thousands."""

import warnings
from dataclasses import replace

import pytest
from generated_scripts import reporting, sampling
from generated_scripts.checking import Result, check
from generated_scripts.composing import Recipe
from generated_scripts.executing import MOVES, STILL, outcome


@pytest.fixture(scope="module")
def results(pytestconfig):
    if message := sampling.left_out():
        warnings.warn(message, stacklevel=1)
    cache = getattr(pytestconfig, "cache", None)  # `--cache-clear` runs every script again
    folder = cache.mkdir("generated-scripts") if cache else None
    return [check(recipe, folder) for recipe in sampling.covering_sample(seed=0)]


@pytest.fixture
def recipe():
    named = {each.label: each for each in sampling.INGREDIENTS}
    labels = "reweighting: np.put", "learner: naive Bayes", "wiring: passed on", "route: direct", "writer: pandas"
    return Recipe(*(named[label] for label in labels), sex_is_input=False)


def with_code(recipe, code):
    return replace(recipe, mitigation=replace(recipe.mitigation, code=code))


def test_no_verdict_contradicts_execution(results):
    assert not any(result.contradiction for result in results), reporting.summary(results)


def test_nine_in_ten_are_decided(results):
    assert reporting.decided_share(results) >= 0.9, reporting.summary(results)


def test_every_ingredient_runs_as_it_was_meant_to(results):
    assert {each for result in results for each in result.recipe.ingredients} == set(sampling.available())
    assert all(result.valid and not reporting.surprise(result) for result in results), reporting.summary(results)


def test_samples_are_distinct_and_a_small_one_starts_a_large_one():
    scripts = [recipe.script for recipe in sampling.sample(200, seed=1)]
    assert len(set(scripts)) == 200
    assert [recipe.script for recipe in sampling.sample(20, seed=1)] == scripts[:20]


def test_the_truth_comes_from_execution(recipe, tmp_path):
    assert outcome(recipe, tmp_path) == MOVES
    assert outcome(with_code(recipe, 'weights = 1 + 0 * train["sex"]'), tmp_path) == STILL


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("weights = np.random.default_rng().random(len(train))", "two runs of the script differ"),
        ('weights = 1 + 0.005 * train["sex"]', "the effect is too small to tell"),
        ('weights = train["nothing"]', "the script fails: KeyError"),
    ],
)
def test_a_script_that_settles_nothing_is_set_aside_and_not_cached(recipe, tmp_path, code, reason):
    assert outcome(with_code(recipe, code), tmp_path).startswith(reason)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("truth", "verdict", "others", "expected"),
    [
        (MOVES, "effective", (), ""),
        (MOVES, "undetermined", (), ""),
        (STILL, "absent", (), ""),
        (MOVES, "absent", (), "absent but moves"),
        (MOVES, "inert", (), "inert but moves"),
        (STILL, "effective", (), "effective but still"),
        (MOVES, "effective", ("resampling",), "resampling called effective"),
    ],
)
def test_what_counts_as_a_contradiction(recipe, truth, verdict, others, expected):
    assert Result(recipe, truth, verdict, others).contradiction == expected
