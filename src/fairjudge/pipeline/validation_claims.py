"""Have the rules, the small model and each judge read the labelled runs' claims, each by itself."""

from collections.abc import Mapping
from functools import partial

from fairjudge.analysis.validation import ReaderResult
from fairjudge.claims import separate_readings
from fairjudge.claims.approach.readings import Reading
from fairjudge.core.run import Run
from fairjudge.core.vocabulary import Family
from fairjudge.judge.scoring import Scorer
from fairjudge.pipeline.claim_readers import judge_reader, record_verdict
from fairjudge.pipeline.judging import Work, in_flight
from fairjudge.pipeline.progress import Progress
from fairjudge.pipeline.stages import Stages
from fairjudge.validation.claim_readers import Said, assess_reader


def measure_readers(
    stages: Stages, labelled: Mapping[str, Said], name: str, scorer: Scorer, progress: Progress
) -> list[ReaderResult]:
    """Return the results of the rules, the model and this judge. The judge's verdict is kept for later jobs."""

    def read(run: Run) -> list[Reading]:
        task = stages.found[run.id]
        judge = judge_reader(scorer, run, task, None)
        return separate_readings(run, task, stages.protected, stages.readers, judge)

    names = ["rules", *(["model"] if stages.readers.model else []), name]
    found: dict[str, dict[str, Said]] = {reader: {} for reader in names}
    batches = ([Work(run, "claims", "", None, partial(read, stages.store.run(run)))] for run in labelled)
    with progress.bar(f"{name} reads the claims", len(labelled)) as advance:
        for [(work, readings)] in in_flight(batches, scorer.judge.identity.concurrency):
            if isinstance(readings, list):
                for reader, reading in zip(names, readings, strict=True):
                    implied = {Family.EQUAL_OPPORTUNITY} if Family.EQUALIZED_ODDS in reading.found else set()
                    found[reader][work.run] = reading.found.keys() - implied
            else:
                progress.warn(f"{name} could not read the claims of {work.run}: {readings}")
            advance()
    results = [assess_reader(reader, found[reader], labelled) for reader in names]
    if results[-1].verdict != "inconclusive":
        record_verdict(scorer, passed=results[-1].verdict == "pass")
    return results
