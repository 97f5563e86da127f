"""All that the run view shows of one run: the `Detail` of scripts/page_data.d.ts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from fairjudge.analysis.absence import absence
from fairjudge.analysis.corrections.evidence import text_of
from fairjudge.analysis.corrections.subjects import RulingSubject, subjects
from fairjudge.analysis.facts import Facts
from fairjudge.analysis.figure_trust import why_met_in_vain
from fairjudge.analysis.specification import SpecificationTrace
from fairjudge.analysis.verdicts import Mismatch, Verdicts
from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.control_tokens import as_text
from fairjudge.core.errors import InputError
from fairjudge.core.notebooks import cells, is_notebook
from fairjudge.core.run import Run
from fairjudge.core.score_facts import ScoreFacts
from fairjudge.core.vocabulary import Flag, Kind

_STEP_CHARS = 20_000  # of one call or output
_LOG_CHARS = 1_000_000  # of all of them, in a run that has many
_CODE_CHARS = 4_000_000  # of the files that no evidence points to
_LEAST_CHARS = 200
_AROUND_QUOTE = 300


class SharedTexts(dict[str, int]):
    """A judge's questions are the same for every run, so the page holds each once, and a run holds its number."""

    def number(self, text: str | None) -> int | None:
        return self.setdefault(text, len(self)) if text else None


def detail(
    facts: Facts, verdicts: Verdicts, traced: SpecificationTrace, run: Run | None, texts: SharedTexts
) -> dict[str, Any]:
    record, code, claims = facts.record, facts.code, facts.claims
    missing = {"code": None if code else facts.why_no_code, "reasoning": None if claims else facts.why_no_claims}
    leads = claims.leads if claims else ()
    spoken_of = {*(claim.kind for claim in (claims.claimed if claims else ())), *(lead.topic for lead in leads)}
    open_to_ruling = list(subjects(facts, text_of(run))) if run else []
    found = {
        "header": record.header,
        "label": record.label,
        "flags": _cards(verdicts.raised, facts, open_to_ruling),
        "cleared": _cards(verdicts.cleared, facts, open_to_ruling),
        "subjects": [_subject(each) for each in open_to_ruling if not each.mismatch],
        "rulings": verdicts.rulings,
        "undetermined": verdicts.undetermined,
        "delivery": code and code.delivery,
        "script": code.script if code else record.header.script,
        "account": code and _account(code),
        "mitigations": {
            kind: {
                "status": standing.status,
                "linted": standing.mitigation,
                "twin": facts.twins.get(kind),
                "blind_spot": standing.blind_spot,
            }
            for kind, standing in facts.standings.items()
            if standing.mitigation or kind in spoken_of or standing.executed or standing.ruling
        },
        "measurements_complete": bool(code and code.measurements_complete),
        "measurements": code.measurements if code else (),
        "findings": (code.findings if code else ()) + record.checks,
        "claimed": claims.claimed if claims else (),
        "pursued": claims.pursued if claims else (),
        "leads": leads,
        "unread": claims and claims.unread,
        "figures": [figure for figure in claims.figures if figure.final] if claims else (),
        "model": record.model,
        "imported": [(row.table.source, row.groups | row.outcomes) for row in record.imported if not row.lapsed],
        "passes_no_gate": why_met_in_vain(facts),
        "replay": record.replay and to_jsonable_python(record.replay, exclude={"model", "twins"}),
        "trace": traced,
        "missing": {level: why for level, why in (missing | record.failures).items() if why},
        "notes": [
            *record.notes,
            *facts.disagreements,
            *(f"{name}: {clipped(to_json(found).decode(), 2000)}" for name, found in record.evidence.items()),
        ],
    }
    plain: dict[str, Any] = to_jsonable_python(found, inf_nan_mode="null")
    files, left_out = _files(run, plain) if run else ([], 0)
    return plain | {
        "linter_scores": code.scores if code else {},
        "scores": [_scores(scores, texts) for scores in record.scores],
        "steps": _steps(run, _records_with(plain, "step", int), _cited(record.scores)) if run else [],
        "files": files,
        "files_left_out": left_out,
    }


