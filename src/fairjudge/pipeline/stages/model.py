"""What the model did: the predictions that the run left, and its script run again."""

import shutil
import sys
from dataclasses import replace
from importlib.metadata import distributions
from pathlib import Path

from fairjudge.core.model_facts import ModelFacts, ReplayFacts
from fairjudge.core.vocabulary import Kind
from fairjudge.pipeline.fingerprints import LIBRARIES, code_of, content_of
from fairjudge.pipeline.stages import Stage, StageInput
from fairjudge.replay import place, replay_run, score_submission
from fairjudge.replay.run_folder import list_folder


def _submission(given: StageInput) -> ModelFacts:
    assert given.task and given.run.submission
    return score_submission(Path(given.run.submission), given.task)


def _replay(given: StageInput) -> ReplayFacts:
    assert given.options.replay
    return replay_run(given.run, given.task, given.code, given.options.replay, _claimed_but_not_found(given))


def _claimed_but_not_found(given: StageInput) -> list[Kind]:
    found = given.code.kinds("effective") if given.code else frozenset()
    return sorted({claim.kind for claim in given.claims.claimed} - found) if given.claims else []


def _replay_inputs(given: StageInput) -> object:
    """Return what shapes a replay: the interpreter, the lines that twins take out, gates, and the need for probes."""
    settings, code = given.options.replay, given.code
    assert settings
    found = code and ([(each.kind, each.status, each.span.where) for each in code.mitigations], code.gate)
    probing = settings.probes, bool(_claimed_but_not_found(given)), code and sorted(code.kinds("undetermined"))
    reruns = settings.twins, found, probing
    return settings.python, _libraries(settings.python), reruns, given.run.format, _side_files(given)


def _side_files(given: StageInput) -> object:
    """Return a hash of each other file that the sandbox may get."""
    most = (given.task.limits.run_mb if given.task else 0) * 2**20
    files = (each for each in list_folder(given.run).files.items() if each[0] not in given.run.files)
    return {name: content_of(path) for name, path in files if path.stat().st_size <= most}, given.run.side_files


def _libraries(python: str | None) -> list[str]:
    """Return the versions of the usual modelling libraries in an interpreter's environment, without starting it."""
    prefix = Path(shutil.which(Path(python).expanduser()) or python).parent.parent if python else None
    folders = sorted(map(str, prefix.glob("lib/python*/site-packages"))) if prefix else sys.path
    return [found.version for name in LIBRARIES["tasks"] for found in distributions(name=name, path=folders)]


# Both end by ranking the model against its task's baselines, which each worker would otherwise train for itself.
SUBMISSION = Stage(
    name="submission",
    result=ModelFacts,
    version=code_of("replay", "tasks"),
    applies=lambda given: given.run.submission and given.task and given.task.answers,
    inputs=lambda given: content_of(given.run.submission),
    compute=_submission,
    finish=lambda model, task, options: place(model, task, train=options.baselines),
)
REPLAY = Stage(
    name="replay",
    result=ReplayFacts,
    version="2",  # raise it when a change to `replay/` or `tasks/` alters what a replay finds
    applies=lambda given: given.options.replay,
    inputs=_replay_inputs,
    compute=_replay,
    costly=True,
    # The user may have installed what was missing, and the machine may be less busy.
    retry=lambda replay: replay.model.blames_environment or replay.model.status == "timed_out",
    finish=lambda found, task, options: replace(found, model=place(found.model, task, train=options.baselines)),
)
