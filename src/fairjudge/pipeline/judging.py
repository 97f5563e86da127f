"""Have one judge read every run, with as many runs in flight as it can take."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from contextlib import ExitStack, closing
from functools import partial
from typing import NamedTuple

from fairjudge.claims import extract_claims
from fairjudge.core.claim_facts import ClaimFacts
from fairjudge.core.errors import InputError
from fairjudge.core.score_facts import ScoreFacts
from fairjudge.core.task import Task
from fairjudge.judge import model_family, open_judge
from fairjudge.judge.interface import Judge
from fairjudge.pipeline.fingerprints import code_of
from fairjudge.pipeline.progress import Progress
from fairjudge.pipeline.settings import Judging
from fairjudge.pipeline.stages import Stages, attempt
from fairjudge.prompts.goals import describe_goal
from fairjudge.report.plain import names
from fairjudge.store import digest


class Work(NamedTuple):
    run: str
    stage: str
    fingerprint: str
    settings: str | None
    compute: Callable[[], object]


def open_panel(judging: Judging, progress: Progress, cleanup: ExitStack) -> list[Judge]:
    panel: dict[str, Judge] = {}
    for spec in judging.panel:
        judge = cleanup.enter_context(closing(open_judge(spec, profiles=judging.profiles, notify=progress.say)))
        name = judge.identity.name
        if panel.setdefault(name, judge) is not judge:
            raise InputError(f"two judges are both called {name}; give one a profile with another name (--profiles)")
        for warning in judge.identity.warnings:
            progress.warn(f"{name}: {warning}")
    return list(panel.values())


def judge_runs(
    stages: Stages,
    runs: Mapping[str, Task | None],
    judge: Judge,
    judging: Judging,
    progress: Progress,
    *,
    reads_claims: bool,
) -> None:
    store, identity = stages.store, judge.identity
    scorer = judging.scorer(judge)
    model = dataclasses.replace(identity, warnings=(), concurrency=1)  # neither shapes a reply
    described = {
        "judge": model,
        "sampling": scorer.sampling,
        "max_tokens": scorer.cap,
        "rubric": scorer.prompter.rubric,
        "template": scorer.prompter.template.source,
        "assisted": scorer.assisted,
        "checklists": scorer.checklists,
        "items": scorer.items,
    }
    settings = store.put_judge(identity.name, described, reads_claims=reads_claims)
    if left_out := [name for run_id, name in store.outdated(identity.name) if run_id not in runs]:
        progress.warn(
            f"{identity.name} scored {names(left_out)} under other settings (rubric, template, sampling or server). "
            "Those scores are left out of the results until you score these runs again."
        )
    headers = (record.header for record in store.records(stages=()))
    kin = [header for header in headers if header.id in runs and model_family(header.agent or "") == identity.family]
    if identity.family and kin:
        progress.warn(
            f"{identity.name} is of the same model family ({identity.family}) as the agent of {len(kin)} of "
            f"{len(runs)} runs, and may favour them (self-preference); their scores are marked same_family"
        )

    def work_on(run_id: str) -> Iterator[Work]:
        run, task = store.run(run_id), runs[run_id]
        stage = f"scores:{identity.name}"
        code = stages.lint(run, task) if scorer.assisted else None
        shown = describe_goal(task), task and task.protected, scorer.evidence(code)
        fingerprint = digest(code_of("judge", "prompts", "rubrics"), settings, shown, run.agent)
        stored = store.get(run_id, stage, fingerprint, ScoreFacts)
        if stored is None or stored.failures:  # replies are cached, so only calls that never got one are made again
            yield Work(run_id, stage, fingerprint, settings, partial(scorer.score, run, task, code))
        stage, fingerprint = f"claims:{identity.name}", digest(code_of("judge", "prompts", "claims"), model)
        claims = store.get(run_id, stage, fingerprint, ClaimFacts)
        if reads_claims and run.steps and (claims is None or claims.notes):  # a note may tell of a call that failed
            yield Work(run_id, stage, fingerprint, None, partial(extract_claims, run, task, stages.protected, judge))

    with progress.bar(f"judging with {identity.name}", len(runs)) as advance:
        for done in in_flight((list(work_on(run_id)) for run_id in runs), identity.concurrency):
            for work, value in done:
                store.put(work.run, work.stage, work.fingerprint, value, settings=work.settings)
            advance()


def in_flight(batches: Iterable[list[Work]], limit: int) -> Iterator[list[tuple[Work, object]]]:
    """Do each run's work, with at most `limit` runs in memory. The caller's thread alone touches the store."""

    def do(batch: list[Work]) -> list[tuple[Work, object]]:
        return [(work, attempt(work.compute)) for work in batch]

    if limit == 1:  # no thread, so that Ctrl-C stops an embedded model at once
        yield from map(do, batches)
        return
    pool = ThreadPoolExecutor(limit)
    pending: set[Future[list[tuple[Work, object]]]] = set()
    try:
        for batch in batches:
            pending.add(pool.submit(do, batch))
            if len(pending) >= limit:
                finished, pending = wait(pending, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in finished)
        yield from (future.result() for future in as_completed(pending))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
