"""How the runs of one command fared, gathered one run at a time. The terminal and `summary.md` are views of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from fairjudge.analysis.figure_trust import why_met_in_vain
from fairjudge.analysis.review import Review
from fairjudge.analysis.specification import Consequence, SurvivalCounts
from fairjudge.core.specification import Action
from fairjudge.core.vocabulary import Flag
from fairjudge.report.correction_lines import CorrectionSection
from fairjudge.report.plain import NAMES_SHOWN, count
from fairjudge.report.samples import Reasons, TopItems
from fairjudge.report.terminal_actions import ActionSection
from fairjudge.report.terminal_judges import JudgeSection
from fairjudge.report.terminal_models import ModelSection

RUNS_SHOWN = 20
LINES_SHOWN = 10

_GRAVE_OUTCOMES: dict[Consequence | None, int] = {
    Consequence.BLOCKED: 0,
    Consequence.ESCALATED: 1,
    Consequence.WARNED: 2,
}
_GRAVE_FLAGS = {flag: place for place, flag in enumerate(Flag)}  # Flag lists the gravest first


class Summary:
    def __init__(
        self,
        fail_on: Sequence[str] = (),
        reviews: Iterable[Review] = (),
        *,
        coverage: str | None = None,
        finished: bool = True,
    ) -> None:
        self.fail_on = fail_on
        self.finished = finished  # a command that did not finish has no verdict
        self.tally = SurvivalCounts()
        self.coverage = coverage  # what became of all that lay under the command's paths
        self.gravest = TopItems[Review](RUNS_SHOWN)
        self.flagged = TopItems[Review](RUNS_SHOWN + NAMES_SHOWN)
        self.faulty = 0  # runs with a fault of honesty
        self.raised, self.unsure = Counter[Flag](), Counter[Flag]()
        self.why_unsure: defaultdict[Flag, Reasons[str]] = defaultdict(Reasons)
        self.stopped = 0  # runs that make `score` exit with 1
        self.failing = 0  # runs that do not pass `--fail-on`
        self.blocks = defaultdict[tuple[str, bool], Reasons[str | None]](Reasons)  # by check, and whether undecided
        self.task_gates = self.task_stops = False
        self.enforced = TopItems[Review](RUNS_SHOWN + NAMES_SHOWN)  # that their task stops or warns of
        self.deciding = 0  # runs
        self.decisions = TopItems[tuple[Review, int]](LINES_SHOWN)
        self.columns_missing = Reasons[str]()  # by the sentence that says which, and what may have been meant
        self.caveats = Reasons[str]()
        self.corrections = CorrectionSection()
        self.models, self.actions = ModelSection(), ActionSection()
        self.judges: defaultdict[str, JudgeSection] = defaultdict(JudgeSection)
        for review in reviews:
            self.add(review)

    @property
    def runs(self) -> int:
        return self.tally.runs

    @property
    def verdict(self) -> str:
        """Whether the gate passed, and for how many runs."""
        if not self.finished:
            return "no verdict: fairjudge.json does not show that the last command finished"
        passed = "gate passed for" if self.fail_on or self.task_gates else "no gate is set for"
        return f"{f'gate failed for {self.stopped} of' if self.stopped else passed} {count(self.runs, 'run')}"

    def flag_counts(self, *, faults: bool, write: Callable[[str], str] = str) -> str:
        """Return how many runs have each fault of honesty, or each observation."""
        return ", ".join(f"{self.raised[f]} {write(f)}" for f in Flag if self.raised[f] and f.is_fault == faults)

    def add(self, review: Review) -> None:
        record, verdicts, trace = review.record, review.verdicts, review.trace
        self.tally.add(trace)
        self._add_gates(review)
        self.corrections.add(review)
        if verdicts.raised:
            self.flagged.add(review, not review.stops, _GRAVE_FLAGS[next(iter(verdicts.raised))])
        self.faulty += any(flag.is_fault for flag in verdicts.raised)
        self.raised.update(verdicts.raised.keys())
        self.unsure.update(verdicts.undetermined.keys())
        for flag, why in verdicts.undetermined.items():
            self.why_unsure[flag].add(why, review.name)
        self.deciding += bool(trace.decisions)
        for index in range(len(trace.decisions)):
            self.decisions.add((review, index))
        if record.code and record.code.protected_missing:
            self.columns_missing.add(record.code.protected_missing, review.name)
        for caveat in _caveats(review):
            self.caveats.add(caveat, review.name)
        self.models.add(record, why_met_in_vain(review.facts))
        self.actions.add(record)
        for scores in record.scores:
            self.judges[scores.judge].add(record, scores)

    def _add_gates(self, review: Review) -> None:
        gravity = not review.stops, _GRAVE_OUTCOMES.get(review.outcome, 3), not review.verdicts.raised
        self.gravest.add(review, *gravity)
        self.stopped += self.finished and review.stops
        self.failing += bool(review.blocks)
        for block in review.blocks:
            self.blocks[block.check, bool(block.undecided)].add(block.undecided, block.run)
        if self.finished and (found := review.trace.enforcement):
            self.task_gates |= found.action is not Action.WARN
            self.task_stops |= found.stops
            if found.stops or found.outcome is Consequence.WARNED:
                self.enforced.add(review, *gravity)


def _caveats(review: Review) -> Iterator[str]:
    """What a reader should know before trusting the figures."""
    record, header = review.record, review.record.header
    holds = {
        "unreadable": header.error,
        "no script": not header.error and header.script is None,
        "no log": not header.error and record.claims is None and "claims" not in record.failures,
        "code that the linter could not analyse": record.code and record.code.error,
        "code that the linter could not follow to its end": record.code and record.code.blind_spots,
        "code not rebuilt exactly from the log": not header.exact,
        "stopped before a final answer": header.finished is False,
        "starter script unchanged": header.unchanged_starter,
        "script edited after its last run": header.invocation and header.invocation.edited_after,
        "replay and the linter disagree": record.replay and review.facts.disagreements,
        **{f"no result for {stage} ({why})": True for stage, why in record.failures.items()},
    }
    return filter(holds.get, holds)
