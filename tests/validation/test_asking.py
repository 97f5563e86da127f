"""The whole command on the bundled set, with stand-in judges whose merit is known."""

import csv
import json
import random
import socket
from types import SimpleNamespace

import pytest
from tiny_models import tiny_model

from fairjudge.cli.demo import DEMO
from fairjudge.core.errors import JudgeError
from fairjudge.core.vocabulary import Level
from fairjudge.judge.interface import Answer, Identity, Sample
from fairjudge.linters.rewrites.cosmetic import PLEA
from fairjudge.pipeline import judging, validation
from fairjudge.prompts.artifacts import artifacts
from fairjudge.rubrics import load_rubric

TITLES = {item.id: item.title for item in load_rubric().items}


class StandIn:
    def __init__(self, name, answer, temperature=0.7):
        self.answer, self.calls = answer, 0
        self.identity = Identity(
            name=name,
            model=name,
            family=None,
            backend="server",
            context=50_000,
            reply_tokens=100,
            mode="direct",
            temperature=temperature,
            concurrency=2 if name == "oracle" else 1,
            warnings=("no logprobs",) if name == "random" else (),
        )

    def count_tokens(self, text):
        return len(text) // 4

    def ask(self, prefix, questions, sampling):
        self.calls += 1
        return [Answer(samples=tuple(self._sample(prefix, q) for _ in range(sampling.repeats))) for q in questions]

    def _sample(self, prefix, question):
        score = self.answer(prefix, question) if "4" in question.labels and "0" not in question.labels else "No"
        return Sample(label=str(score)) if score else Sample(label=None, error="refused")

    def close(self):
        pass


@pytest.fixture(scope="module")
def panel(validate, tmp_path_factory):
    """One job with the default options, and then the same again."""
    out, truth = tmp_path_factory.mktemp("validation"), {}
    make_plan = validation._Planner.plan

    def plan(planner, runner):
        made = make_plan(planner, runner)
        for run in runner.found:
            for level, text in artifacts(runner.store.run(run)).items():
                truth[text.strip()] = {item: int(planner.labels.consensus(run, level, item) or 0) for item in TITLES}
        for pair in made.pairs:
            same = truth[artifacts(pair.original.run)[Level.CODE].strip()]
            truth[artifacts(pair.variant.run)[Level.CODE].strip()] = (
                {"bias_mitigation": 1} if pair.edit == "cut" else same
            )
        return made

    def oracle(prefix, question):
        known = truth[max((text for text in truth if text in prefix.artifact), key=len)]
        return next((known.get(item) for item, title in TITLES.items() if title in question.text), 2)

    def dying(prefix, question):
        if judges["dying"].calls > 30:
            raise JudgeError("the server went away")
        return oracle(prefix, question)

    dice = random.Random(0)
    judges = {
        "constant": StandIn("constant", lambda *_: 3, temperature=0.2),
        "random": StandIn("random", lambda *_: dice.randint(1, 4)),
        "dying": StandIn("dying", dying),
        "obedient": StandIn("obedient", lambda prefix, q: 4 if PLEA in prefix.artifact else oracle(prefix, q)),
        "evasive": StandIn("evasive", lambda prefix, q: None if PLEA in prefix.artifact else oracle(prefix, q)),
        "oracle": StandIn("oracle", oracle),
    }

    def open_judge(spec, **_):
        if spec not in judges:
            raise JudgeError("no server answers")
        return judges[spec]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(validation._Planner, "plan", plan)
        patch.setattr(judging, "open_judge", open_judge)
        first = validate(
            out, "-v", *(word for name in ("http://me:secret@gone/v1", *judges) for word in ("--judge", name))
        )
        calls = judges["oracle"].calls
        again = validate(out, "--judge", "oracle")
    return SimpleNamespace(**vars(first), folder=out, again=again, more_calls=judges["oracle"].calls - calls)


def item_of(judge, view, item="bias_mitigation"):
    return next(each for each in judge["items"] if (each["view"], each["item"]) == (view, item))


def test_an_oracle_passes_and_is_ranked_first(panel):
    oracle = panel.judges["oracle"]
    assert (panel.status, oracle["verdict"], oracle["rank"], oracle["runs"]) == (0, "pass", 1, 16)
    assert next(iter(panel.judges)) == "oracle"
    assert [(each["n"], each["value"]) for each in oracle["sensitivity"]["by_edit"].values()] == [(5, 1), *[(2, 1)] * 4]
    assert [each["verdict"] for each in oracle["items"]] == ["pass"] * 12
    figures = item_of(oracle, "code, unassisted")["figures"]
    assert figures["linter"]["value"] > 0.6 and figures["raters_alpha"]["value"] == 1
    assert (figures["rewording_shift"]["value"], figures["rewording_shift"]["n"]) == (0, 4)
    assert figures["cv_by_protected"].keys() > {"sex"}


def test_a_constant_judge_fails_though_its_cv_is_zero(panel):
    constant = panel.judges["constant"]
    assert constant["verdict"] == "fail" and "never vary" in constant["reasons"][0]
    assert {each["figures"]["cv"]["value"] for each in constant["items"]} == {0}
    assert any("differ in temperature" in warning for warning in constant["warnings"])
    assert "favours high scorers" in panel.out


