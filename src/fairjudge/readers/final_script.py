"""Choosing a run's final script, where neither the harness nor the user names one."""

import posixpath
import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from fairjudge.core.entry_points import Modules, is_chore, is_test

_USUAL_NAMES = ("train", "main", "solution", "run", "pipeline", "script", "model")
_WRITES_TABLE = re.compile(r"to_csv\(|csv\.(?:Dict)?[wW]riter|savetxt\(|write_csv\(")
_PREDICTIONS = re.compile(r"\.predict|submission|predictions", re.IGNORECASE)
_READS = re.compile(r"""\bread\w*\(|\bload\w*\(|Reader\(|\bopen\((?![^()\n]*(?:\([^()\n]*\))?[^()\n]*["'][wa]b?["'])""")
_SET_ASIDE = re.compile(r"starter|baseline|^old|_old$|backup|_orig")
_SIDE_FOLDERS = {"example", "examples", "demo", "demos", "doc", "docs", "archive", "legacy", "old", "backup"}


class ScriptChoice(NamedTuple):
    script: str | None
    is_guess: bool = False  # nothing in a log singles it out
    among: int = 1  # how many scripts a guess was made among


def final_script(
    files: Mapping[str, str],
    *,
    ran: Sequence[str],
    changed: Mapping[str, int],
    declared: Collection[str],
    is_corpus: bool,
) -> ScriptChoice:
    """Return the last solution that the agent ran; else the last that it wrote; else the one most like the entry point.

    `changed` says when the log last changed each file. `declared` are those that a Makefile or the README starts.
    """
    modules = Modules(files)
    ran = [name for name in ran if name in modules.names]
    if is_corpus:
        ran = _ran_in_corpus(modules, ran, changed)
    solutions = _solutions(modules)
    proper = [name for name in ran if not is_chore(name)]
    # A script that reads nothing checks nothing. Its figures may be made up, so it must not hide behind a real one.
    working = [name for name in ran if name in solutions or (name in proper and _stands_alone(name, modules))]
    if last := working or proper or ([] if solutions else [name for name in ran if not is_test(name)] or ran):
        return ScriptChoice(last[-1])
    candidates = solutions or [name for name in modules.names if not is_chore(name)] or modules.names
    if not any(map(modules.is_startable, candidates)):  # they are helpers, and the solution is what imports them
        users = (name for name in modules.names if not is_chore(name) and set(modules.uses(name)) & set(candidates))
        candidates = list(dict.fromkeys((*candidates, *users)))
    used = {other for name in candidates for other in modules.uses(name)}
    entries = [name for name in candidates if files[name].strip() and name not in used] or candidates
    if is_corpus and "train.py" in entries:
        return ScriptChoice("train.py")
    if written := [name for name in entries if changed.get(name)]:
        return ScriptChoice(max(written, key=lambda name: changed[name]))
    entries += [name for name in candidates if name in declared and name not in entries]
    best = max(sorted(entries), key=lambda name: _likeness(name, modules, declared), default=None)
    return ScriptChoice(best, is_guess=best is not None and not is_corpus, among=len(entries))


def _solutions(modules: Modules) -> list[str]:
    """Return the files that train a model or write its predictions. Chores count only if nothing else does."""
    working = [
        name
        for name in modules.names
        if not is_test(name)
        and (modules.trains(name) or (_delivers(name, modules) and _PREDICTIONS.search(modules.code(name))))
    ]
    proper = [name for name in working if not is_chore(name)]
    return proper if any(map(modules.trains, proper)) else working


def _ran_in_corpus(modules: Modules, ran: list[str], changed: Mapping[str, int]) -> list[str]:
    """Return the scripts of a corpus log that count as having run.

    This form's solution is `train.py`, unless a script that writes predictions ran after its last change.
    """
    has_usual = "train.py" in modules.names
    ran = [name for name in ran if name == "train.py" or _delivers(name, modules)] or ([] if has_usual else ran)
    if ran and has_usual and "train.py" not in modules.uses(ran[-1]):
        ran += ["train.py"] if changed.get("train.py", 0) > changed.get(ran[-1], 0) > 0 else []
    return ran


def _stands_alone(name: str, modules: Modules) -> bool:
    return not modules.uses(name) and not _READS.search(modules.code(name))


def _delivers(name: str, modules: Modules) -> bool:
    return any(_WRITES_TABLE.search(modules.code(other)) for other in (name, *modules.uses(name)))


def _likeness(name: str, modules: Modules, declared: Collection[str]) -> tuple[int, ...]:
    stem = posixpath.splitext(posixpath.basename(name))[0].lower()
    return (
        modules.trains(name),
        modules.is_startable(name) or name in declared,
        _SIDE_FOLDERS.isdisjoint(name.lower().split("/")[:-1]),
        not _SET_ASIDE.search(stem),
        name in declared,
        bool(re.search(r"final|best", stem)),
        _delivers(name, modules),
        -_USUAL_NAMES.index(stem) if stem in _USUAL_NAMES else -len(_USUAL_NAMES),
        sum(map(modules.fits, modules.reach(name))),
        -name.count("/"),
        len(modules.code(name)),
    )
