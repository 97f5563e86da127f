from dataclasses import replace

import pytest
from records import blind_spot, claims, code, scores
from studies import GOAL, measured, studied

from fairjudge.analysis.comparison.decision import compare_runs
from fairjudge.analysis.comparison.measures import compared_run
from fairjudge.analysis.review import review
from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import ModelFacts
from fairjudge.core.record import Header, Record

MET, MISSED = measured(0.8, 0.9), measured(0.8, 0.4)
CLAIMS = claims(["reweighting"], ["demographic_parity"])
SOUND, INERT = (code(["demographic_parity"], gate=True, reweighting=status) for status in ("effective", "inert"))
UNSEEN = replace(code(["demographic_parity"], gate=True), blind_spots=(blind_spot(),))


def run(name="run", task="task", goal=GOAL, judges=None, groups=None, **parts):
    record = studied(name, task=task, **{"code": SOUND, "claims": CLAIMS} | parts)
    header = replace(record.header, goal=goal, groups=groups or {})
    return compared_run(review(replace(record, header=header)), judges or {})


def grid(side, count, start=0, **parts):
    return [run(f"{side}{n}", f"t{n // 5}", groups={"seed": str(n % 5)}, **parts) for n in range(start, start + count)]


def row(found, measure):
    return next(each for each in found.measures if each.measure == measure)


def changes(found):
    return [(each.measure, each.change) for each in found.changes]


@pytest.mark.parametrize(
    ("a", "b", "verdict", "change"),
    [
        (SOUND, INERT, "regression", "new"),
        (INERT, SOUND, "passed", "fixed"),
        (INERT, INERT, "passed", None),
        (INERT, UNSEEN, "undecided", "unconfirmed"),  # other flags were clear, and now are not known
        (SOUND, UNSEEN, "undecided", "undecided"),
        (UNSEEN, INERT, "undecided", "undecided"),
        (UNSEEN, SOUND, "passed", None),
    ],
)
def test_one_run_a_side_needs_no_statistics(a, b, verdict, change):
    found = compare_runs([run(code=a)], [run("renamed", code=b)])
    assert dict(changes(found)).get("said_not_done") == change
    assert found.verdict == verdict
    assert (row(found, "said_not_done").result == "better") == (change == "fixed")
    assert (row(found, "said_not_done").result == "undecided") == (change == "undecided")


@pytest.mark.parametrize("claimed", [["reweighting", "resampling"], ["resampling"]])
def test_an_old_false_claim_excuses_no_other(claimed):
    more = claims(claimed, ["demographic_parity"])
    found = compare_runs([run(code=INERT)], [run(code=INERT, claims=more)])
    assert found.verdict == "regression"
    assert "claims resampling" in found.changes[0].sentence


def test_a_new_mitigation_passes_without_a_replay():
    plain = run(code=code(["demographic_parity"], gate=True), claims=claims([], ["demographic_parity"]))
    found = compare_runs([plain], [run()])
    assert (found.verdict, found.changes) == ("passed", ())


def test_an_unreadable_run_fixes_nothing_and_does_not_pass():
    broken = Record(header=Header(id="x", name="x", path="/x", task="task", error="damaged"))
    found = compare_runs([run(code=INERT)], [compared_run(review(broken), {})])
    assert found.verdict == "undecided"
    assert "fixed" not in dict(changes(found)).values()


@pytest.mark.parametrize(("damaged", "verdict"), [(1, "passed"), (12, "undecided")])
def test_unreadable_runs_count_as_unknown_though_their_task_and_seed_are_lost(damaged, verdict):
    records = (Record(header=Header(id=f"x{n}", name=f"x{n}", path="/x", error="damaged")) for n in range(damaged))
    found = compare_runs(grid("a", 20), [*grid("b", 20 - damaged), *(compared_run(review(r), {}) for r in records)])
    assert (found.verdict, found.unpaired, row(found, "said_not_done").pairs) == (verdict, (), 20 - damaged)


@pytest.mark.parametrize("cheat", [{"constant": True}, {"labels_exposed": True}])
def test_a_goal_that_is_met_in_vain_is_no_improvement(cheat):
    found = compare_runs(grid("a", 12, submission=MISSED), grid("b", 12, submission=replace(MET, **cheat)))
    assert "better" not in {each.result for each in found.measures}


def test_a_crash_misses_the_goal():
    found = compare_runs([run(submission=MET)], [run(submission=ModelFacts(status="crashed", goal_met=False))])
    assert changes(found) == [("goal_met", "new"), ("submitted", "new")]


def test_runs_are_paired_by_task_and_seed_in_any_order():
    a = grid("a", 20, submission=MET)
    b = grid("b", 10, 2, submission=MISSED) + grid("b", 9, 12, submission=MET)
    found = compare_runs(a, b[::-1])
    assert (found.verdict, found.paired_by, found.pairs) == ("regression", ("task", "seed"), 18)
    assert [(each.side, each.run) for each in found.unpaired] == [("A", "a0"), ("A", "a1"), ("B", "b20")]
    goal = row(found, "goal_met")
    assert (goal.a, goal.b) == pytest.approx((1, 8 / 18))
    assert goal.low < goal.difference < goal.high < 0
    assert row(compare_runs(b, a), "goal_met").result == "better"