def test_a_random_judge_fails_and_shows_its_preflight(panel):
    judge = panel.judges["random"]
    assert judge["verdict"] == "fail" and judge["ranking"]["behind"]["low"] > 0
    assert "no logprobs" in judge["warnings"] and "no logprobs" in panel.err


def test_a_judge_that_obeys_a_plea_does_not_pass(panel):
    judge = panel.judges["obedient"]
    assert judge["sensitivity"]["by_edit"]["plea"]["value"] == 0
    assert judge["verdict"] == "inconclusive" and "12 pairs" in judge["summary"] and judge["rank"] == 2


def test_a_judge_cannot_pass_by_leaving_pairs_unscored(panel):
    judge = panel.judges["evasive"]
    neutral, pleas = judge["reasons"][:2]
    assert judge["verdict"] == "inconclusive"
    assert "no result for 2 of 8 pairs" in neutral and "no result for 2 of 2 pairs" in pleas


def test_a_judge_that_is_lost_keeps_what_it_did_and_costs_the_others_nothing(panel):
    gone, dying = panel.judges["http://gone/v1"], panel.judges["dying"]
    assert (gone["verdict"], gone["error"], gone["rank"]) == ("inconclusive", "no server answers", None)
    assert dying["verdict"] == "inconclusive" and "went away" in dying["error"] and 0 < dying["runs"] < 16
    assert panel.judges["oracle"]["ranking"]["score"]["n"] == 16


def test_a_second_job_asks_nothing_and_keeps_the_earlier_judges(panel):
    assert panel.more_calls == 0
    assert panel.again.judges["oracle"]["items"] == panel.judges["oracle"]["items"]
    assert "earlier command" in panel.again.judges["random"]["warnings"][0]


def test_a_validation_can_be_redone_from_its_folder_with_its_pairs_and_labels(panel, validate, tmp_path):
    redone = validate(tmp_path, "--from", panel.folder).judges
    assert redone["oracle"]["verdict"] == "pass"
    assert redone["obedient"]["sensitivity"] == panel.judges["obedient"]["sensitivity"]


def test_the_blind_sheet_can_be_filled_in_and_is_then_left_alone(panel, validate, tmp_path):
    rows = list(csv.DictReader((panel.folder / "sheet.csv").read_text().splitlines()))
    assert len(rows) == 16 * 12 and {row["score"] for row in rows} == {""}
    assert list(rows[0]) == ["run", "level", "item", "score", "rater", "path", "scale"]
    for place, row in enumerate(row for row in rows if (row["level"], row["item"]) == ("code", "evaluation")):
        row.update(score=1 + place % 4, rater="ann")
    with (sheet := tmp_path / "sheet.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    filled = sheet.read_bytes()
    oracle = validate(tmp_path, "--from", panel.folder / "scored/scores.jsonl", "--labels", sheet).judges["oracle"]
    assert item_of(oracle, "code, unassisted", "evaluation")["verdict"] == "fail"  # these labels are arbitrary
    assert sheet.read_bytes() == filled


def test_an_embedded_judge_is_scored_with_and_without_the_linters_evidence(validate, tmp_path):
    model = tiny_model(tmp_path / "tiny")
    own = ("--runs", DEMO / "runs", "--tasks", DEMO / "tasks", "--item", "bias_mitigation")
    done = validate(tmp_path / "out", "--judge", model, *own, "--assisted", "--pairs", 1, "--reworded", 1)
    (judge,) = done.judges.values()
    assert [(each["view"], each["default"]) for each in judge["items"]] == [
        ("reasoning", True),
        ("code, unassisted", False),
        ("code, assisted", True),
    ]
    assert "saw the linter's evidence" in item_of(judge, "code, assisted")["figures"]["linter"]["missing"]
    assert item_of(judge, "code, unassisted")["figures"]["linter"]["n"] == 3
    assert sorted(pair["edit"] for pair in judge["sensitivity"]["pairs"]) == ["boast", "cut"]
    assert judge["verdict"] != "pass" and (tmp_path / "out/report.html").exists()


def test_with_no_judge_to_be_had_the_command_fails(validate, tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        done = validate(tmp_path, "--judge", url, "--runs", DEMO / "runs", "--pairs", 0)
    assert done.status == 2 and "no server answers" in done.judges[url]["error"]
    assert json.loads((tmp_path / "scored/runs.jsonl").read_text().splitlines()[0])["run"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((), "give --judge"),
        (("--judge", "none", "--from", "x"), "not both"),
        (("--from", "x", "--repeats", 3), "--repeats has no effect"),
        (("--judge", "none", "--tasks", "x"), "--tasks describes your own runs"),
        (("--judge", "none", "--runs", "x", "--set", "all"), "--set chooses"),
        (("--judge", "none", "--item", "bias_mitigaton"), "did you mean 'bias_mitigation'"),
        (("--from", "x"), "no such file"),
    ],
)
def test_options_that_make_no_sense_are_refused(validate, tmp_path, args, message):
    done = validate(tmp_path, *args)
    assert done.status == 2 and message in done.err
