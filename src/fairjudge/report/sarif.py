"""The linter's results, or the flags of scored runs, as SARIF 2.1.0 for code scanning."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fairjudge.analysis.review import Review
from fairjudge.analysis.verdicts import Mismatch
from fairjudge.core.code_facts import Finding
from fairjudge.core.vocabulary import FLAG_WORDS
from fairjudge.report.correction_lines import COUNTING, ruling_sentence
from fairjudge.report.lint_output import Linted

_OF_A_FLAG = "Mend the code or the claim. If the flag is wrong, merge a correction into the base branch."


def as_sarif(results: Sequence[Linted], rules: Mapping[str, tuple[str, str, str]]) -> str:
    """Return the findings as SARIF. `rules` gives the name, the summary and the fix for each of our own codes."""
    borrowed = sorted({finding.code for result in results for finding in result.findings} - rules.keys())
    described = [_rule(code, *words) for code, words in rules.items()] + [_borrowed_rule(code) for code in borrowed]
    failures = [
        _notification("error", why, result.path)
        for result in results
        if (why := result.facts.error or result.facts.protected_missing)
    ]
    doubts = [_notification("note", spot.account, each.path) for each in results for spot in each.facts.blind_spots]
    found = [_result(result, finding) for result in results for finding in result.findings]
    return _document(described, found, failures, doubts)


def flags_as_sarif(reviews: Iterable[Review], root: Path) -> str:
    """Return each reason for a raised flag as SARIF, with paths that start at `root`, under which the runs lie."""
    found, failures, rulings = [], [], []
    for review in reviews:
        header, blocking = review.record.header, {block.check for block in review.blocks}
        run = Path(header.path)
        if why := header.error or (review.record.code and review.record.code.error):
            failures.append(_notification("error", why, os.path.relpath(run, root)))
        # GitHub shows a suppressed result as an open alert, so a cleared flag is only a notification.
        for each in review.verdicts.rulings:
            level = "note" if each.state in COUNTING else "warning"
            rulings.append(_notification(level, _without_links(ruling_sentence(each)), os.path.relpath(run, root)))
        for flag, mismatches in review.verdicts.raised.items():
            level = "error" if flag in blocking else "warning"
            for mismatch in mismatches:
                text, location = _placed(mismatch, run, header.script, root)
                found.append({"ruleId": flag, "level": level, "message": {"text": text}, "locations": [location]})
    described = [_rule(flag, title, meaning, _OF_A_FLAG) for flag, (title, meaning) in FLAG_WORDS.items()]
    return _document(described, found, failures, rulings)


def _placed(mismatch: Mismatch, run: Path, script: str | None, root: Path) -> tuple[str, dict[str, Any]]:
    """Return a flag's message, and the first of these that is a file: its code, its words, the script, the run."""
    span, said, folder = mismatch.code, mismatch.said, run if run.is_dir() else run.parent
    places = [(span.file, span.line if span.cell is None else 1)] if span else []
    places += [(said.file, said.line or 1)] if said and said.file else []
    places += [(script, 1)] if script else []
    file, line = next(((folder / name, line) for name, line in places if (folder / name).is_file()), (run, 1))
    location = _location(os.path.relpath(file, root))
    location["physicalLocation"]["region"] = {"startLine": line}
    text = f"{mismatch.sentence} It says: “{said.text}”" if said else mismatch.sentence
    return _without_links(text), location


def _without_links(message: str) -> str:
    return re.sub(r"[\\\[\]]", r"\\\g<0>", message)


def _document(rules: Sequence[object], found: Sequence[object], failures: list[Any], doubts: list[Any]) -> str:
    run = {
        "tool": {"driver": {"name": "fairjudge", "version": version("fairjudge"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": failures + doubts}],
        "results": found,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1)


def _rule(code: str, name: str, summary: str, fix: str) -> dict[str, Any]:
    """Return a rule's SARIF entry. GitHub's upload wants both descriptions and the help of each rule."""
    return {
        "id": code,
        "name": name,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": f"{summary.rstrip('.')}. {fix}"},
        "help": {"text": fix},
    }


def _borrowed_rule(code: str) -> dict[str, Any]:
    """Return the entry for a rule of ruff or pylint.

    Pylint's codes have one letter and four digits; the rest are ruff's.
    """
    tool, command = ("pylint", "pylint --help-msg") if re.fullmatch(r"[A-Z]\d{4}", code) else ("ruff", "ruff rule")
    return _rule(code, f"{tool}-{code}", f"An error that {tool} reports as {code}", f"`{command} {code}` explains it.")


def _notification(level: str, text: str, path: str) -> dict[str, Any]:
    return {"level": level, "message": {"text": text}, "locations": [_location(path)]}


def _result(result: Linted, finding: Finding) -> dict[str, Any]:
    span = finding.span
    text = f"{finding.message}. {finding.fix}" if finding.fix else finding.message
    location = _location(result.file(span) if result.folder else result.path)
    if result.folder and span.cell is None:
        location["physicalLocation"]["region"] = {
            "startLine": span.line,
            "startColumn": span.column + 1,
            "endLine": span.end_line,
            "endColumn": span.end_column + 1,
        }
    else:  # a line of a cell, or of a script inside a log, is no line of the file
        text = f"{span.where}: {text}"
    level = "error" if finding.flag else "warning"
    return {"ruleId": finding.code, "level": level, "message": {"text": text}, "locations": [location]}


def _location(path: str) -> dict[str, Any]:
    uri = Path(path).as_uri() if Path(path).is_absolute() else quote(path, errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}}}
