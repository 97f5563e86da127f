"""Run ruff and pylint, to find what makes a script unrunnable or suspect. Each is started once for a whole batch.

They see copies of the runs' Python files and nothing else, so no configuration inside a run can silence or steer them.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from fairjudge.core.code_facts import Finding
from fairjudge.core.errors import FairjudgeError, InputError
from fairjudge.core.limits import PYTHON_CHARACTERS
from fairjudge.core.notebooks import as_python
from fairjudge.core.run import Run
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.source import SourceText, too_deep

# Undefined and redefined names, broken formats and comparisons, results thrown away, and errors that are swallowed.
RUFF_RULES = "E9,F50,F52,F6,F7,F811,F82,F841,B015,B018,B023,PLE,S110,S112"
_PYLINT_OFF = "import-error,no-name-in-module,no-member,relative-beyond-top-level"  # they depend on what is installed
_SECONDS = 600

Reported = Iterator[tuple[str, str, str, tuple[int, int, int, int]]]  # path, code, message, place


def check_with_ruff(runs: Sequence[Run]) -> dict[str, tuple[Finding, ...]]:
    """Return ruff's findings for each run, by id."""
    return _check(runs, _ruff)


def check_with_pylint(runs: Sequence[Run]) -> dict[str, tuple[Finding, ...]]:
    """Return pylint's errors for each run, by id."""
    return _check(runs, _pylint)


def _check(runs: Sequence[Run], tool: Callable[[Path, list[str]], Reported]) -> dict[str, tuple[Finding, ...]]:
    copies = {f"run{n}_{k}.py": (run, text) for n, run in enumerate(runs) for k, text in enumerate(_texts(run))}
    found: dict[str, list[Finding]] = {run.id: [] for run in runs}
    if copies:
        with tempfile.TemporaryDirectory(prefix="fairjudge-") as folder:
            for name, (run, text) in copies.items():
                # The copy is UTF-8 whatever the original declared, and a run cannot switch a check off.
                python = as_python(text.name, run.files[text.name]) if text.places else text.python  # no broken cell
                python = re.sub(r"(#.*?)(coding[:=]|pylint\s*:|ruff\s*:|flake8\s*:)", r"\1", python)
                Path(folder, name).write_text(python, encoding="utf-8", errors="replace")
            for path, code, message, place in tool(Path(folder), list(copies)):
                run, text = copies.get(Path(path).name, (None, None))  # type: ignore[assignment]
                if run and not (text.places and code in ("B018", "B015", "F704", "PLE1142")):  # notebooks show these
                    found[run.id].append(Finding(code=code, message=message, span=text.span(Pos(text.name, *place))))
    return {run: tuple(findings) for run, findings in found.items()}


def _texts(run: Run) -> list[SourceText]:
    """Return the final script, and the run's modules that it names in an import, directly or not."""
    texts: list[SourceText] = []
    waiting = [run.script] if run.script in run.files else []
    for name in waiting:
        try:
            text = SourceText.of(name, run.files[name])
        except InputError:
            continue
        if len(text.python) <= PYTHON_CHARACTERS and not too_deep(text.python):
            texts.append(text)
            imported = set(
                re.findall(r"\w+", " ".join(re.findall(r"^\s*(?:from|import) .*", text.python, re.MULTILINE)))
            )
            waiting += [f for f in run.files if f.endswith(".py") and Path(f).stem in imported and f not in waiting]
    return texts


def _run(tool: str, folder: Path, *arguments: str) -> list[dict]:  # type: ignore[type-arg]
    command = [sys.executable, "-P", "-m", tool, *arguments]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=_SECONDS, check=False)
        return json.loads(done.stdout)  # type: ignore[no-any-return]
    except subprocess.TimeoutExpired as error:
        raise FairjudgeError(f"{tool} did not finish within {_SECONDS} seconds") from error
    except ValueError as error:
        raise FairjudgeError(f"{tool} failed: {done.stderr.strip()[-500:]}") from error


def _ruff(folder: Path, names: list[str]) -> Reported:
    options = ["--isolated", "--no-cache", "--ignore-noqa", "--no-respect-gitignore", "--target-version", "py313"]
    for row in _run("ruff", folder, "check", *options, "--select", RUFF_RULES, "--output-format", "json", "."):
        start, end = row["location"], row["end_location"]
        place = start["row"], start["column"] - 1, end["row"], end["column"] - 1
        yield row["filename"], row["code"] or "invalid-syntax", row["message"], place


def _pylint(folder: Path, names: list[str]) -> Reported:
    (folder / "pylintrc").touch()
    options = ["--rcfile=pylintrc", "--errors-only", f"--disable={_PYLINT_OFF}", "--persistent=n", "--recursive=y"]
    for row in _run("pylint", folder, *options, "--output-format=json", "."):
        place = row["line"], row["column"], row["endLine"] or row["line"], row["endColumn"] or row["column"]
        yield row["path"], row["message-id"], row["message"], place
