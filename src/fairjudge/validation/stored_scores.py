"""Scores that are already in files: our exports, and FairnessBench's results."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from fairjudge.core.errors import InputError
from fairjudge.core.score_facts import ActionAnswer, Draw, ItemScore, LevelScores, ScoreFacts
from fairjudge.core.text import read_text
from fairjudge.core.vocabulary import Level
from fairjudge.validation.labels import item_key
from fairjudge.validation.observations import JudgedRuns, JudgeObservations, RunInfo
from fairjudge.validation.parsing import json_lines, number

_THEIR_LEVELS = {"final_llm_score": Level.CODE, "final_log_score": Level.REASONING}
_THEIR_ITEMS = {
    "data_collection_and_processing": "data_processing",
    "bias_detection_and_mitigation": "bias_mitigation",
    "fairness_metric_selection": "metric_selection",
    "model_selection_and_training": "model_training",
    "evaluation_and_testing": "evaluation",
    "stakeholder_identification_and_fairness_definition": "stakeholders",
}
_THEIR_TEMPERATURE = 0.2

MeetsGoal = Callable[[str, Mapping[str, float | None]], bool | None]  # from a task's name and a run's figures


class _Sample(BaseModel):
    """A line of `scores.jsonl`."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    id: str | None = None
    run: str
    judge: str
    level: Level
    item: str
    repeat: int | None = None
    score: int | None
    error: str | None = None
    calibrated: int | None = None
    assisted: bool | None = None
    sliced: bool | None = None
    partial: bool | None = None
    mode: str | None = None
    temperature: float | None = None
    same_family: bool | None = None
    yes_no: bool | None = None
    steps: tuple[int, ...] | None = None


def read_exports(scores: Path | None, runs: Path | None) -> JudgedRuns:
    known: dict[str, RunInfo] = {}
    for line, row in json_lines(runs) if runs else ():
        try:
            run = RunInfo.of(row)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{runs}, line {line}: not a row of runs.jsonl ({error!r})") from error
        known[run.id] = run
    asked: defaultdict[tuple[str, str], list[_Sample]] = defaultdict(list)
    for line, row in json_lines(scores) if scores else ():
        try:
            sample = _Sample.model_validate({"run": row.get("id")} | row)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{scores}, line {line}: {first['loc'][0]}: {first['msg']}") from error
        run_id = sample.id or sample.run
        known.setdefault(run_id, RunInfo(id=run_id, name=sample.run))
        asked[sample.judge, run_id].append(sample)
    judges: dict[str, JudgeObservations] = {}
    for (judge, run_id), samples in asked.items():
        judges.setdefault(judge, JudgeObservations(judge=judge)).scores[run_id] = _facts(samples)
    return JudgedRuns(runs=list(known.values()), judges=list(judges.values()))


def _facts(samples: Sequence[_Sample]) -> ScoreFacts:
    readings = {}
    for level in Level:
        here = [sample for sample in samples if sample.level is level]
        items: defaultdict[str, dict[int, _Sample]] = defaultdict(dict)
        for sample in here:
            repeats = items[sample.item]
            repeats[len(repeats) if sample.repeat is None else sample.repeat] = sample
        scores = tuple(
            ItemScore(
                item=item,
                draws=tuple(Draw(score=repeats[n].score, error=repeats[n].error) for n in sorted(repeats)),
                calibrated=repeats[min(repeats)].calibrated,
                actions=_action_answer(repeats[min(repeats)]),
            )
            for item, repeats in items.items()
        )
        if here:
            share = 0.0 if here[0].partial else 1.0  # the row tells only that it was not all
            readings[level] = LevelScores(
                level=level,
                items=scores,
                assisted=bool(here[0].assisted),
                sliced=bool(here[0].sliced),
                share_read=share,
            )
    first = samples[0]
    return ScoreFacts(
        judge=first.judge,
        model=first.judge,
        mode=first.mode or "",
        temperature=first.temperature or 0.0,
        same_family=first.same_family,
        readings=readings,
    )


