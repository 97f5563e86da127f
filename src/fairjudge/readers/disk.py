"""The files of a run on disk. A link, or a path from a log, is followed only while it stays inside the run."""

import os
import re
import stat
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePath

from fairjudge.core import limits
from fairjudge.core.entry_points import is_test
from fairjudge.core.errors import InputError
from fairjudge.core.text import read_text
from fairjudge.readers import log_text

CODE = {".py", ".ipynb"}
CONFIGURATION = {".json", ".yaml", ".yml", ".toml", ".ini", ".cfg"}
_OTHER_LANGUAGES = {
    ".r": "R",
    ".rmd": "R Markdown",
    ".qmd": "Quarto",
    ".jl": "Julia",
    ".m": "MATLAB",
    ".scala": "Scala",
    ".sas": "SAS",
    ".do": "Stata",
    ".pyx": "Cython",
}
_SOURCE = CODE | _OTHER_LANGUAGES.keys()
# Generous: a script that only draws should cost nothing, but any that might fit a model or prepare its rows counts.
_FITS_ELSEWHERE = re.compile(r"(?i)fit|train|predict|glm|\blm\(|logi[st]|regress|forest|boost|model|weight|sample")
RESULTS_MARKER = "fairjudge.sqlite"
_TOOLING = {
    "__pycache__",
    "__MACOSX",
    "node_modules",
    "site-packages",
    "dist-packages",
    "catboost_info",
    "wandb",
    "mlruns",
}
_DIGITS = re.compile(r"[0-9]{1,18}")
_MARKERS = ("pyvenv.cfg", "conda-meta", RESULTS_MARKER)


def suffix(name: str | PurePath) -> str:
    return (name if isinstance(name, PurePath) else PurePath(name)).suffix.lower()


def is_kept(name: str, size: int) -> bool:
    """Whether a file belongs in `Run.files`."""
    return suffix(name) in CODE or (suffix(name) in CONFIGURATION and size <= limits.CONFIGURATION_BYTES)


def natural(path: PurePath | str) -> str:
    """A sort key that puts `node_2` before `node_10`, and words before numbers."""
    name = str(path)
    return f"{name[:1].isdigit():d}{_DIGITS.sub(_sortable, name)}"


def _sortable(digits: re.Match[str]) -> str:
    number = digits[0].lstrip("0")
    return f"\0{chr(len(number))}{number}{chr(len(number) + 32 - len(digits[0]))}"


def contained(name: str) -> str:
    """A path from a log as a relative one that cannot lead out of a folder."""
    return "/".join(part for part in re.split(r"[/\\]", name.replace(":", "_")) if part not in ("", ".", ".."))


def inside(root: Path, path: Path | str) -> Path | None:
    """The regular file at `path`, relative to `root`, unless it is missing or lies outside."""
    full = root / path
    try:
        if isinstance(path, str) and "/" not in path and not stat.S_ISLNK(mode := full.lstat().st_mode):
            return full if stat.S_ISREG(mode) else None  # the usual case, in one system call
        return full if full.is_file() and full.resolve().is_relative_to(root.resolve()) else None
    except (OSError, ValueError, RuntimeError):
        return None


def text_inside(root: Path, path: Path | str) -> str | None:
    found = inside(root, path)
    return log_text.read(found) if found else None


def matches(root: Path, pattern: str) -> list[Path]:
    """The files under `root` that fit a glob, relative to it, in natural order."""
    found = (path.relative_to(root) for path in root.glob(pattern))
    return sorted((path for path in found if inside(root, path)), key=natural)


def is_foreign(folder: Path) -> bool:
    """Whether a folder is an environment, a cache or our own results, and so neither a run nor part of one."""
    if folder.name.startswith(".") or folder.name in _TOOLING or folder.suffix == ".egg-info":
        return True
    return any(os.access(f"{folder}/{marker}", os.F_OK) for marker in _MARKERS)


def walk(root: Path, leave_out: Collection[Path] = ()) -> Iterator[Path]:
    """A run's files, the shallowest first. Links to folders are not followed."""
    folders = [root]
    for folder in folders:
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            continue
        for entry in entries:
            path = Path(entry.path)
            if entry.name.startswith(".") or path in leave_out:
                continue
            if not entry.is_dir(follow_symlinks=False):
                yield path
            elif not is_foreign(path):
                folders.append(path)


def read_code(root: Path, paths: Collection[Path], notes: list[str], unread: dict[str, str]) -> dict[str, str]:
    """The code and small configuration among `paths`, by name relative to `root`. Code left out goes in `unread`."""
    files: dict[str, str] = {}
    named = {path: path.relative_to(root).as_posix() for path in paths if suffix(path) in _SOURCE | CONFIGURATION}
    code = sorted((path for path in named if suffix(path) in CODE), key=lambda path: is_test(named[path]))
    wanted = code + [path for path in named if suffix(path) in CONFIGURATION]
    for path in wanted[: limits.CODE_FILES]:
        name, why = named[path], None
        if not inside(root, name):
            why = "it is not a regular file inside the run"
        elif (size := path.stat().st_size) > limits.CODE_BYTES and suffix(name) in CODE:
            why = f"it is larger than the limit of {limits.CODE_BYTES / 1e6:g} MB"
        elif is_kept(name, size):
            try:
                files[name] = read_text(path)
            except InputError as error:
                why = str(error).removeprefix(f"{path}: ")
            if suffix(name) in CODE and not log_text.is_text(files.get(name, "").strip() or "#"):
                why = "it is not text"
                del files[name]
        if why:
            notes.append(f"{name} was not read: {why}")
            unread |= {name: why} if suffix(name) in CODE else {}
    if len(wanted) > limits.CODE_FILES:
        notes.append(f"only {limits.CODE_FILES} of the run's {len(wanted)} code and configuration files were read")
        for path in code[limits.CODE_FILES :]:
            unread[named[path]] = f"the run has more than the limit of {limits.CODE_FILES} code files"
    for path in islice((path for path in named if suffix(path) in _OTHER_LANGUAGES), limits.CODE_FILES):
        with suppress(InputError):
            if inside(root, named[path]) and _FITS_ELSEWHERE.search(log_text.head(path)):
                unread[named[path]] = f"it is written in {_OTHER_LANGUAGES[suffix(path)]}, and only Python is read"
    return files


def with_imports(root: Path, paths: list[Path]) -> list[Path]:
    """`paths`, and the modules under `root` that they import."""
    found = list(paths)
    for path in found:
        code = (
            text_inside(root, path.relative_to(root))
            if suffix(path) == ".py" and len(found) < limits.CODE_FILES
            else ""
        )
        for package, taken in re.findall(r"^[ \t]*(?:from +([\w.]+) +)?import +([\w., ]+)", code or "", re.MULTILINE):
            for name in ("", *re.findall(r"[\w.]+", taken)):
                module = (path.parent.relative_to(root) / f"{package}.{name}".replace(".", "/").strip("/")).as_posix()
                candidates = (inside(root, f"{module}.py"), inside(root, f"{module}/__init__.py"))
                found += [file for file in candidates if file and file not in found]
    return found


def find_submission(root: Path) -> Path | None:
    places = ("", "submission", "output", "outputs", "results", "working", "workspace", "best_submission")
    return next(filter(None, (inside(root, Path(place, "submission.csv")) for place in places)), None)
