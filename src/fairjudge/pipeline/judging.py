"""Have a judge read every run, with as many runs in flight as it can take."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from contextlib import ExitStack, closing
from functools import partial
from queue import Empty, SimpleQueue
from typing import NamedTuple

from fairjudge.claims import Readers, extract_claims
from fairjudge.claims.approach.by_judge import NO_ANSWER
from fairjudge.core.claim_facts import ClaimFacts
from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.errors import InputError, JudgeError
from fairjudge.core.run import Run
from fairjudge.core.score_facts import ScoreFacts
from fairjudge.core.task import Task
from fairjudge.judge import model_family, open_judge, tell_apart
from fairjudge.judge.interface import Judge
from fairjudge.judge.replies import TRANSIENT
from fairjudge.pipeline.claim_readers import judge_reader, reads_claims
from fairjudge.pipeline.fingerprints import code_of, version_of
from fairjudge.pipeline.progress import Progress
from fairjudge.pipeline.settings import Judging
from fairjudge.pipeline.stages import Stages
from fairjudge.pipeline.work import attempt
from fairjudge.prompts.goals import describe_goal
from fairjudge.report.plain import names
from fairjudge.store import Store, digest

_MOST_UNANSWERED = 10  # runs in a row; or as many as are in flight, which one outage can cost


class Work(NamedTuple):
    run: str
    stage: str
    fingerprint: str
    settings: str | None
    compute: Callable[[], object]


Finished = list[tuple[Work, object]]


def open_panel(judging: Judging, progress: Progress, cleanup: ExitStack) -> list[Judge]:
    opened = partial(open_judge, profiles=judging.profiles, notify=progress.say, concurrency=judging.concurrency)
    panel = [cleanup.enter_context(closing(opened(spec))) for spec in judging.panel]
    if len(panel) > 1:
        tell_apart(panel)
    called = [judge.identity.name for judge in panel]
    for name, judge in zip(called, panel, strict=True):
        if called.count(name) > 1:
            raise InputError(f"two judges are both called {name}; give one a profile with another name (--profiles)")
        for warning in judge.identity.warnings:
            progress.warn(f"{name}: {warning}")
    return panel


class Brief:
    """What one judge is asked in a job, and which of that a store lacks."""

    def __init__(self, judge: Judge, judging: Judging, protected: tuple[str, ...], readers: Readers | None) -> None:
        """`readers` are the job's other readers of claims, or None if this judge is not to join them."""
        self.judge, self.name = judge, judge.identity.name
        self.scorer = scorer = judging.scorer(judge)
        self.reads_claims = readers is not None and reads_claims(judging, scorer)
        self._protected, self._readers = protected, readers
        model = dataclasses.replace(judge.identity, warnings=(), concurrency=1)  # neither shapes a reply
        self.described = {
            "judge": model,
            "sampling": scorer.sampling,
            "max_tokens": scorer.cap,
            "rubric": scorer.prompter.rubric,
            "template": scorer.prompter.template.source,
            "assisted": scorer.assisted,
            "checklists": scorer.checklists,
            "items": scorer.items,
            "code": code_of("judge", "prompts", "rubrics"),
        }
        self._settings = digest(self.described)
        self.claims_version = version_of("claims") + digest(self._settings, readers and readers.state)[:12]

    def left(self, store: Store | None, run: Run, task: Task | None, code: CodeFacts | None) -> Iterator[Work]:
        stage, shown = f"scores:{self.name}", (describe_goal(task), task and task.protected, self.scorer.evidence(code))
        made = digest(self._settings, shown, run.agent)
        stored = store and store.get(run.id, stage, made, ScoreFacts)
        if not stored or stored.failures:  # replies are cached, so only calls that never got one are made again
            yield Work(run.id, stage, made, self._settings, partial(self.scorer.score, run, task, code))
        if self.reads_claims and run.steps:
            stage, made = f"claims:{self.name}", self.claims_version + digest(run.format, run.documents)[:12]
            claims = store and store.get(run.id, stage, made, ClaimFacts)
            if not claims or _met_trouble(claims):
                yield Work(run.id, stage, made, None, partial(self._claims, run, task, code))

    def _claims(self, run: Run, task: Task | None, code: CodeFacts | None) -> ClaimFacts:
        return extract_claims(run, task, self._protected, self._readers, judge_reader(self.scorer, run, task, code))


