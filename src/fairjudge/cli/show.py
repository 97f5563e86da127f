"""`fairjudge show`: what was read from a run."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fairjudge.cli import options
from fairjudge.core.account import Account
from fairjudge.core.errors import InputError
from fairjudge.core.vocabulary import Layout

if TYPE_CHECKING:
    from fairjudge.core.code_facts import CodeFacts
    from fairjudge.core.run import Run


class ShowFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


def show(
    paths: options.Paths,
    format: Annotated[ShowFormat, typer.Option(help="JSON is a list with one object a run.")] = ShowFormat.TEXT,
    layout: options.LayoutChoice = Layout.AUTO,
    exclude: options.Excludes = None,
    meta: options.MetaFile = None,
    column: options.Columns = None,
    task: options.TaskFile = None,
    protected: options.Protected = None,
    results: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Add what `score --replay --out DIR` found by running each script."),
    ] = None,
) -> None:
    """Print what was read: each run's steps, its files, its models and its final script; then what is in no run."""
    from fairjudge.core.run import Unreadable
    from fairjudge.linters import lint_run
    from fairjudge.readers import find_sources, load_meta, read_source
    from fairjudge.report.plain import printable
    from fairjudge.tasks import load_task

    table = load_meta(meta) if meta else None
    loaded, columns = load_task(task) if task else None, options.comma_separated(protected)
    replayed = _replay_evidence(results) if results else {}
    shown = failed = 0
    account = Account(listed=[])
    for source in find_sources(paths, exclude or (), options.column_mapping(column), layout, account):
        for run in read_source(source):
            if isinstance(run, Unreadable):
                failed += 1
                print(printable(f"error: {run.error}"), file=sys.stderr)
                continue
            run = table.apply(run) if table else run
            code = lint_run(run, loaded, columns)
            executed = replayed.get(run.id, [("replay", f"this run is not in {results}")]) if results else []
            if format is ShowFormat.JSON:
                sys.stdout.write(",\n" if shown else "[\n")
                json.dump(
                    asdict(run) | {"run": run.name} | _followed(code) | ({"replay": executed} if results else {}),
                    sys.stdout,
                    indent=1,
                )
            else:
                sys.stdout.writelines(f"{printable(line)}\n" for line in _describe(run, code, executed))
            shown += 1
    for lost in table.missing(paths, exclude or ()) if table else ():
        failed += 1
        print(printable(f"error: {lost.error}"), file=sys.stderr)
    out = sys.stderr if format is ShowFormat.JSON else sys.stdout
    out.writelines(f"{printable(line)}\n" for line in _account_lines(account, shown + failed, failed))
    if not shown:
        raise InputError(f"{'no readable run' if failed else 'no runs'} in {', '.join(map(str, paths))}")
    if format is ShowFormat.JSON:
        print("\n]")
    for pattern in table.unmatched() if table else ():
        print(printable(f"warning: {meta}: {pattern} matches no run"), file=sys.stderr)


def _replay_evidence(results: Path) -> dict[str, list[tuple[str, str]]]:
    """Return what replay, twins and probes found, by the run's id."""
    from fairjudge.analysis.facts import Facts
    from fairjudge.report.replay_lines import replay_lines
    from fairjudge.store import Store

    with Store(results) as store:
        return {record.header.id: list(replay_lines(Facts(record))) for record in store.records()}


def _account_lines(account: Account, runs: int, unreadable: int) -> Iterator[str]:
    yield account.sentence(runs, unreadable)
    for entry in account.listed or ():
        why = f" ({entry.why})" if entry.why else ""
        yield f"{entry.fate + ':':<11} {entry.path}{why}".replace("\n", " ")


def _followed(code: "CodeFacts") -> dict[str, object]:
    """Return what the linter followed, with null for each part where it could not analyse the code."""
    facts = {} if code.error else asdict(code)
    return {name: facts.get(name) for name in ("entry_points", "models", "blind_spots", "protected_missing")}


def _describe(run: "Run", code: "CodeFacts", executed: list[tuple[str, str]]) -> Iterator[str]:
    from fairjudge.report.lint_coverage import account_lines

    yield f"== {run.name} ({run.format}) {run.path}"
    facts = {
        "agent": run.agent,
        "task": run.task,
        "finished": {True: "yes", False: f"no: {run.stop_reason}", None: "unknown"}[run.finished],
        "script": run.script or "none",
        "last run": _invocation(run),
        "starter": {True: "unchanged", False: "changed", None: None}[run.starter_unchanged],
        "files": ", ".join(run.files),
        "submission": run.submission,
    }
    for name, value in [
        *facts.items(),
        *account_lines(code),
        *executed,
        *run.groups.items(),
        *(("note", note) for note in run.notes),
    ]:
        if value:
            yield f"{name + ':':<11} {value}"
    for index, step in enumerate(run.steps):
        marks = [step.role, step.kind, "failed" if step.ok is False else None, "another branch" if step.aside else None]
        yield f"\n-- step {index}: {', '.join(filter(None, marks))}"
        yield _indented(step.text)
    if run.script:
        yield f"\n-- {run.script}"
        yield _indented(run.files[run.script])
    yield ""


def _indented(text: str) -> str:
    """Indented, so that no line of a run can pass for one of our headings."""
    return "   " + text.rstrip("\n").replace("\n", "\n   ")


def _invocation(run: "Run") -> str | None:
    if (last := run.invocation) is None:
        return "never, as far as the log shows" if run.script and run.steps else None
    command = " ".join(
        [*(f"{name}={value}" for name, value in last.env.items()), "python", run.script or "", *last.args]
    )
    marks = [
        f"in {last.folder}" if last.folder else "",
        "failed" * (last.ok is False),
        "edited afterwards" * last.edited_after,
    ]
    return "; ".join(filter(None, [command, *marks]))
