"""`fairjudge gate`: judge a commit by the rules of its base branch."""

import io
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
    from fairjudge.report.gate_files import write_gate_files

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
        with chdir(trees["base"]):  # so that nothing is looked up among the files of the commit to judge
            defaults = read_options(file.relative_to(trees["base"]), vars(command)["commands"])
            if "meta" in defaults["score"]:
                raise InputError(f"{config}: meta cannot be used here, as its rows would name the base commit's files")
            # A guess at the layout could be led to pass over the project.
            options = ["--config", str(file), "--layout", defaults["score"].get("layout", "one-run")]
            failed = _score(command, audited, out / "head", options)
            corrections = [Path(name) for name in defaults["score"].get("corrections", ())]
            found, skipped = None, None
            if commits["base"] != commits["head"]:
                skipped = _score_base(command, _inside(trees["base"], path), out / "base", options)
                found = None if skipped else _compare(out, defaults["compare"], corrections)
        passed = not failed and (found is None or found.verdict == "passed")
        write_gate_files(out, trees["head"], corrections, found, skipped, passed=passed)
    print(f"\nThe gate {'passed' if passed else 'failed'}. {skipped or ''}".rstrip())
    if not passed:
        raise typer.Exit(1)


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