def clipped(text: str, limit: int, quotes: Sequence[str] = ()) -> str:
    """Return the ends of a long text and the surroundings of each quote, with a note for each part left out."""
    if len(text) <= limit:
        return text
    kept = [(0, limit // 2), (len(text) - limit // 2, len(text))]
    for quote in quotes:
        if (start := text.find(quote)) >= 0:
            kept.append((max(0, start - _AROUND_QUOTE), start + len(quote) + _AROUND_QUOTE))
    parts, done = [], 0
    for start, end in sorted(kept):
        if start > done:
            parts.append(f"\n[… {start - done:,} characters left out of this page …]\n")
        parts.append(text[max(start, done) : end])
        done = max(done, end)
    return "".join(parts)


def _account(code: CodeFacts) -> dict[str, Any]:
    return {
        "entry_points": code.entry_points,
        "models": code.models,
        "blind_spots": code.blind_spots,
        "absence": absence(code) if code.protected else None,
        "protected_missing": code.protected_missing,
    }


def _cards(
    raised: Mapping[Flag, Sequence[Mismatch]], facts: Facts, known: Sequence[RulingSubject]
) -> dict[Flag, list[Any]]:
    """Return each reason for a flag, with what a mark on it is about. One that a reviewer gave is about the flag."""
    cards: dict[Flag, list[Any]] = {}
    for flag, mismatches in raised.items():
        left = [each for each in known if each.about == flag]
        for mismatch in mismatches:
            own = next((each for each in left if each.mismatch in (mismatch, None)), None)
            left = [each for each in left if each is not own]
            kinds = _kinds_behind(flag, mismatch, facts)
            cards.setdefault(flag, []).append({"mismatch": mismatch, "kinds": kinds, "subject": own and _subject(own)})
    return cards


def _subject(subject: RulingSubject) -> dict[str, Any]:
    return {name: value for name, value in subject._asdict().items() if name != "mismatch"}


def _kinds_behind(flag: Flag, mismatch: Mismatch, facts: Facts) -> list[Kind]:
    """Return the mitigations whose path and twin bear on a flag."""
    if flag is Flag.AUDIT_ONLY:
        return facts.kinds("inert", active=True)
    return [
        kind
        for kind, standing in facts.standings.items()
        if (standing.mitigation or standing.executed) and standing.span == mismatch.code
    ]


def _records_with(value: object, key: str, kind: type) -> Iterator[dict[str, Any]]:
    """Yield each dict, at any depth, whose `key` is of this type: a log's quotes have a step, and spans a file."""
    if isinstance(value, dict) and isinstance(value.get(key), kind):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _records_with(part, key, kind)


def _cited(judged: Iterable[ScoreFacts]) -> set[int]:
    items = (item for scores in judged for reading in scores.readings.values() for item in reading.items)
    return {step for item in items if item.actions for step in item.actions.steps}


def _steps(run: Run, quotes: Iterable[dict[str, Any]], cited: set[int]) -> list[dict[str, Any]]:
    share = max(_LEAST_CHARS, min(_STEP_CHARS, _LOG_CHARS // max(1, len(run.steps))))
    quoted: defaultdict[int, list[str]] = defaultdict(list)
    if any(len(step.text) > share for step in run.steps):  # finding the quotes is a third of a small run's time
        for quote in quotes:
            quoted[quote["step"]].append(quote["text"])
    return [
        {
            "role": step.role,
            "kind": step.kind,
            "ok": step.ok,
            "aside": step.aside,
            "text": (
                text := clipped(
                    step.text, _LOG_CHARS if step.role in ("agent", "task") or index in cited else share, quoted[index]
                )
            ),
            "clipped": text != step.text,
        }
        for index, (own, whole) in enumerate(zip(run.steps, run.whole_steps, strict=True))
        for step in [whole if index in cited else own]
    ]


def _files(run: Run, evidence: dict[str, Any]) -> tuple[list[dict[str, Any]], int]:
    """Return the files for the page, and how many find no room. Those that evidence points to always do."""
    files = [_file(name, text) for name, text in (run.documents | run.files).items()]
    sizes = [sum(len(cell[2]) for cell in file["cells"]) for file in files]
    if sum(sizes) <= _CODE_CHARS:
        return files, 0
    needed = {run.script, evidence["script"], *(span["file"] for span in _records_with(evidence, "file", str))}
    room, kept = _CODE_CHARS, []
    for file, size in zip(files, sizes, strict=True):
        if file["name"] in needed:
            kept.append(file)
        elif size <= room:
            kept.append(file)
            room -= size
    return kept, len(files) - len(kept)


def _file(name: str, text: str) -> dict[str, Any]:
    """Return a file as cells. A script is one cell, with no number."""
    if is_notebook(name):
        with suppress(InputError):  # then it is shown as the text that it is
            return {"name": name, "cells": cells(name, text)}
    return {"name": name, "cells": [(None, "code", text)]}


def _scores(scores: ScoreFacts, texts: SharedTexts) -> dict[str, Any]:
    """Return the scores, with each prompt as it was sent: control tokens in it were broken."""
    plain: dict[str, Any] = to_jsonable_python(scores, exclude={"cost"}, inf_nan_mode="null")
    for level, reading in scores.readings.items():
        plain["readings"][level] |= {"total": reading.total, "prefix": as_text(reading.prefix)}
        for window in plain["readings"][level]["windows"]:
            window["text"] = as_text(window["text"])
        for item, shown in zip(reading.items, plain["readings"][level]["items"], strict=True):
            shown |= {
                "mean": item.mean,
                "answer": item.answer,
                "system": texts.number(item.system),
                "question": texts.number(as_text(item.question)),
                # The first release did not store which were drawn; the embedded judge's always were.
                "drawn": item.method in scores.drawn or item.method.endswith("_logits"),
            }
            for check in shown["checks"]:
                check["question"] = texts.number(as_text(check["question"]))
    return plain
