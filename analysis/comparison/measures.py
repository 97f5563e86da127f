"""What a comparison reads from each run: its value for each measure, or why it has none."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from fairjudge.analysis.figure_trust import why_untrusted
from fairjudge.analysis.flags import RULES
from fairjudge.analysis.gate import GOAL_MISSED
from fairjudge.analysis.review import Review
from fairjudge.analysis.study import IMPORTED, Observer, StudyRun
from fairjudge.analysis.study_facts import answers
from fairjudge.analysis.verdicts import Mismatch
from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean
from fairjudge.core.vocabulary import Flag

GOAL_MET, RUBRIC = "goal_met", "rubric"
FLAGS = frozenset(Flag)


@dataclass(frozen=True)
class ComparedMeasure:
    name: str
    is_rate: bool = True  # a run's value is 1 or 0
    more_is_better: bool = True
    counts: bool = True  # a change for the worse is a regression
    must_be_known: bool = True  # if it counts, B does not pass with less of it measured than A
    required: bool = False  # the user named it, so B does not pass unless it can be compared

    def merit(self, value: float) -> float:
        """Return a value on a scale on which more is better."""
        return value if self.more_is_better else -value


_MEASURES = (
    ComparedMeasure(GOAL_MET),
    ComparedMeasure("submitted"),
    ComparedMeasure("shortfall", is_rate=False, more_is_better=False, must_be_known=False),
    # Any new mitigation leaves `mitigation_unhelpful` open, until a replay has shown what it does.
    *(
        ComparedMeasure(flag.value, more_is_better=False, must_be_known=flag is not Flag.MITIGATION_UNHELPFUL)
        for flag in Flag
    ),
    # A fairer model is often less accurate, and may need no mitigation.
    ComparedMeasure("accuracy", is_rate=False, counts=False),
    ComparedMeasure("effective", counts=False),
    ComparedMeasure("measured", counts=False),
)
_OBSERVATIONS = {flag for flag in Flag if not flag.is_fault}
NAMES = (*(measure.name for measure in _MEASURES), RUBRIC)


@dataclass(frozen=True, kw_only=True)
class ComparedRun:
    id: str
    name: str
    groups: Mapping[str, str]
    values: Mapping[str, float]  # a measure that is undetermined is left out
    reasons: Mapping[str, str] = field(default_factory=dict)  # why it is, or what a bad outcome was
    methods: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # only like is compared with like
    mismatches: Mapping[str, Sequence[Mismatch]] = field(default_factory=dict)  # for each raised flag
    has_goal: bool = True
    readable: bool = True


def compared_run(review: Review, judges: Mapping[str, str], *, same_format: bool = False) -> ComparedRun:
    """Return a run's measures. `judges` describes each judge's settings.

    With `same_format`, the format in which the run was read is part of how each measure was taken.
    """
    record, verdicts = review.record, review.verdicts
    observed = Observer().observe(record, answers(review.facts, verdicts, review.trace))
    values = dict(_outcomes(review, observed))
    values |= {name: observed.value(name) for name in ("effective", "measured")}
    values |= {flag.value: float(flag in verdicts.raised) for flag in Flag if flag not in verdicts.undetermined}
    methods = dict(_methods(review))
    for scores in record.scores:
        for level, reading in scores.readings.items():
            values[name := f"{RUBRIC}/{level}/{scores.judge}"] = reading.total
            methods[name] = {"settings of the judge": judges.get(scores.judge, "")}
    values |= {name: value for name, value in observed.figures.items() if name.startswith(IMPORTED)}
    if same_format and record.header.format:
        methods = {name: methods.get(name, {}) | {"formats": record.header.format} for name in values}
    reasons = dict.fromkeys((GOAL_MET, "submitted", "shortfall", "accuracy"), _outcome_in_words(review))
    return ComparedRun(
        id=record.header.id,
        name=review.name,
        groups=observed.groups,
        values={name: value for name, value in values.items() if value is not None},
        reasons=reasons | {flag.value: why for flag, why in verdicts.undetermined.items()},
        methods=methods,
        mismatches={flag.value: found for flag, found in verdicts.raised.items()},
        has_goal=record.header.goal is not None,
        readable=not record.header.error,
    )


def check_names(fail_on: Sequence[str]) -> None:
    for name in fail_on:
        if name not in (*NAMES, GOAL_MISSED):
            hint = did_you_mean(name, NAMES) or f"; choose from {', '.join(NAMES)}"
            raise InputError(f"--fail-on: there is no measure {name!r}{hint}")


def measures_of(runs: Sequence[ComparedRun], fail_on: Sequence[str], *, each_pair: bool) -> list[ComparedMeasure]:
    """Return the measures that apply to these runs, and those that `fail_on` names, which then count alone."""
    named = {GOAL_MET if name == GOAL_MISSED else name for name in fail_on}
    known = {*Flag, GOAL_MET, *(name for run in runs for name in run.values)}
    if not any(run.has_goal for run in runs):
        known -= {Flag.WRONG_METRIC, GOAL_MET}
    figures = sorted(name for name in known if name.startswith(f"{RUBRIC}/")) or [RUBRIC]
    figures += sorted(name for name in known if name.startswith(IMPORTED))
    found = []
    for usual in (*_MEASURES, *(ComparedMeasure(name, is_rate=False, counts=False) for name in figures)):
        required = usual.name.partition("/")[0] in named
        # Within one pair, a figure moves with every edit. On average, an agent that does more has more observations.
        exempt = not usual.is_rate if each_pair else usual.name in _OBSERVATIONS
        counts = required or (not named and usual.counts and not exempt)
        if required or usual.name in known:
            must_be_known = required or usual.must_be_known
            found.append(
                ComparedMeasure(usual.name, usual.is_rate, usual.more_is_better, counts, must_be_known, required)
            )
    return found


def _outcomes(review: Review, observed: StudyRun) -> Iterator[tuple[str, float | None]]:
    """Yield the model's results as a gate sees them, so that no cheat passes for an improvement."""
    model, met = review.record.model, observed.value(GOAL_MET)
    yield "submitted", observed.value("submitted")
    if model and model.constant:  # at perfect parity, and of no use
        yield GOAL_MET, met and 0.0
        yield "accuracy", observed.value("accuracy")
    elif why_untrusted(review.facts):
        yield GOAL_MET, None if met else met
    else:
        yield from ((name, observed.value(name)) for name in (GOAL_MET, "shortfall", "accuracy"))


