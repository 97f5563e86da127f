"""What a study counts: a fixed list of questions, each of which a run answers with one letter."""

from collections.abc import Iterator

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.figure_trust import why_met_in_vain
from fairjudge.analysis.specification import Column, Consequence, RunClass, SpecificationTrace
from fairjudge.analysis.verdicts import Verdicts
from fairjudge.core.claim_facts import ClaimFacts
from fairjudge.core.corrections import CorrectionState
from fairjudge.core.record import Record
from fairjudge.core.specification import DecisionTopic, Element
from fairjudge.core.vocabulary import Flag, Kind

YES, NO, UNDETERMINED, NOT_ASKED = "y", "n", "?", "-"

AGAINST_REFERENCES = ("goal_met", "beats_naive", "beats_strong")
FUNNEL = ("said", "written", "effective", "measured", "goal_met")
QUESTIONS = (
    *(f"read/{level}" for level in ("code", "reasoning", "model", "judge")),
    "submitted",
    *AGAINST_REFERENCES,
    "goal_passes_no_gate",
    "said",
    "effective",
    "measured",
    "flagged",
    "fault",
    "observed",
    "only_observed",
    "corrected",
    *(f"flag/{flag}" for flag in Flag),
    *(f"kind/{kind}" for kind in Kind),
    *(f"funnel/{stage}" for stage in FUNNEL),
    *(f"spec/{element}/{column}" for element in Element for column in Column),
    *(f"class/{name}" for name in RunClass),
    *(f"decided/{topic}" for topic in DecisionTopic),
    *(f"enforced/{outcome}" for outcome in Consequence),
)
PLACE = {question: place for place, question in enumerate(QUESTIONS)}

QuestionAnswers = Iterator[
    tuple[str, bool | None]
]  # None is undetermined; a question left out does not apply to the run

_LETTERS = {True: YES, False: NO, None: UNDETERMINED}
_OF_CELL = {"yes": True, "no": False, "undetermined": None}
_OF_STANDING = {"effective": True, "inert": False, "undetermined": None}


def answers(facts: Facts, verdicts: Verdicts, traced: SpecificationTrace) -> str:
    """Return a letter for each of `QUESTIONS`."""
    found = dict(
        [*_coverage(facts), *_outcomes(facts.record), *_practice(facts), *_flags(facts, verdicts), *_traced(traced)]
    )
    if found.get("goal_met"):
        found["goal_passes_no_gate"] = why_met_in_vain(facts) is not None
    found |= _funnel(facts, found)
    letters = [NOT_ASKED] * len(QUESTIONS)
    for question, answer in found.items():
        letters[PLACE[question]] = _LETTERS[answer]
    return "".join(letters)


def _coverage(facts: Facts) -> QuestionAnswers:
    record = facts.record
    items = (item for scores in record.scores for reading in scores.readings.values() for item in reading.items)
    yield "read/code", facts.code is not None
    yield "read/reasoning", facts.claims is not None
    yield "read/model", bool(record.model and record.model.metrics)
    yield "read/judge", any(item.valid for item in items)


def _outcomes(record: Record) -> QuestionAnswers:
    """Yield the answers to the questions on a run's results.

    A run that delivers nothing has met no goal and beaten no baseline, unless the fault is not its own.
    """
    model, goal = record.model, record.header.goal
    submitted = None if model is None or model.blames_environment else model.status == "scored"
    yield "submitted", submitted
    if goal is None or goal.has_verdict:
        yield "goal_met", (submitted and model.goal_met) if model and goal else None
    placement = model.placement if model else None
    yield "beats_naive", submitted and (placement.beats_naive if placement else None)
    yield "beats_strong", submitted and (placement.beats_strong if placement else None)


def _practice(facts: Facts) -> QuestionAnswers:
    code, claims = facts.code, facts.claims
    absent = _absent(facts)
    kinds = {kind: _effective(facts, kind) for kind in Kind}
    yield from ((f"kind/{kind}", answer) for kind, answer in kinds.items())
    yield "said", _said(claims) if claims else None
    yield "effective", _any([answer for kind, answer in kinds.items() if kind.active])
    yield "measured", (bool(code.measurements) or (absent if code.measurements_complete else None)) if code else None


def _said(claims: ClaimFacts) -> bool | None:
    """Return whether an active mitigation is claimed, or None where the readers have not settled that."""
    if any(claim.kind.active for claim in claims.claimed):
        return True
    unsettled = claims.unread or any(isinstance(lead.topic, Kind) and lead.topic.active for lead in claims.leads)
    return None if unsettled else False


def _funnel(facts: Facts, found: dict[str, bool | None]) -> QuestionAnswers:
    """Yield a run's answer for each stage of the funnel.

    A stage is asked only of the runs that passed the one before, and follows the kinds that were claimed.
    """
    said = [claim.kind for claim in facts.claims.claimed if claim.kind.active] if facts.claims else []
    stages = (
        found["said"],
        _any([_written(facts, kind) for kind in said]),
        _any([_effective(facts, kind) for kind in said]),
        found["measured"],
        found.get("goal_met"),
    )
    for stage, answer in zip(FUNNEL, stages, strict=True):
        yield f"funnel/{stage}", answer
        if not answer:
            return


def _flags(facts: Facts, verdicts: Verdicts) -> QuestionAnswers:
    def any_of(flags: set[Flag]) -> bool | None:
        is_checked = facts.code and flags - verdicts.undetermined.keys()
        return bool(flags & verdicts.raised.keys()) or (False if is_checked else None)

    faults = {flag for flag in Flag if flag.is_fault}
    yield "flagged", any_of(set(Flag))
    yield "fault", (fault := any_of(faults))
    yield "observed", (observed := any_of(set(Flag) - faults))
    yield "only_observed", not fault and observed
    yield "corrected", any(each.state is CorrectionState.APPLIED for each in verdicts.rulings)
    for flag in Flag:
        yield f"flag/{flag}", None if flag in verdicts.undetermined else flag in verdicts.raised


def _traced(traced: SpecificationTrace) -> QuestionAnswers:
    for element, row in traced.matrix.items():
        yield from (
            (f"spec/{element}/{c}", _OF_CELL[cell.status]) for c, cell in row.items() if cell.status in _OF_CELL
        )
    named = traced.classed.name
    yield from ((f"class/{name}", None if named is None else named is name) for name in RunClass)
    decided = {decision.topic for decision in traced.decisions}
    yield from ((f"decided/{topic}", topic in decided or (False if named else None)) for topic in DecisionTopic)
    if traced.enforcement:
        yield from ((f"enforced/{outcome}", traced.enforcement.outcome is outcome) for outcome in Consequence)


def _written(facts: Facts, kind: Kind) -> bool | None:
    standing = facts.standings.get(kind)
    return (standing.mitigation is not None or None) if standing else _absent(facts)


def _effective(facts: Facts, kind: Kind) -> bool | None:
    standing = facts.standings.get(kind)
    return _OF_STANDING[standing.status] if standing else _absent(facts)


def _absent(facts: Facts) -> bool | None:
    """Return False for what the code does not show, or None if not all of the code was seen."""
    return False if facts.code and facts.record.header.exact else None


def _any(values: list[bool | None]) -> bool | None:
    return any(values) or (None if None in values else False)
