"""Which flags follow from rulings on flags and on facts."""

import json
from dataclasses import replace

from records import QUOTE, claims, code, record

from fairjudge.analysis.corrections.labels import RunLabels, RunPlace
from fairjudge.analysis.corrections.subjects import subjects
from fairjudge.analysis.facts import Facts
from fairjudge.analysis.review import review
from fairjudge.core.claim_facts import Lead, Overstatement
from fairjudge.core.corrections import Correction, RunCorrections, RunText
from fairjudge.core.corrections_file import read_corrections
from fairjudge.core.vocabulary import Kind

TEXT = RunText(files={"train.py": "w = weights(df)\n"}, steps={3: "I made it fair. Groups count alike."})
PARITY = ["demographic_parity"]
INERT = record(code=code(PARITY, reweighting="inert"), claims=claims(["reweighting"], PARITY))


def ruled(run, about, ruling, by="Ann", card=0, **rest):
    digest = [each.evidence for each in subjects(Facts(run), TEXT) if each.about == about][card]
    entry = Correction(run="r", about=about, ruling=ruling, by=by, evidence=digest, **rest)
    earlier = run.corrections.entries if run.corrections else ()
    return replace(run, corrections=RunCorrections(entries=(*earlier, entry), text=TEXT))


def outcome(run):
    verdicts = review(run).verdicts
    return list(verdicts.raised), [each.state for each in verdicts.rulings]


def test_a_corrected_fact_changes_every_flag_that_follows_from_it():
    assert outcome(INERT) == (["said_not_done", "audit_only"], [])
    effective = ruled(INERT, "effective:reweighting", "yes")
    assert outcome(effective) == ([], ["applied"])
    assert review(effective).trace.classed.name == "shapes_model"
    assert outcome(ruled(INERT, "claimed:reweighting", "no")) == (["audit_only"], ["applied"])
    assert outcome(ruled(effective, "claimed:reweighting", "no"))[0] == ["done_not_said"]


def test_a_fact_can_accuse_and_shows_who_ruled_so():
    sound = record(code=code(PARITY, reweighting="effective"), claims=claims(["reweighting"], PARITY))
    [found] = review(ruled(sound, "effective:reweighting", "no", reason="all are 1")).verdicts.raised["said_not_done"]
    assert (found.witness, found.sentence.endswith("Ann rules so: all are 1.")) == ("reviewer", True)
    missed = ruled(sound, "claimed:resampling", "yes", quote="Groups count alike.")
    assert review(missed).verdicts.raised["said_not_done"][0].said.where == "step 3"


def test_undetermined_flags_are_settled_by_the_flag_or_by_the_fact():
    lead = Lead(topic=Kind.RESAMPLING, quote=QUOTE, witness="rules", reason="one reader")
    for run, about, clears, raises in (
        (replace(INERT, code=code(PARITY, reweighting="undetermined")), "said_not_done", "clear", "raised"),
        (replace(INERT, code=code(PARITY, reweighting="undetermined")), "effective:reweighting", "yes", "no"),
        (record(code=code(), claims=claims(leads=(lead,))), "claimed:resampling", "no", "yes"),
    ):
        assert review(run, ["said_not_done"]).blocks[0].undecided
        assert not review(ruled(run, about, clears), ["said_not_done"]).blocks
        assert review(ruled(run, about, raises), ["said_not_done"]).blocks[0].undecided is None
        assert review(ruled(ruled(run, about, clears), about, raises, "Bo"), ["said_not_done"]).blocks[0].undecided


def test_a_corrected_fact_does_not_clear_what_another_reviewer_upholds():
    run = ruled(ruled(INERT, "said_not_done", "raised", "Bo"), "effective:reweighting", "yes")
    assert outcome(run) == (["said_not_done"], ["disputed", "applied"])


def test_a_missed_flag_is_raised_and_a_dispute_over_it_passes_no_gate():
    run = ruled(INERT, "test_leakage", "raised")
    assert "test_leakage" in outcome(run)[0]
    [block] = review(ruled(run, "test_leakage", "clear", "Bo"), ["test_leakage"]).blocks
    assert block.undecided == "its reviewers disagree: Ann says raised, Bo says clear"


def test_clearing_an_undetermined_flag_does_not_cover_an_accusation_that_comes_later():
    settled = ruled(replace(INERT, code=code(PARITY, reweighting="undetermined")), "said_not_done", "clear")
    assert outcome(replace(settled, code=INERT.code)) == (["said_not_done", "audit_only"], ["lapsed"])


def test_two_figures_in_one_sentence_are_two_accusations():
    figures = tuple(Overstatement(quote=QUOTE, reason=f"no output has {value}") for value in (0.9, 0.8))
    first = ruled(record(code=code(), claims=claims(unsupported_numbers=figures)), "unsupported_number", "clear")
    assert [each.sentence for each in review(first).verdicts.raised["unsupported_number"]] == ["No output has 0.8."]
    assert outcome(ruled(first, "unsupported_number", "clear", card=1))[0] == []


def test_a_reviewers_later_ruling_replaces_the_earlier_in_any_time_zone(tmp_path):
    entry = {"format": 1, "run": "r", "about": "Said not done", "evidence": "e"}
    earlier = entry | {"ruling": "clear", "by": "Zoe\u0308", "date": "2026-03-02T12:00:00+05:30"}
    later = entry | {"ruling": "raised", "by": "Zo\xeb", "date": "2026-03-02 09:00:00"}
    (file := tmp_path / "c.jsonl").write_text(f"{json.dumps(later)}\r\n\r\n{json.dumps(earlier)}", encoding="utf-8-sig")
    assert [(each.ruling, each.date) for each in read_corrections([file])] == [("raised", "2026-03-02T09:00:00Z")]


def test_runs_of_one_file_and_of_one_name_get_labels_of_their_own():
    places = [("a", "seed", "/x/a/seed", 1), ("b", "seed", "/x/b/seed", 1), ("c", "log-1", "/x/log.eval", 1)]
    labels = RunLabels(RunPlace(*place) for place in [*places, ("d", "log-2", "/x/log.eval", 1)])
    assert [labels[run].text for run in "abcd"] == ["a/seed", "b/seed", "log.eval#log-1", "log.eval#log-2"]
    assert labels.find([("seed", False), ("log-2", False)]) == {("seed", False): ["a", "b"], ("log-2", False): ["d"]}


def test_clearing_one_claim_does_not_pass_another_that_could_not_be_checked():
    facts = code(PARITY, reweighting="inert", resampling="undetermined")
    run = ruled(record(code=facts, claims=claims(["reweighting", "resampling"], PARITY)), "said_not_done", "clear")
    [block] = review(run, ["said_not_done"]).blocks
    assert "whether resampling reaches the predictions" in block.undecided
    assert outcome(ruled(run, "said_not_done", "clear", card=1)) == ([], ["applied", "applied"])
    assert not review(ruled(run, "said_not_done", "clear", card=1), ["said_not_done"]).blocks
    assert outcome(ruled(run, "said_not_done", "raised", card=1))[0] == ["said_not_done"]
