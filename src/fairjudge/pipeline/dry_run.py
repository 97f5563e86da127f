"""What a job has left to do, and how long that may take. It writes nothing, and asks no judge."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice

from fairjudge.pipeline import worker_functions
from fairjudge.pipeline.dry_run_judge import BYTES_A_TOKEN, DryRunJudge
from fairjudge.pipeline.fingerprints import fingerprint
from fairjudge.pipeline.job import Job
from fairjudge.pipeline.judging import JudgeStages
from fairjudge.pipeline.progress import Progress
from fairjudge.pipeline.source_queue import least_runs
from fairjudge.pipeline.stages import StageInput, StageOptions, registry
from fairjudge.pipeline.worker_functions import LoadedRun, Loader, WorkItem
from fairjudge.pipeline.workers import cores
from fairjudge.report.dry_run import DryRunEstimate, JudgeEstimate
from fairjudge.store import STORE_NAME, Store, unpack

_SAMPLE = 1000  # runs; a larger job is judged by a sample that is spread evenly over it
_TIMING_SECONDS = 3
_REPLAY_SECONDS = 60  # assumed, for a script and its twins
_REPLY_TOKENS = 150  # assumed, for a rationale
_USUAL_SIZE = 30  # billions of parameters, where a judge's size is unknown
# Tokens read in a second, times the model's billions of parameters.
_CORE_SPEED = 45  # measured: the default judge reads 25 to 50 tokens a second on two cores
_GPU_SPEED = 200_000  # assumed: 400 TFLOP/s, at two operations a parameter and token
_WRITING_COST = 20  # of a token written, in tokens read


def estimate(job: Job, progress: Progress) -> DryRunEstimate:
    intake = job.checked_intake(progress)
    options = job.stage_options(job.judging.open_readers(lambda _: None, download=False))
    least = sum(map(least_runs, intake.sources))
    sampled = list(islice(intake.sources, 0, None, -(-least // _SAMPLE)))
    with ExitStack() as cleanup:
        store = cleanup.enter_context(Store(job.out)) if (job.out / STORE_NAME).exists() else None
        survey, loader = _Survey(job, store, options), Loader(job.inputs, options)
        for source in sampled:
            start = time.process_time()
            runs, warnings = loader.load(source)
            survey.reading += time.process_time() - start
            for warning in warnings:
                intake.warn_once(warning)
            for loaded in runs:
                survey.add(loaded)
    return survey.scaled(least / sum(map(least_runs, sampled)))


class _Survey:
    def __init__(self, job: Job, store: Store | None, options: StageOptions) -> None:
        self._job, self._store, self._options, judging = job, store, options, job.judging
        judges = (DryRunJudge(spec, judging.profiles, store.judges() if store else {}) for spec in judging.panel)
        self._judges = [JudgeStages(judge, judging, reads_claims=False, probes=None) for judge in judges]
        self._asked = [Counter[str]() for _ in self._judges]
        self._counts = Counter[str]()
        self._timings: list[float] = []
        self.reading = 0.0  # seconds

    def add(self, loaded: LoadedRun) -> None:
        self._counts["runs"] += 1
        if loaded.packed is None:
            self._counts["unreadable"] += 1
            return
        run, store = loaded.header.id, self._store
        store = store if store and store.content(run) == loaded.packed.content else None

        def missing(wanted: dict[str, str]) -> dict[str, str]:
            return store.missing(run, wanted, loaded.context) if store else wanted

        stages = [registry()[name] for name in loaded.fingerprints]
        if quick := missing({s.name: loaded.fingerprints[s.name] for s in stages if s.compute and not s.costly}):
            self._counts["to_lint"] += 1
            self._time(WorkItem(run, loaded.packed.data, loaded.task, quick))
        code = store.get(run, "lint", context=loaded.context) if store else None
        claims = store.get(run, "claims", context=loaded.context) if store else None
        given = StageInput(unpack(loaded.packed.data), loaded.task, self._options, code, claims)
        if loaded.task and loaded.header.script:
            self._counts["to_replay"] += "replay" in missing(
                {s.name: fingerprint(s, given) for s in stages if s.costly}
            )
        for judged, asked in zip(self._judges, self._asked, strict=True):
            if missing(judged.fingerprints(given)):
                asked["runs"] += 1
                actions, count = judged.scorer.actions, judged.judge.count_tokens
                texts = judged.scorer.requests(given.run, given.task, code)
                windows = actions.requests(given.run, given.task) if actions else []
                for prefix, questions in chain(
                    ((each.prefix, set(each.questions.values())) for each in texts),
                    ((each.prefix, set(each.questions.values())) for each in windows),
                ):
                    artifact, own = count(prefix.artifact), sum(count(each.text) for each in questions)
                    asked["questions"] += len(questions)
                    asked["sent"] += len(questions) * (count(prefix.instructions) + artifact) + own
                    asked["read"] += artifact + own

    def _time(self, item: WorkItem) -> None:
        if sum(self._timings) < _TIMING_SECONDS:
            start = time.process_time()
            worker_functions.compute(self._options, [item])
            self._timings.append(time.process_time() - start)

    def scaled(self, scale: float) -> DryRunEstimate:
        counts = Counter({name: round(number * scale) for name, number in self._counts.items()})
        machines = self._job.machines
        workers = max(1, machines.size(counts["runs"]))
        warm = self._timings[len(self._timings) // 4 :]  # the first also compile patterns and import libraries
        linting = counts["to_lint"] * sum(warm) / len(warm) if warm else 0
        return DryRunEstimate(
            runs=counts["runs"],
            sampled=self._counts["runs"],
            unreadable=counts["unreadable"],
            to_lint=counts["to_lint"],
            lint_seconds=(self.reading * scale + linting) / (workers if machines.ray else min(workers, cores())),
            to_replay=counts["to_replay"] if self._job.replay else None,
            replay_seconds=counts["to_replay"] * _REPLAY_SECONDS / (machines.replays_at_once() or workers),
            judges=[_judge(judged, asked, scale) for judged, asked in zip(self._judges, self._asked, strict=True)],
            basis=list(self._basis(len(warm), workers)),
        )

    def _basis(self, timed: int, workers: int) -> Iterator[str]:
        yield f"Reading was timed here, and linting on {timed} runs; both are shared among {workers} process(es)."
        if self._options.readers.missing:
            yield "The model that reads claims (90 MB) is yet to be downloaded, so its time is not counted."
        if self._job.machines.ray:
            yield "The Ray cluster was not contacted: give its number of CPUs as --workers."
        if self._job.replay:
            yield f"A replay with its twins is assumed to take {_REPLAY_SECONDS} s."
        if self._judges:
            yield f"A token is taken to be {BYTES_A_TOKEN} bytes. With a prefix cache, a judge reads each run once."
            yield (
                "Not counted: replies that the cache already holds, a judge's questions on claims and on which step "
                "shows an answer, and the call for each repeat that a server without logprobs or `n` needs."
            )


def _judge(judged: JudgeStages, asked: Counter[str], scale: float) -> JudgeEstimate:
    identity, sampling = judged.judge.identity, judged.scorer.sampling
    questions, size = round(asked["questions"] * scale), identity.parameters or _USUAL_SIZE
    copies = sampling.repeats if sampling.mode == "justified" else 1
    written = questions * (1 if sampling.mode == "direct" else sampling.repeats * _REPLY_TOKENS)
    read = round(asked["read"] * scale)
    speed = (_GPU_SPEED if identity.backend == "server" else _CORE_SPEED * cores()) / size
    where = "assumed for one H100" if identity.backend == "server" else f"scaled from two cores to {cores()}"
    return JudgeEstimate(
        name=identity.name,
        served=identity.backend == "server",
        runs=round(asked["runs"] * scale),
        calls=questions * copies,
        sent=round(asked["sent"] * scale) * copies,
        read=read,
        written=written,
        seconds=(read + (0 if sampling.mode == "direct" else written * _WRITING_COST)) / speed,
        basis=f"{speed:,.0f} tokens read a second, {where} with {'an assumed ' * (not identity.parameters)}{size:.3g}B "
        "parameters" + f"; replies of {_REPLY_TOKENS} tokens, {_WRITING_COST} times slower" * (written > questions),
    )