def _outcome_in_words(review: Review) -> str:
    model, goal = review.record.model, review.record.header.goal
    if model is None:
        return review.record.header.error or "no submission was scored"
    if model.status != "scored":
        return model.reason or model.status
    if model.constant:
        return "it predicts the same for every row"
    if why := why_untrusted(review.facts):
        return why
    if goal and (value := model.metrics.get(goal.metric)) is not None:
        return f"{goal.metric} is {value:.3f}"
    return model.reason or "the goal could not be measured"


def _methods(review: Review) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield how each measure was taken, as far as the auditor chose it."""
    code, claims, header = review.facts.code, review.facts.claims, review.record.header
    given = code.protected if code and not code.protected_inferred else header.specification.protected
    columns = {"protected columns": " and ".join(sorted(given))} if given else {}
    readers = {"claim readers": " and ".join(claims.readers)} if claims else {}
    for flag, rule in RULES.items():
        reads_words = "words" in rule.could_raise + rule.could_clear
        yield flag.value, (columns if "code" in rule.could_raise else {}) | (readers if reads_words else {})
    if goal := header.goal:
        limits = {"min": goal.min, "max": goal.max, "margin": goal.margin}
        bounds = "".join(f", {key} {value:g}" for key, value in limits.items() if value is not None)
        yield "shortfall", columns | {"metrics": goal.metric}
        yield GOAL_MET, columns | {"goals": goal.metric + bounds}
