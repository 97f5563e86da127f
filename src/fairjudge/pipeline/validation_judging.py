"""Ask each judge all that validation needs. A judge that cannot be used costs the others nothing."""

import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial

from fairjudge.analysis.validation import ReaderResult
from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.errors import FairjudgeError, JudgeError
from fairjudge.core.run import Run
from fairjudge.core.score_facts import ScoreFacts
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Level
from fairjudge.judge import open_judge, tell_apart
from fairjudge.judge.interface import Judge
from fairjudge.judge.scoring import Scorer
from fairjudge.pipeline.fingerprints import code_of
from fairjudge.pipeline.judging import Work, in_flight
from fairjudge.pipeline.progress import Progress
from fairjudge.pipeline.settings import Judging
from fairjudge.pipeline.stages import Stages
from fairjudge.pipeline.validation_claims import measure_readers
from fairjudge.store import Store, digest
from fairjudge.validation.claim_readers import Said
from fairjudge.validation.observed import Probes, ScoredPair, unused_name
from fairjudge.validation.pairs import ITEM, Pair

_CREDENTIALS = re.compile(r"(?<=//)[^/]*@|\?.*")  # of a URL: its login, and its query
_ANY = "any"  # as a fingerprint: `--from` must find the probes without knowing their settings, so they carry their own


@dataclass(frozen=True, kw_only=True)
class Plan:
    runs: Mapping[str, Task | None]  # by id
    reworded: frozenset[str]
    pairs: Sequence[Pair]
    no_pairs: str | None
    said: Mapping[str, Said]  # the labels against which claims are read, by run


def ask_panel(
    stages: Stages, plan: Plan, judging: Judging, progress: Progress
) -> tuple[dict[str, str | None], list[ReaderResult]]:
    """Return for each judge why it could not be opened or did not finish, and how each reader of claims fares."""
    readers: dict[str, ReaderResult] = {}
    errors: dict[str, str | None] = {}
    panel: list[Judge] = []
    with ExitStack() as cleanup:
        for spec in judging.panel:  # all are opened first, so that a mistyped one is known before hours go by
            try:
                judge = open_judge(spec, profiles=judging.profiles, notify=progress.say)
                panel.append(cleanup.enter_context(closing(judge)))
            except FairjudgeError as error:
                name = unused_name(_CREDENTIALS.sub("", spec), errors)
                errors[name] = str(error)
                progress.warn(f"{name} is left out: {error}")
        tell_apart(panel)
        named: dict[str, Judge] = {}
        for judge in panel:
            name = unused_name(judge.identity.name, errors)
            errors[name], named[name] = None, judge
            for warning in judge.identity.warnings:
                progress.warn(f"{name}: {warning}")
        for name, judge in named.items():
            try:
                with closing(judge):  # frees an embedded model before the next one loads
                    _ask(stages, plan, name, judging.scorer(judge), progress)
                    if plan.said:
                        measured = measure_readers(stages, plan.said, name, judging.scorer(judge), progress)
                        readers |= {result.reader: result for result in measured}
            except JudgeError as error:
                errors[name] = str(error)
                progress.warn(f"{name} stopped: {error}")
    return errors, list(readers.values())


def stored_probes(store: Store, run_id: str, scores: ScoreFacts) -> Probes | None:
    """Those that were asked together with these very scores."""
    probes = store.get(run_id, f"probes:{scores.judge}", _ANY, Probes)
    return probes if probes and probes.beside == digest(scores) else None


def _ask(stages: Stages, plan: Plan, name: str, scorer: Scorer, progress: Progress) -> None:
    store, identity = stages.store, scorer.judge.identity
    described = {
        "judge": replace(identity, warnings=(), concurrency=1),  # neither shapes a reply
        "rubric": scorer.prompter.rubric,
        "template": scorer.prompter.template.source,
        "asked": (scorer.sampling, scorer.cap, scorer.assisted, scorer.checklists, scorer.items),
    }
    settings = store.put_judge(name, described, reads_claims=False)
    stage = f"scores:{name}"

    def work_on(run_id: str) -> list[Work]:
        run, task = store.run(run_id), plan.runs[run_id]
        code = stages.code(run_id)
        pairs = [pair for pair in plan.pairs if pair.original.run.id == run_id]
        reword = run_id in plan.reworded
        fingerprint = digest(code_of("judge", "prompts", "rubrics"), settings, task, scorer.evidence(code), run.agent)
        asked = digest(reword, plan.no_pairs, [(pair.diff, scorer.evidence(pair.variant.code)) for pair in pairs])
        scores = store.get(run_id, stage, fingerprint, ScoreFacts)
        probes = stored_probes(store, run_id, scores) if scores and not scores.failures else None
        if probes and probes.asked == asked and not probes.failed:
            return []
        blank = Probes(no_pairs=plan.no_pairs, warnings=identity.warnings, asked=asked)
        return [
            Work(run_id, stage, fingerprint, settings, partial(_examine, scorer, run, task, code, reword, pairs, blank))
        ]

    with progress.bar(f"validating {name}", len(plan.runs)) as advance:
        for done in in_flight(map(work_on, plan.runs), identity.concurrency):
            for work, value in done:
                if isinstance(value, tuple):
                    value, probes = replace(value[0], judge=name), value[1]
                    store.put(work.run, f"probes:{name}", _ANY, replace(probes, beside=digest(value)))
                else:
                    progress.warn(f"{name} could not score {work.run}: {value}")
                store.put(work.run, work.stage, work.fingerprint, value, settings=work.settings)
            advance()


def _examine(
    scorer: Scorer,
    run: Run,
    task: Task | None,
    code: CodeFacts | None,
    reword: bool,
    pairs: Sequence[Pair],
    probes: Probes,
) -> tuple[ScoreFacts, Probes]:
    """All about the words, then all about the code: the embedded engine keeps only its latest artifact."""
    plain, reworded = [], []
    unassisted = None
    for level in (Level.REASONING, Level.CODE):
        one = replace(scorer, levels=(level,))
        plain.append(one.score(run, task, code))
        if reword:
            reworded.append(replace(one, reworded=True).score(run, task, code))
        if level is Level.CODE and scorer.assisted:
            unassisted = replace(one, assisted=False).score(run, task, code)
    on_item = replace(scorer, levels=(Level.CODE,), items=(ITEM,))
    scored = tuple(
        ScoredPair(
            edit=pair.edit,
            diff=pair.diff,
            scores=on_item.score(replace(run, files=pair.variant.run.files), task, pair.variant.code),
        )
        for pair in pairs
    )
    probes = replace(probes, unassisted=unassisted, reworded=_joined(*reworded) if reworded else None, pairs=scored)
    return _joined(*plain), probes


def _joined(reasoning: ScoreFacts, code: ScoreFacts) -> ScoreFacts:
    return replace(code, readings=code.readings | reasoning.readings)