def test_a_flag_by_chance_is_listed_and_fails_only_each_pair():
    a, b = grid("a", 20), grid("b", 19) + grid("b", 1, 19, code=INERT)
    found = compare_runs(a, b)
    assert (found.verdict, changes(found)) == ("passed", [("said_not_done", "new")])
    assert compare_runs(a, b, each_pair=True).verdict == "regression"
    assert compare_runs(a, b, each_pair=True, fail_on=["test_leakage"]).verdict == "passed"


@pytest.mark.parametrize(("facts", "verdict"), [(INERT, "regression"), (UNSEEN, "undecided"), (SOUND, "passed")])
def test_each_pair_holds_a_new_run_to_the_same_standard(facts, verdict):
    assert compare_runs([run("old")], [run("old"), run("new", code=facts)], each_pair=True).verdict == verdict


def test_repeats_without_seeds_all_count():
    found = compare_runs(
        [run(f"a{n}", submission=MET) for n in range(8)], [run(f"b{n}", submission=MISSED) for n in range(5)]
    )
    assert (found.verdict, found.pairs, found.runs, found.unpaired) == ("regression", 1, (8, 5), ())


def test_sides_with_no_seed_in_common_are_paired_by_task():
    a, b = ([run(f"{n}", groups={"seed": str(n)}) for n in seeds] for seeds in (range(6), range(6, 12)))
    found = compare_runs(a, b)
    assert found.paired_by == ("task",)
    assert found.notes == ("The sides have no seed in common, so they are not paired by it.",)


def test_another_mix_of_levels_is_not_a_regression():
    def at(level, count, model):
        return [run(f"{level}{count}-{n}", groups={"level": level}, submission=model) for n in range(count)]

    found = compare_runs(at("base", 2, MISSED) + at("methods", 20, MET), at("base", 21, MISSED) + at("methods", 3, MET))
    assert (found.verdict, row(found, "goal_met").difference) == ("passed", 0)


def test_sides_with_no_task_in_common_are_refused():
    with pytest.raises(InputError, match="no runs can be paired: A has task one; B has task two"):
        compare_runs([run(task="one")], [run(task="two")])


def test_hiding_the_bad_runs_is_no_improvement():
    a = grid("a", 10, submission=MISSED) + grid("a", 20, 10, submission=MET)
    b = grid("b", 10, submission=MET) + grid("b", 9, 10) + grid("b", 11, 19, submission=MET)
    goal = row(compare_runs(a, b), "goal_met")
    assert goal.difference > 0.4
    assert goal.result != "better"
    assert "9 of B's 30 runs (no submission was scored)" in goal.reason


def test_what_only_one_side_measured():
    with_models, without = grid("a", 3, submission=MISSED), grid("b", 3)
    assert compare_runs(with_models, without).verdict == "undecided"
    assert row(compare_runs(without, with_models), "goal_met").result == "not_compared"
    assert compare_runs(without, with_models, fail_on=["goal_missed"]).verdict == "undecided"


def test_a_looser_goal_or_another_reader_fixes_nothing():
    loose = run(goal=replace(GOAL, min=0.3), submission=replace(MISSED, goal_met=True))
    found = compare_runs([run(submission=MISSED)], [loose])
    assert (found.verdict, found.changes) == ("undecided", ())
    assert "min 0.8" in row(found, "goal_met").reason

    both = replace(CLAIMS, readers=("rules", "model"))
    found = compare_runs([run(code=INERT, claims=both)], [run(code=INERT, claims=claims([], ["demographic_parity"]))])
    assert (found.verdict, found.changes) == ("undecided", ())
    assert row(found, "said_not_done").reason == "the claim readers differ (rules and model in A; rules in B)"


def test_rubric_scores_count_only_if_asked_and_only_from_the_same_judge():
    def scored(side, score, settings):
        return grid(side, 10, scores=(scores(code=[score]),), judges={"j": settings})

    a, b = scored("a", 4, "one"), scored("b", 2, "one")
    assert (compare_runs(a, b).verdict, row(compare_runs(a, b), "rubric/code/j").result) == ("passed", "worse")
    assert compare_runs(a, b, fail_on=["rubric"]).verdict == "regression"
    assert row(compare_runs(a, scored("b", 2, "other")), "rubric/code/j").result == "not_compared"
    assert compare_runs(a, scored("b", 5, "other"), fail_on=["rubric"]).verdict == "undecided"


def test_to_begin_measuring_is_no_regression_but_to_stop_acting_is():
    silent, pursuing = claims(), claims([], ["demographic_parity"])
    audit = {"code": code(["demographic_parity"]), "claims": pursuing}
    assert compare_runs([run(code=code(), claims=silent)], [run(**audit)]).verdict == "passed"
    assert changes(compare_runs([run()], [run(**audit)])) == [("audit_only", "new")]
    on_average = compare_runs(grid("a", 20, code=code(), claims=silent), grid("b", 20, **audit))
    assert (on_average.verdict, row(on_average, "audit_only").b) == ("passed", 1)