class Lane:
    """One judge's way through the runs that are ready. The caller's thread alone touches the store."""

    def __init__(self, stages: Stages, brief: Brief) -> None:
        self._stages, self._store, self._brief = stages, stages.store, brief
        self._store.put_judge(brief.name, brief.described, reads_claims=brief.reads_claims)
        if brief.reads_claims:
            self._store.put_versions({f"claims:{brief.name}": brief.claims_version})
        self.stage_names = [f"scores:{brief.name}", *[f"claims:{brief.name}"] * brief.reads_claims]
        identity = brief.judge.identity
        # An embedded model gets no thread: it needs every core, and Ctrl-C must stop it at once.
        self._threads = ThreadPoolExecutor(identity.concurrency) if identity.backend == "server" else None
        self._limit = 2 * identity.concurrency if self._threads else 1  # so that no thread waits for the caller
        self._finished: SimpleQueue[Future[Finished]] = SimpleQueue()
        self._queue, self._failed = stages.ready, list[str]()
        self._started = self._done = self._unanswered = 0
        self._advance: Callable[[], object] = lambda: None

    def keep_going(self) -> None:
        """Store what a server has answered and send it more, without waiting."""
        if self._threads:
            self._step(block=False)

    def finish(self, progress: Progress, meanwhile: Callable[[], None]) -> None:
        self._warn(progress)
        self._drain(progress, f"judging with {self._brief.name}", meanwhile)
        if self._failed:
            self._queue, self._failed, self._started, self._done = self._failed, [], 0, 0
            self._drain(progress, f"asking {self._brief.name} again where requests failed", meanwhile)

    def close(self) -> None:
        if self._threads:
            self._threads.shutdown(wait=False, cancel_futures=True)
        self._brief.judge.close()

    def _drain(self, progress: Progress, title: str, meanwhile: Callable[[], None]) -> None:
        with progress.bar(title, len(self._queue), done=self._done) as self._advance:
            while self._done < len(self._queue):
                self._step(block=True)
                meanwhile()

    def _step(self, *, block: bool) -> None:
        try:
            while True:
                self._keep(self._finished.get(block and self._started > self._done, timeout=0.02).result())
                block = False
        except Empty:
            pass
        for run in self._queue[self._started : self._done + self._limit]:
            code = self._stages.code(run) if self._brief.scorer.assisted else None
            batch = list(self._brief.left(self._store, self._store.run(run), self._stages.found[run], code))
            self._started += 1
            if self._threads and batch:
                self._threads.submit(_do, batch).add_done_callback(self._finished.put)
            else:
                self._keep(_do(batch))

    def _keep(self, finished: Finished) -> None:
        for work, value in finished:
            self._store.put(work.run, work.stage, work.fingerprint, value, settings=work.settings)
        self._done += 1
        self._advance()
        if any(map(_met_trouble, (value for _, value in finished))):
            self._failed.append(finished[0][0].run)
        for scores in (value for _, value in finished if isinstance(value, ScoreFacts) and value.readings):
            self._stop_if_useless(scores)

    def _stop_if_useless(self, scores: ScoreFacts) -> None:
        """A server can answer a trivial request, and so pass for alive, while it fails every real one."""
        draws = [draw for reading in scores.readings.values() for item in reading.items for draw in item.draws]
        unanswered = self._queue is self._stages.ready and all((d.error or "").startswith(TRANSIENT) for d in draws)
        self._unanswered = self._unanswered + 1 if unanswered else 0
        if self._unanswered > max(_MOST_UNANSWERED, self._limit // 2):
            raise JudgeError(
                f"{self._brief.name} failed every request for {self._unanswered} runs in a row ({draws[0].error}). "
                "What is done is kept: mend the server, or lower --concurrency, and repeat the command."
            )

    def _warn(self, progress: Progress) -> None:
        identity, runs = self._brief.judge.identity, self._stages.found
        if left_out := [name for run, name in self._store.outdated(identity.name) if run not in runs]:
            progress.warn(
                f"{identity.name} scored {names(left_out)} under other settings (rubric, template, sampling, server or "
                "version). Those scores are left out of the results until you score these runs again."
            )
        headers = (record.header for record in self._store.records(stages=())) if identity.family else ()
        if kin := sum(h.id in runs and model_family(h.agent or "") == identity.family for h in headers):
            progress.warn(
                f"{identity.name} is of the same model family ({identity.family}) as the agent of {kin} of "
                f"{len(runs)} runs, and may favour them (self-preference); their scores are marked same_family"
            )


def _met_trouble(value: object) -> bool:
    if isinstance(value, ScoreFacts):
        return any(error.startswith(TRANSIENT) for error in value.failures)
    return isinstance(value, ClaimFacts) and any(NO_ANSWER in note for note in value.notes)


def _do(batch: list[Work]) -> Finished:
    return [(work, attempt(work.compute)) for work in batch]


def in_flight(batches: Iterable[list[Work]], limit: int) -> Iterator[Finished]:
    """Do each run's work, with at most `limit` runs in memory. The caller's thread alone touches the store."""
    if limit == 1:  # no thread, so that Ctrl-C stops an embedded model at once
        yield from map(_do, batches)
        return
    pool = ThreadPoolExecutor(limit)
    pending: set[Future[Finished]] = set()
    try:
        for batch in batches:
            pending.add(pool.submit(_do, batch))
            if len(pending) >= limit:
                finished, pending = wait(pending, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in finished)
        yield from (future.result() for future in as_completed(pending))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