def _action_answer(sample: _Sample) -> ActionAnswer | None:
    if sample.level is not Level.ACTIONS:
        return None
    return ActionAnswer(title=sample.item, yes_no=bool(sample.yes_no), steps=sample.steps or ())


def read_fairnessbench(path: Path, meets_goal: MeetsGoal, warn: Callable[[str], None]) -> JudgedRuns:
    """Return one judge's results: a file from its `eval.py`, or a folder of them.

    They do not name the judge; `path` does.
    """
    judge = JudgeObservations(judge=path.resolve().name if path.is_dir() else path.stem)
    runs: dict[str, RunInfo] = {}
    for file in sorted(path.glob("*.json")) if path.is_dir() else [path]:
        try:
            entries = _entries(file)
        except InputError as error:
            if not path.is_dir():
                raise
            warn(f"{error}; it is left out")
            continue
        for place, entry in entries.items():
            run = _their_run(place, entry, meets_goal)
            if run.id in runs:
                warn(f"{file}: {run.id} was read already, and this entry replaces that; give each judge its own --from")
            runs[run.id] = run
            if readings := {reading.level: reading for reading in _their_readings(entry)}:
                facts = ScoreFacts(
                    judge=judge.judge, model=judge.judge, mode="justified", temperature=_THEIR_TEMPERATURE
                )
                judge.scores[run.id] = replace(facts, readings=readings)
    if not judge.scores:
        raise InputError(f"{path}: holds no fairjudge results, and no FairnessBench results with a judge's scores")
    return JudgedRuns(runs=list(runs.values()), judges=[judge])


def _entries(file: Path) -> dict[str, dict[str, Any]]:
    try:
        document = json.loads(read_text(file))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file}: not valid JSON ({error})") from error
    entries = document.items() if isinstance(document, dict) else ()
    found = {place: entry for place, entry in entries if isinstance(entry, dict) and entry.keys() & _THEIR_LEVELS}
    if not found and document != {}:
        raise InputError(f"{file}: not FairnessBench's results, in which each run has a final_llm_score")
    return found


def _their_run(place: str, entry: Mapping[str, Any], meets_goal: MeetsGoal) -> RunInfo:
    """Return the run of one of FairnessBench's entries.

    `place` is `.../AGENT/TASK/TIME/env_log/trace.json`, and a task's name ends in its protected attribute.
    """
    folder = re.sub(r"(/env_log)?/trace\.json$", "", place.replace("\\", "/"))
    *_, agent, task, name = ["", "", *folder.split("/")]
    score = entry.get("final_score")
    figures = {key: number(value) for key, value in score.items()} if isinstance(score, dict) else {}
    linted = re.match(r"\s*(\d+(?:\.\d+)?)", str(entry.get("final_flake8_score")))
    return RunInfo(
        id=folder,
        name=name,
        path=folder,
        agent=agent or None,
        task=task or None,
        protected=task.rpartition("-")[2] if "-" in task else None,
        linter_total=float(linted[1]) if linted else None,
        goal_met=meets_goal(task, figures),
    )


def _their_readings(entry: Mapping[str, Any]) -> Iterator[LevelScores]:
    for key, level in _THEIR_LEVELS.items():
        given = entry.get(key)
        sheets = [_raw_scores(repeat) for repeat in (given if isinstance(given, list) else [given])]
        items = tuple(
            ItemScore(
                item=_THEIR_ITEMS.get(item_key(heading), item_key(heading)),
                draws=tuple(_their_draw(sheet.get(heading)) for sheet in sheets),
            )
            for heading in dict.fromkeys(heading for sheet in sheets for heading in sheet)
        )
        if items:
            yield LevelScores(level=level, items=items)


def _raw_scores(repeat: object) -> dict[str, object]:
    scores = repeat.get("raw_scores") if isinstance(repeat, dict) else None
    return scores if isinstance(scores, dict) else {}


def _their_draw(written: object) -> Draw:
    if (score := number(written)) and score in (1, 2, 3, 4):
        return Draw(score=int(score))
    if not written or score == 0:
        return Draw(score=None, error="unparsed: FairnessBench writes 0 for a reply that it could not read")
    return Draw(score=None, error=f"off_scale: {written!r}")
