"""A judge as a reader of a job's claims. It counts as one if it is validated, or named for it."""

import json
from dataclasses import replace
from pathlib import Path

from fairjudge.claims.approach.by_judge import JudgeReader, template
from fairjudge.core.cache_folder import cache_folder
from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.run import Run
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Level
from fairjudge.judge.scoring import Scorer
from fairjudge.pipeline.settings import Judging
from fairjudge.store import digest


def judge_reader(scorer: Scorer, run: Run, task: Task | None, code: CodeFacts | None) -> JudgeReader:
    """Return the judge as a reader of this run, starting from the prefix that it reads for the rubric."""
    requests = replace(scorer, levels=(Level.REASONING,)).requests(run, task, code)
    return JudgeReader.after(requests, scorer.judge, scorer.sampling)


def reads_claims(judging: Judging, scorer: Scorer) -> bool:
    """Return whether a judge counts as a reader: the user says so, or it has passed in `validate` as it is set now."""
    return judging.claims == "judge" or (judging.claims == "auto" and _pass_file(scorer).is_file())


def record_verdict(scorer: Scorer, *, passed: bool) -> None:
    """Keep a judge's pass as a reader for later jobs, or withdraw it."""
    path = _pass_file(scorer)
    if passed:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"model": scorer.judge.identity.model}) + "\n", encoding="utf-8")
    else:
        path.unlink(missing_ok=True)


def _pass_file(scorer: Scorer) -> Path:
    identity = scorer.judge.identity
    asked = (scorer.sampling.mode, scorer.prompter.template.source, template().source)
    return cache_folder() / "claim-readers" / f"{digest(identity.model, identity.revision, identity.dtype, asked)}.json"
