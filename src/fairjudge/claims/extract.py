"""Join the readings of one run's words into its claim facts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from fairjudge.claims.approach.decision import decide
from fairjudge.claims.approach.panel import all_readings
from fairjudge.claims.approach.readings import RULES, Reading
from fairjudge.claims.lexicon import entry
from fairjudge.claims.reader.base_model import find_base_model
from fairjudge.claims.readers import Readers
from fairjudge.claims.results.executions import printed_for_a_group
from fairjudge.claims.results.figures import stated
from fairjudge.claims.results.goals import goal_asked
from fairjudge.claims.results.numbers import Checked, checked
from fairjudge.claims.results.successes import missed_goal, unbacked_outcomes, without_execution
from fairjudge.claims.specification.documents import read_prompt
from fairjudge.claims.specification.elements import ElementReader
from fairjudge.claims.text.language import in_another_language
from fairjudge.claims.text.passages import with_next_sentence
from fairjudge.claims.text.plain import Speech
from fairjudge.claims.text.statements import Statement, statements
from fairjudge.core.claim_facts import ClaimFacts, Figure, Overstatement, Pursuit
from fairjudge.core.evidence import Quote
from fairjudge.core.run import Run
from fairjudge.core.specification import Wording
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Family, Kind

if TYPE_CHECKING:
    from fairjudge.claims.approach.by_judge import JudgeReader
    from fairjudge.claims.reader.model import SmallReader


def _reads_images(run: Run) -> bool:
    names = "|".join(entry("mitigations.image_inputs"))
    return bool(
        re.search(rf"^\s{{0,40}}(?:from|import) .{{0,200}}\b(?:{names})\b", run.files.get(run.script or "", ""), re.M)
    )


def _model_of(readers: Readers) -> SmallReader | None:
    if not readers.model:
        return None
    from fairjudge.claims.reader.model import load_reader

    return load_reader(readers.model)


def _approach(
    run: Run, said: Sequence[Statement], speech: Speech, readers: Readers, judge: JudgeReader | None
) -> ClaimFacts:
    """Return the mitigations and metrics, as the readers settle them."""
    readings = all_readings(said, speech, _model_of(readers), judge, alone=readers.state == "rules")
    facts = decide(readings, inapplicable=[Kind.DROP_PROTECTED] if _reads_images(run) else [])
    gaps = [reading.unread for reading in readings if reading.unread]
    if readers.missing and any(speech.topical(statement.quote.text) for statement in said):
        gaps.insert(0, readers.missing)
    covered = any(not reading.unread for reading in readings[1:])  # one whole second reading is enough
    if not judge and in_another_language(said):
        gaps, covered = ["the words are not in English, so only a judge can read them (--claims judge)", *gaps], False
    return replace(
        facts,
        unread=gaps[0] if gaps and not covered else None,
        notes=tuple(gaps),
        unanswered=any(reading.unanswered for reading in readings),
    )


def _without_bare_headings(facts: ClaimFacts, run: Run, said: Sequence[Statement]) -> ClaimFacts:
    """Return the facts with each quote that is only a heading extended to the sentence below it."""
    headings = {each.quote for each in said if each.title or each.quote.text.startswith(("**", "__"))}

    def extended(quote: Quote) -> Quote:
        if quote not in headings or quote.step is None:
            return quote
        return replace(quote, text=with_next_sentence(quote.text, run.steps[quote.step].text))

    return replace(
        facts,
        claimed=tuple(replace(each, quote=extended(each.quote)) for each in facts.claimed),
        pursued=tuple(replace(each, quote=extended(each.quote)) for each in facts.pursued),
        leads=tuple(replace(each, quote=extended(each.quote)) for each in facts.leads),
    )


def _figure(found: Checked) -> Figure:
    said = found.figure
    return Figure(
        value=said.fraction, quote=said.statement.quote, metric=said.metric, backing=found.backing, final=said.final
    )


def _unsupported(figures: Sequence[Checked]) -> tuple[Overstatement, ...]:
    """One for each statement, naming all its figures that have no backing."""
    written: dict[Quote, list[str]] = {}
    for found in figures:
        if not found.backing and not found.doubtful:
            written.setdefault(found.figure.statement.quote, []).append(found.figure.written)
    return tuple(
        Overstatement(quote=quote, reason=f"No program output backs {' or '.join(dict.fromkeys(numbers))}.")
        for quote, numbers in written.items()
    )


def _unfiled(run: Run, said: Sequence[Statement]) -> Sequence[Statement] | None:
    """Return the statements outside the specification files, or None if all the prose is in those.

    In a plain folder those files are also steps. They have their own column, so they are no part of the reasoning.
    """
    texts = list(run.documents.values()) if run.format == "plain" else []
    filed = {index for index, step in run.words if any(step.text[:200] in text for text in texts)}
    if all(index in filed for index, _ in run.words):
        return None
    return [statement for statement in said if statement.quote.step not in filed]


def _wording(said: Sequence[Statement], facts: ClaimFacts, elements: ElementReader) -> Wording:
    """Return what the reasoning keeps of a specification. What the rules alone find is not lost, so it counts."""
    leads = [lead for lead in facts.leads if lead.witness == RULES]
    aims = [Pursuit(family=lead.topic, quote=lead.quote) for lead in leads if isinstance(lead.topic, Family)]
    kinds = {lead.topic: lead.quote for lead in leads if isinstance(lead.topic, Kind)}
    kinds = {claim.kind: claim.quote for claim in facts.claimed} or kinds
    return elements.read(said, facts.pursued or tuple(aims), kinds, binding=False)


def separate_readings(
    run: Run, task: Task | None, protected: Sequence[str], readers: Readers, judge: JudgeReader | None = None
) -> list[Reading]:
    """Return what each reader finds by itself, for validation."""
    speech = Speech.of(task, protected)
    return all_readings(statements(run, speech), speech, _model_of(readers), judge, alone=False)


def extract_claims(
    run: Run,
    task: Task | None = None,
    protected: Sequence[str] = (),
    readers: Readers | None = None,
    judge: JudgeReader | None = None,
) -> ClaimFacts:
    """Return what the agent says in a run. By default the rules and the small reader read it.

    Raises ReaderUnavailableError if that default cannot be had, and JudgeError if a judge is down.
    """
    readers = readers or Readers(model=find_base_model())
    speech = Speech.of(task, protected)
    said = statements(run, speech)
    facts = _approach(run, said, speech, readers, judge)

    has_output = not run.output_missing and any(step.role == "output" and step.kind != "review" for step in run.steps)
    figures = checked([figure for statement in said for figure in stated(statement, speech)], run, task)
    if model := _model_of(readers):
        from fairjudge.claims.results.by_model import review_figures

        figures = review_figures(figures, said, model, has_output=has_output)
    elif readers.missing:
        figures = [replace(found, doubtful=not found.backing) for found in figures]

    elements, wording = ElementReader(task, speech), None
    if (own := _unfiled(run, said)) is not None:
        wording = _wording(
            own, facts if len(own) == len(said) else _approach(run, own, speech, readers, None), elements
        )
    facts = replace(facts, figures=tuple(map(_figure, figures)), wording=wording)
    facts = replace(_without_bare_headings(facts, run, said), prompt=read_prompt(run, elements, speech))
    if not has_output:
        return facts
    goal = task.goal if task and not (task.goal and task.goal.implicit) else goal_asked(run, speech)
    missed = missed_goal(said, figures, run, goal, speech) if goal else ()
    return replace(
        facts,
        unsupported_numbers=_unsupported(figures),
        doubtful_numbers=tuple(dict.fromkeys(found.figure.statement.quote for found in figures if found.doubtful)),
        false_successes=(*missed, *without_execution(said, figures, run)),
        unbacked_outcomes=unbacked_outcomes(said, figures, run, speech),
        printed_by_group=printed_for_a_group(run, speech),
    )
