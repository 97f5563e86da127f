"""`fairjudge gate`: judge a commit by the rules of its base branch."""

import io
import os
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fairjudge.cli.compare import add_to_report, show
from fairjudge.cli.options import comma_separated
from fairjudge.cli.options_file import read_options
from fairjudge.core.errors import InputError

if TYPE_CHECKING:
    from fairjudge.analysis.comparison.decision import Compared


def gate(
    ctx: typer.Context,
    base: Annotated[str, typer.Option(metavar="REV", help="The commit whose options, task and corrections count.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder for the results.")],
    head: Annotated[str, typer.Option(metavar="REV", help="The commit to judge.")] = "HEAD",
    repository: Annotated[Path, typer.Option(metavar="DIR", help="The git repository.")] = Path(),
    config: Annotated[
        Path, typer.Option(metavar="FILE", help="The file with [tool.fairjudge], from the top of the base commit.")
    ] = Path("pyproject.toml"),
    path: Annotated[Path, typer.Option(metavar="DIR", help="What to score, from the top of each commit.")] = Path(),
) -> None:
    """Score a commit under the options of its base, and compare the two. Exit with 1 if it fails or is worse."""
    from fairjudge.pipeline.commits import Repository
    from fairjudge.report.gate_files import GateVerdict, write_gate_files
    from fairjudge.report.plain import printable

    if out.exists() and not (out.is_dir() and not any(out.iterdir())):  # it could hold results that the commit wrote
        raise InputError(f"{out}: --out must be new or empty")
    out, git, command = out.absolute(), Repository(repository), ctx.find_root().command
    commits = {"base": git.commit(base), "head": git.commit(head)}
    with tempfile.TemporaryDirectory(prefix="fairjudge-") as scratch:
        # Both copies have the repository's name, which becomes the run's.
        trees = {side: git.copy(commit, Path(scratch).resolve() / side / git.name) for side, commit in commits.items()}
        if not (file := _inside(trees["base"], config)):
            raise InputError(f"{config}: the base commit has no such file; its options must be merged first")
        if not (audited := _inside(trees["head"], path)):
            raise InputError(f"{path}: the commit to judge has no such folder, or it is a link that leads out")
        try:
            defaults, rules = _read_rules(trees["base"], file, command)
        except InputError as error:
            raise InputError(f"in the base commit, {error}") from error
        with chdir(trees["base"]):  # so that nothing is looked up among the files of the commit to judge
            # A guess at the layout could be led to pass over the project.
            options = ["--config", str(file), "--layout", defaults["score"].get("layout", "one-run")]
            failed = _score(command, audited, out / "head", options)
            corrections = [Path(name) for name in defaults["score"].get("corrections", ())]
            found, skipped = None, None
            if commits["base"] != commits["head"]:
                skipped = _score_base(command, _inside(trees["base"], path), out / "base", options)
                found = None if skipped else _compare(out, defaults["compare"], corrections)
        broken, changed = _proposed_rules(trees["head"], file.relative_to(trees["base"]), command, rules)
        notes = tuple(filter(None, (skipped, changed)))
        verdict = GateVerdict(failed=failed, compared=found, broken_rules=broken, notes=notes)
        sentences = write_gate_files(out, trees["head"], corrections, verdict)
    print(f"\nThe gate {'passed' if verdict.passed else 'failed'}.", *map(printable, sentences), sep="\n  ")
    if not verdict.passed:
        raise typer.Exit(1)


def _read_rules(tree: Path, config: Path, command: Any) -> tuple[dict[str, dict[str, Any]], dict[str, object]]:
    """Return a commit's options, and what it has of them, of the task and of the corrections, by each file's name.

    Raises InputError if a gate could not use one of them.
    """
    from fairjudge.core.corrections_file import read_corrections
    from fairjudge.tasks.loader import read_document, task_from

    try:
        defaults = read_options(config, vars(command)["commands"])
        score = defaults["score"]
        if "meta" in score:
            raise InputError(f"{config}: meta cannot be used here, as its rows would name the base commit's files")
        rules: dict[Path, object] = {config: repr(defaults).replace(str(tree), "")}
        for file in (Path(name) for name in (score.get("task"), *score.get("corrections", ())) if name):
            if not Path(os.path.realpath(file)).is_relative_to(tree):  # a pull request has no other file read
                continue
            if file == Path(score.get("task", "")):
                rules[file] = document = read_document(file)
                task_from(document, file)
            else:
                rules[file] = read_corrections([file])
    except InputError as error:
        raise InputError(str(error).replace(f"{tree}/", "")) from error
    return defaults, {os.path.relpath(file, tree): content for file, content in rules.items()}


def _proposed_rules(tree: Path, config: Path, command: Any, rules: dict[str, object]) -> tuple[str | None, str | None]:
    """Return why a commit's own rules could not be used once merged, or else a note if they differ from `rules`."""
    if not (file := _inside(tree, config)):
        return f"it has no {config}", None
    try:
        proposed = _read_rules(tree, file, command)[1]
    except InputError as error:
        return str(error), None
    changed = ", ".join(name for name in proposed if proposed[name] != rules.get(name))
    return None, changed and f"This commit changes the rules in {changed}, which count only once they are merged."


def _inside(tree: Path, path: Path) -> Path | None:
    """Return the path in a copy of a commit, if it exists and no link takes it out of that."""
    place = tree / path
    return place if place.exists() and place.resolve().is_relative_to(tree) else None


def _score(command: Any, path: Path, out: Path, options: list[str]) -> bool:
    """Run `fairjudge score`, and return whether its gate failed."""
    status = command.main(["score", str(path), "--out", str(out), *options], "fairjudge", standalone_mode=False)
    if status not in (None, 0, 1):  # as after Ctrl-C
        raise typer.Exit(status)
    return bool(status)


def _score_base(command: Any, path: Path | None, out: Path, options: list[str]) -> str | None:
    """Score the base commit, or return why there is nothing to compare with."""
    from fairjudge.readers import find_sources

    if path is None or not next(iter(find_sources([path])), None):
        return "The base commit has no run to compare with."
    with redirect_stdout(io.StringIO()):
        _score(command, path, out, options)
    return None


def _compare(out: Path, defaults: dict[str, Any], corrections: list[Path]) -> "Compared":
    from fairjudge.report.comparison.sides import compare_folders

    with chdir(out):
        found = compare_folders(
            "base",
            "head",
            pair_by=comma_separated(defaults.get("pair_by")),
            each_pair=defaults.get("each_pair", True),
            fail_on=comma_separated(defaults.get("fail_on")),
            corrections=corrections,
            same_format=True,
        )
    print()
    show(found, verbose=False)
    add_to_report(found, out / "head", corrections)
    return found
