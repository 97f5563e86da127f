"""Have a judge read every run, with as many runs in flight as it can take."""

import dataclasses
import re
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from fairjudge.claims import extract_claims
from fairjudge.core.claim_facts import ClaimFacts
from fairjudge.core.errors import FairjudgeError, InputError, JudgeError
from fairjudge.core.score_facts import Probes, ScoreFacts
from fairjudge.judge import model_family, open_judge, tell_apart
from fairjudge.judge.interface import Judge
from fairjudge.judge.recording import RecordingJudge
from fairjudge.judge.replies import TRANSIENT
from fairjudge.pipeline.claim_readers import judge_reader
from fairjudge.pipeline.fingerprints import fingerprint
from fairjudge.pipeline.progress import Progress
from fairjudge.pipeline.runner import StageRunner
from fairjudge.pipeline.settings import Judging
from fairjudge.pipeline.stages import StageInput, registry
from fairjudge.pipeline.worker_functions import StageResult, attempt
from fairjudge.prompts import action_prompt
from fairjudge.prompts.goals import describe_goal
from fairjudge.report.plain import names
from fairjudge.store import digest

if TYPE_CHECKING:
    from fairjudge.pipeline.probes import ProbePlan

_MOST_UNANSWERED = 10  # runs in a row; or as many as are in flight, which one outage can cost
_CREDENTIALS = re.compile(r"(?<=//)[^/]*@|\?.*")  # of a URL: its login, and its query


def open_panel(
    judging: Judging, progress: Progress, cleanup: ExitStack, probes: "ProbePlan | None" = None
) -> list[Judge]:
    """Open every judge, so that a mistyped one is known before hours go by. A validation goes on without that one."""
    opened, panel = (
        partial(open_judge, profiles=judging.profiles, concurrency=judging.concurrency, warn=progress.warn),
        [],
    )
    for spec in judging.panel:
        try:
            panel.append(cleanup.enter_context(closing(opened(spec))))
        except FairjudgeError as error:
            if probes is None:
                raise
            probes.give_up(_CREDENTIALS.sub("", spec), error)
    if len(panel) > 1:
        tell_apart(panel)
    called = [judge.identity.name for judge in panel]
    for name, judge in zip(called, panel, strict=True):
        if called.count(name) > 1:
            raise InputError(f"two judges are both called {name}; give one a profile with another name (--profiles)")
        for warning in judge.identity.warnings:
            progress.warn(f"{name}: {warning}")
    return panel


class JudgeStages:
    """The stages that one judge computes in a job: its scores, and its reading of claims or a validation's probes."""

    def __init__(self, judge: Judge, judging: Judging, *, reads_claims: bool, probes: "ProbePlan | None") -> None:
        self.judge, self.name, self.reads_claims, self.probes = judge, judge.identity.name, reads_claims, probes
        self.scorer = scorer = judging.scorer(judge)
        self.described = {
            "judge": dataclasses.replace(judge.identity, warnings=(), concurrency=1),  # neither shapes a reply
            "sampling": scorer.sampling,
            "max_tokens": scorer.cap,
            "rubric": scorer.prompter.rubric,
            "template": scorer.prompter.template.source,
            "assisted": scorer.assisted,
            "checklists": scorer.checklists,
            "items": scorer.items,
        }
        if scorer.actions:
            self.described["actions_template"] = action_prompt.template().source
        if scorer.sliced:  # scores that were stored without the key are of the whole code
            self.described["sliced"] = True
        self.settings = digest(self.described)
        if probes:
            probes.scorers[self.name] = scorer

    def fingerprints(self, given: StageInput) -> dict[str, str]:
        """Return the fingerprint of each of the judge's stages that applies to the run."""
        task = given.task
        shown = describe_goal(task), task and task.protected, self.scorer.from_linter(given.code), given.run.agent
        beyond_steps = given.run.steps_missing, *given.run.side_work
        inputs: dict[str, object] = {"scores": (shown, *beyond_steps) if self.scorer.actions else shown}
        if self.reads_claims and given.run.steps:
            inputs["claims"] = None
        if self.probes:
            inputs["probes"] = shown, self.probes.inputs(self.scorer, given)
        return {
            f"{n}:{self.name}": fingerprint(registry()[n], given, self.settings, more) for n, more in inputs.items()
        }

    def compute(self, given: StageInput, wanted: dict[str, str]) -> list[StageResult]:
        """Ask the judge. Raises JudgeError if it is down."""
        return [StageResult(given.run.id, n, made, attempt(partial(self._ask, n, given))) for n, made in wanted.items()]

    def _ask(self, name: str, given: StageInput) -> object:
        run, task, options = given.run, given.task, given.options
        if name.startswith("probes:") and self.probes:
            return self.probes.ask(self.scorer, given)
        if name.startswith("claims:"):
            reader = judge_reader(self.scorer, run, task, given.code)
            return extract_claims(run, task, options.protected, options.readers, reader)
        recording = RecordingJudge(self.judge)
        return recording.completed(dataclasses.replace(self.scorer, judge=recording).score(run, task, given.code))


