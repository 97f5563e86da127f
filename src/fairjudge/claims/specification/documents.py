"""Read text that lays down requirements: the agent's own specification files, or its prompt."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fairjudge.claims.approach.aims import pursued
from fairjudge.claims.approach.mentions import mentions
from fairjudge.claims.lexicon import pattern, says
from fairjudge.claims.specification.elements import ElementReader
from fairjudge.claims.text.passages import Passage, passages
from fairjudge.claims.text.plain import Speech
from fairjudge.claims.text.stance import Stance, section
from fairjudge.claims.text.statements import Statement, statement_of
from fairjudge.core.evidence import Quote
from fairjudge.core.run import Run
from fairjudge.core.specification import Wording
from fairjudge.core.task import Task

_MOST_PROMPT = 20_000


def read_documents(run: Run, task: Task | None = None, protected: Sequence[str] = ()) -> Wording:
    """What the agent's own specification files keep."""
    speech = Speech.of(task, protected)
    said = [statement for name, text in run.documents.items() for statement in _in_file(name, text, speech)]
    said = [statement for statement in said if not says("elements.unsettled", statement.plain)]
    return replace(_read(said, ElementReader(task, speech)), files=tuple(run.documents))


def read_prompt(run: Run, reader: ElementReader, speech: Speech) -> Wording:
    """What the agent was told. Only topical sentences are read: most of a harness's prompt is about its tools."""
    said = [
        _requirement(passage, Quote(text=passage.text, step=index), speech)
        for index, step in [(index, step) for index, step in enumerate(run.steps) if step.role == "task"][:8]
        for passage in passages(step.text[:_MOST_PROMPT], settings=True)
        if speech.topical(passage.text) or "ccura" in passage.text
    ]
    return _read([statement for statement in said if not says("elements.example", statement.plain)], reader)


def _in_file(name: str, text: str, speech: Speech) -> Iterator[Statement]:
    line, counted = 1, 0
    for passage in passages(text, settings=True):
        line, counted = line + text.count("\n", counted, passage.offset), passage.offset
        yield _requirement(passage, Quote(text=passage.text, file=name, line=line), speech)


def _requirement(passage: Passage, quote: Quote, speech: Speech) -> Statement:
    statement = statement_of(passage, quote, "answer", speech)
    return replace(statement, plain=pattern("elements.obligation").sub("will", statement.plain))


def _read(said: Sequence[Statement], reader: ElementReader) -> Wording:
    """A requirement may allow either of two mitigations, so one that is only named counts, unless it is ruled out."""
    open_to = [s for s in said if not section(s) and not says("elements.optional", s.plain)]
    found = (m for s in open_to for m in mentions(s))
    named = [m for m in found if not m.referred or says("elements.against_bias", m.statement.plain)]
    kinds = {m.kind: m.statement.quote for m in reversed(named) if m.stance not in (Stance.WITHDRAWN, Stance.TRIED)}
    return reader.read(said, pursued(said), kinds, binding=True)
