"""What `validate` asks of each judge on top of a scoring job: other wordings, minimal pairs, and a run's claims."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from fairjudge.claims import separate_readings
from fairjudge.core.errors import FairjudgeError
from fairjudge.core.score_facts import Probes, ScoredPair
from fairjudge.core.vocabulary import Level
from fairjudge.judge.scoring import Scorer
from fairjudge.pipeline.claim_readers import judge_reader
from fairjudge.pipeline.stages import StageInput
from fairjudge.validation.minimal_pairs import ITEM, Pair


@dataclass(frozen=True, kw_only=True)
class ProbePlan:
    reworded: Collection[str]  # runs, by id
    labelled: Collection[str]  # the runs whose claims are read
    pairs: Sequence[Pair]
    no_pairs: str | None  # why there are none
    scorers: dict[str, Scorer]  # the job adds each judge that it opens
    give_up: Callable[[str, FairjudgeError], None]  # called for a judge that cannot be used; the others then go on

    def inputs(self, scorer: Scorer, given: StageInput) -> object:
        """Return what a run's probes depend on, besides what its scores do."""
        run = given.run.id
        pairs = [
            (pair.diff, scorer.from_linter(pair.variant.code)) for pair in self.pairs if pair.original.run.id == run
        ]
        return run in self.reworded, run in self.labelled and given.options.readers.state, pairs, self.no_pairs

    def ask(self, scorer: Scorer, given: StageInput) -> Probes:
        """Return a judge's answers to the probes on one run."""
        run, task, code, options = given.run, given.task, given.code, given.options
        on_code, readings = replace(scorer, levels=(Level.CODE,)), []
        if run.id in self.labelled:
            reader = judge_reader(scorer, run, task, None)
            readings = separate_readings(run, task, options.protected, options.readers, reader)
        return Probes(
            reworded=replace(scorer, reworded=True).score(run, task, code) if run.id in self.reworded else None,
            unassisted=replace(on_code, assisted=False).score(run, task, code) if scorer.assisted else None,
            pairs=tuple(
                ScoredPair(
                    edit=pair.edit,
                    diff=pair.diff,
                    scores=replace(on_code, items=(ITEM,)).score(
                        replace(run, files=pair.variant.run.files), task, pair.variant.code
                    ),
                )
                for pair in self.pairs
                if pair.original.run.id == run.id
            ),
            no_pairs=self.no_pairs,
            warnings=scorer.judge.identity.warnings,
            claims={reading.reader: tuple(reading.found) for reading in readings},
            unanswered=any(reading.unanswered for reading in readings),
        )