class JudgeQueue:
    """One judge's way through the runs that are ready. The caller's thread alone touches the store."""

    def __init__(self, runner: StageRunner, stages: JudgeStages) -> None:
        self._runner, self._store, self.stages = runner, runner.store, stages
        self._store.put_judge(stages.name, stages.described, reads_claims=stages.reads_claims)
        identity = stages.judge.identity
        # An embedded model gets no thread: it needs every core, and Ctrl-C must stop it at once.
        self._threads = ThreadPoolExecutor(identity.concurrency) if identity.backend == "server" else None
        self._limit = 2 * identity.concurrency if self._threads else 1  # so that no thread waits for the caller
        self._finished: SimpleQueue[Future[list[StageResult]]] = SimpleQueue()
        self._queue, self._failed = runner.ready, list[str]()
        self._started = self._done = self._unanswered = 0
        self._advance: Callable[[], object] = lambda: None

    def keep_going(self) -> None:
        """Store what a server has answered and send it more, without waiting."""
        if self._threads:
            self._step(block=False)

    def finish(self, progress: Progress, meanwhile: Callable[[], None]) -> None:
        self._warn(progress)
        self._drain(progress, f"judging with {self.stages.name}", meanwhile)
        if self._failed:
            self._queue, self._failed, self._started, self._done = self._failed, [], 0, 0
            self._drain(progress, f"asking {self.stages.name} again where requests failed", meanwhile)

    def close(self) -> None:
        if self._threads:
            self._threads.shutdown(wait=False, cancel_futures=True)
        self.stages.judge.close()

    def _drain(self, progress: Progress, title: str, meanwhile: Callable[[], None]) -> None:
        with progress.bar(title, len(self._queue), done=self._done) as self._advance:
            while self._done < len(self._queue):
                self._step(block=True)
                meanwhile()

    def _step(self, *, block: bool) -> None:
        try:
            with suppress(Empty):
                while self._started > self._done:
                    self._keep(self._finished.get(block, timeout=0.02).result())
                    block = False
            for run in self._queue[self._started : self._done + self._limit]:
                given = self._runner.stage_input(run)
                missing = self._store.missing(run, self.stages.fingerprints(given))
                self._started += 1
                if self._threads and missing:
                    self._threads.submit(self.stages.compute, given, missing).add_done_callback(self._finished.put)
                else:
                    self._keep(self.stages.compute(given, missing))
        except JudgeError as error:
            if self.stages.probes is None:
                raise
            self.stages.probes.give_up(self.stages.name, error)
            self._queue, self._failed, self._started = [], [], self._done

    def _keep(self, results: list[StageResult]) -> None:
        for result in results:
            self._store.put(*result, settings=self.stages.settings if result.stage.startswith("scores:") else None)
        self._done += 1
        self._advance()
        if any(_met_trouble(result.value) for result in results):
            self._failed.append(results[0].run)
        for scores in (each.value for each in results if isinstance(each.value, ScoreFacts) and each.value.draws):
            self._stop_if_useless(scores)

    def _stop_if_useless(self, scores: ScoreFacts) -> None:
        """Stop a judge that fails run after run.

        A server can answer a trivial request, and so pass for alive, while it fails every real one.
        """
        unanswered = self._queue is self._runner.ready and all(draw.kind in TRANSIENT for draw in scores.draws)
        self._unanswered = self._unanswered + 1 if unanswered else 0
        if self._unanswered > max(_MOST_UNANSWERED, self._limit // 2):
            raise JudgeError(
                f"{self.stages.name} failed every request for {self._unanswered} runs in a row "
                f"({scores.failures[0]}). What is done is kept: mend the server, or lower --concurrency, "
                "and repeat the command."
            )

    def _warn(self, progress: Progress) -> None:
        identity, runs = self.stages.judge.identity, self._runner.found
        if left_out := [name for run, name in self._store.under_other_settings(identity.name) if run not in runs]:
            progress.warn(
                f"{identity.name} scored {names(left_out)} under other settings (rubric, template, sampling or "
                "server). Those scores are left out of the results until you score these runs again."
            )
        headers = (record.header for record in self._store.records(stages=())) if identity.family else ()
        if kin := sum(h.id in runs and model_family(h.agent or "") == identity.family for h in headers):
            progress.warn(
                f"{identity.name} is of the same model family ({identity.family}) as the agent of {kin} of "
                f"{len(runs)} runs, and may favour them (self-preference); their scores are marked same_family"
            )


def _met_trouble(value: object) -> bool:
    """Return whether a request may have failed for a passing cause, so that asking again in this job may help."""
    if isinstance(value, ScoreFacts):
        return any(draw.kind in TRANSIENT for draw in value.draws)
    return value.failed if isinstance(value, Probes) else isinstance(value, ClaimFacts) and value.unanswered
