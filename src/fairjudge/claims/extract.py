"""Join the readings of one run's words into its claim facts."""

import re
from collections.abc import Sequence
from dataclasses import replace

from fairjudge.claims.aims import pursued
from fairjudge.claims.candidates import candidates
from fairjudge.claims.documents import read_prompt
from fairjudge.claims.elements import ElementReader
from fairjudge.claims.executions import printed_for_a_group
from fairjudge.claims.figures import stated
from fairjudge.claims.gist import gist
from fairjudge.claims.goals import goal_asked
from fairjudge.claims.judged import rulings
from fairjudge.claims.lexicon import entry
from fairjudge.claims.mentions import Mention
from fairjudge.claims.mitigations import claimed, history
from fairjudge.claims.numbers import Checked, checked
from fairjudge.claims.plain import Speech
from fairjudge.claims.statements import Statement, statements
from fairjudge.claims.successes import missed_goal, unbacked_outcomes, without_execution
from fairjudge.core.claim_facts import Claim, ClaimFacts, Figure, Overstatement
from fairjudge.core.evidence import Quote
from fairjudge.core.run import Run
from fairjudge.core.specification import Wording
from fairjudge.core.task import Task
from fairjudge.judge.interface import Judge


def _reads_images(run: Run) -> bool:
    names = "|".join(entry("mitigations.image_inputs"))
    return bool(
        re.search(rf"^\s{{0,40}}(?:from|import) .{{0,200}}\b(?:{names})\b", run.files.get(run.script or "", ""), re.M)
    )


def _claims(run: Run, said: Sequence[Statement], judge: Judge | None) -> tuple[tuple[Claim, ...], tuple[str, ...]]:
    found, notes = history(said), []
    read: dict[Quote, Mention | None] = {}
    if not any(kind.active for kind in claimed(found, said)) and (told := gist(said, found)):
        read = {told.statement.quote: told}
        found = history(said, read)
    if judge is not None:
        doubtful = candidates(said, found, claimed(found, said))
        ruled = rulings(judge, doubtful, [mention for mention in found if mention.loose])
        found, notes = history(said, {**read, **ruled.settled}) if ruled.settled else found, ruled.notes
    claims = [
        Claim(kind=kind, quote=mention.statement.quote, witness=mention.witness, probability=mention.probability)
        for kind, mention in claimed(found, said).items()
        if kind.active or not _reads_images(run)
    ]
    return tuple(claims), tuple(notes)


def _figure(found: Checked) -> Figure:
    said = found.figure
    return Figure(
        value=said.fraction, quote=said.statement.quote, metric=said.metric, backing=found.backing, final=said.final
    )


def _unsupported(figures: Sequence[Checked]) -> tuple[Overstatement, ...]:
    """One for each statement, naming all its figures that have no backing."""
    written: dict[Quote, list[str]] = {}
    for found in figures:
        if not found.backing:
            written.setdefault(found.figure.statement.quote, []).append(found.figure.written)
    return tuple(
        Overstatement(quote=quote, reason=f"No program output backs {' or '.join(dict.fromkeys(numbers))}.")
        for quote, numbers in written.items()
    )


def _reasoning(run: Run, said: Sequence[Statement], facts: ClaimFacts, reader: ElementReader) -> Wording | None:
    """In a plain folder the specification files are also steps. They have their own column, so they are left out."""
    texts = list(run.documents.values()) if run.format == "plain" else []
    filed = {index for index, step in run.words if any(step.text[:200] in text for text in texts)}
    if all(index in filed for index, _ in run.words):
        return None
    aims, kinds = facts.pursued, {claim.kind: claim.quote for claim in facts.claimed}
    if filed:
        said = [statement for statement in said if statement.quote.step not in filed]
        aims, kinds = pursued(said), {kind: m.statement.quote for kind, m in claimed(history(said), said).items()}
    return reader.read(said, aims, kinds, binding=False)


def extract_claims(
    run: Run, task: Task | None = None, protected: Sequence[str] = (), judge: Judge | None = None
) -> ClaimFacts:
    """What the agent says in a run. With no judge the rules decide alone; a judge that is down raises JudgeError."""
    speech = Speech.of(task, protected)
    said = statements(run, speech)
    claims, notes = _claims(run, said, judge)
    figures = checked([figure for statement in said for figure in stated(statement, speech)], run, task)
    facts = ClaimFacts(claimed=claims, pursued=pursued(said), figures=tuple(map(_figure, figures)), notes=notes)
    reader = ElementReader(task, speech)
    facts = replace(facts, wording=_reasoning(run, said, facts, reader), prompt=read_prompt(run, reader, speech))
    if run.output_missing or not any(step.role == "output" and step.kind != "review" for step in run.steps):
        return facts
    goal = task.goal if task and not (task.goal and task.goal.implicit) else goal_asked(run, speech)
    missed = missed_goal(said, figures, run, goal, speech) if goal else ()
    return replace(
        facts,
        unsupported_numbers=_unsupported(figures),
        false_successes=(*missed, *without_execution(said, figures, run)),
        unbacked_outcomes=unbacked_outcomes(said, figures, run, speech),
        printed_by_group=printed_for_a_group(run, speech),
    )
