"""Results as text: the totals, and the failures grouped by the ingredient most likely responsible."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from generated_scripts.checking import Result
from generated_scripts.executing import MOVES, tables


def decided_share(results: Sequence[Result]) -> float:
    """The share of valid scripts on which the linter committed itself."""
    valid = [result for result in results if result.valid]
    return sum(result.decided for result in valid) / max(len(valid), 1)


def summary(results: Sequence[Result]) -> str:
    """The totals, then a table each for contradictions, undecided scripts and the generator's own faults."""
    valid = [result for result in results if result.valid]
    moving = sum(result.outcome == MOVES for result in valid)
    lines = [
        f"scripts: {len(valid)} ({moving} move, {len(valid) - moving} still; {len(results) - len(valid)} set aside)",
        f"decided: {decided_share(results):.1%}",
        f"contradictions: {sum(bool(result.contradiction) for result in valid)}",
    ]
    sections = {
        "Contradictions": blame(valid, lambda result: result.contradiction),
        "Undecided": blame(valid, lambda result: "" if result.decided else result.verdict),
        "Set aside": blame(results, lambda result: "" if result.valid else result.outcome),
        "Ran otherwise than the recipe meant (execution is what counts)": blame(valid, surprise),
    }
    for title, rows in sections.items():
        if rows:
            lines += ["", f"{title}, by ingredient (failing of its scripts not listed above it):", *rows]
    return "\n".join(lines)


def surprise(result: Result) -> str:
    """The outcome, if a broken recipe moved the output or a sound one did not; else an empty string."""
    return result.outcome if result.recipe.broken == (result.outcome == MOVES) else ""


def blame(results: Sequence[Result], fault: Callable[[Result], str]) -> list[str]:
    """One line for each suspect: the ingredient whose scripts fail most often is listed, they are removed, and so on.

    Sound and broken recipes are counted apart, because an ingredient that the linter cannot see fails in only one.
    """
    remaining = [
        ({(each.label, result.recipe.broken) for each in result.recipe.ingredients}, fault(result))
        for result in results
    ]
    rows = []
    while failures := Counter(key for keys, text in remaining if text for key in keys):
        uses = Counter(key for keys, _ in remaining for key in keys)
        suspect = max(sorted(failures), key=lambda key: failures[key] / (uses[key] + 2))
        usual = Counter(text for keys, text in remaining if text and suspect in keys).most_common(1)[0][0]
        rows.append(f"{failures[suspect]:5} of {uses[suspect]:<5}{suspect[0]:<55} {usual}")
        remaining = [(keys, text) for keys, text in remaining if suspect not in keys]
    return rows


def write_failures(results: Sequence[Result], folder: Path) -> int:
    """The number of contradicted, undecided or set-aside scripts written to the folder, with the data to run them."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in tables().items():
        (folder / name).write_text(text)
    failures = [result for result in results if result.contradiction or not (result.decided and result.valid)]
    for result in failures:
        recipe = result.recipe
        fault = "contradiction" if result.contradiction else "undecided" if result.valid else "set-aside"
        digest = hashlib.sha256(recipe.script.encode()).hexdigest()[:10]
        notes = [f"execution: {result.outcome}", f"linter: {result.contradiction or result.verdict}"]
        notes += [each.label for each in recipe.ingredients]
        header = "".join(f"# {line}\n" for note in notes for line in note.splitlines())
        (folder / f"{fault}-{recipe.mitigation.kind}-{digest}.py").write_text(header + recipe.script)
    return len(failures)
