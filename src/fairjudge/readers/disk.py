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
from fairjudge.readers import archives, log_text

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
HISTORY = {".git", ".hg", ".svn", ".dvc", ".ipynb_checkpoints"}  # folders with earlier copies of files
TRACKERS = {"wandb", "mlruns"}
_TOOLING = {
    "__pycache__",
    "__MACOSX",
    "node_modules",
    "site-packages",
    "dist-packages",
    "catboost_info",
    *TRACKERS,
    ".mypy_cache",
    *HISTORY,
}
_DIGITS = re.compile(r"[0-9]{1,18}")
_ENVIRONMENT = re.compile(
    r"pyvenv\.cfg|conda-meta|s?bin|lib(?:s|64|exec)?|include|share|etc|man|ssl|var|docs?|pkgs|envs|condabin|shell"
    r"|compiler_compat|\w+-conda[\w-]*|Scripts|Lib|Library|Include|DLLs|Tools|tcl|CACHEDIR\.TAG|LICENSE\w*\.txt"
)
_RESULTS = re.compile(
    r"fairjudge\.(?:json|sqlite.*)|report\.html|junit\.xml|scores\.jsonl|validation\.json"
    r"|(?:consistency|agreement|correlation|specification|validation|claim_readers|flag_precision|sheet)\.csv"
)
_RESULTS_STARTS = {"summary.md": "## fairjudge", "runs.jsonl": '{"id": '}  # names that a user's own files have too


def unpacked(path: Path) -> Path:
    """Return the name that a compressed log had before, such as `run.json` for `run.json.gz`.

    Any other path as it is.
    """
    return path.with_suffix("") if archives.is_log(path) else path


def suffix(name: str | PurePath) -> str:
    """Return a file's type. That of a compressed log is the type of what it holds."""
    path = name if isinstance(name, PurePath) else PurePath(name)
    return PurePath(path.stem).suffix.lower() if archives.is_log(path) else path.suffix.lower()


def is_kept(name: str, size: int) -> bool:
    """Return whether a file belongs in `Run.files`."""
    if archives.is_compressed(PurePath(name)):
        return False
    return suffix(name) in CODE or (suffix(name) in CONFIGURATION and size <= limits.CONFIGURATION_BYTES)


def natural(path: PurePath | str) -> str:
    """Return a sort key that puts `node_2` before `node_10`, and words before numbers."""
    name = str(path)
    return f"{name[:1].isdigit():d}{_DIGITS.sub(_sortable, name)}"


def _sortable(digits: re.Match[str]) -> str:
    number = digits[0].lstrip("0")
    return f"\0{chr(len(number))}{number}{chr(len(number) + 32 - len(digits[0]))}"


def contained(name: str) -> str:
    """Return a path from a log as a relative one that cannot lead out of a folder."""
    return "/".join(part for part in re.split(r"[/\\]", name.replace(":", "_")) if part not in ("", ".", ".."))


def inside(root: Path, path: Path | str) -> Path | None:
    """Return the regular file at `path`, relative to `root`, unless it is missing or lies outside."""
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
    """Return the files under `root` that fit a glob, relative to it, in natural order."""
    found = (path.relative_to(root) for path in root.glob(pattern))
    return sorted((path for path in found if inside(root, path)), key=natural)


def is_tooling(folder: Path) -> bool:
    """Return whether a folder is named as those in which tools keep packages, caches or history."""
    return folder.name in _TOOLING or folder.suffix == ".egg-info"


def foreign_entries(folder: Path, entries: Collection[str]) -> dict[str, str]:
    """Return the entries of a folder that make up a Python environment or our own results, each with which of the two.

    The folder's other entries count as usual: an agent may have made an environment right where it worked.
    """
    found: dict[str, str] = {}
    if "pyvenv.cfg" in entries or "conda-meta" in entries:
        found |= dict.fromkeys(filter(_ENVIRONMENT.fullmatch, entries), "a Python environment")
    if RESULTS_MARKER in entries:
        ours = [name for name in entries if _RESULTS.fullmatch(name) or _starts_as_ours(folder, name)]
        found |= dict.fromkeys(ours, "fairjudge's results")
    return found


def _starts_as_ours(folder: Path, name: str) -> bool:
    with suppress(InputError):
        if name in _RESULTS_STARTS and inside(folder, name):
            start = log_text.head(folder / name)
            return not start or (start.startswith(_RESULTS_STARTS[name]) and '"messages": ' not in start)
    return False


def walk(root: Path, leave_out: Collection[Path] = ()) -> Iterator[Path]:
    """Yield a run's files, the shallowest first. Links to folders are not followed."""
    folders = [root]
    for folder in folders:
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            continue
        foreign = foreign_entries(folder, [entry.name for entry in entries])
        for entry in entries:
            path = Path(entry.path)
            if entry.name.startswith(".") or entry.name in foreign or path in leave_out:
                continue
            if not entry.is_dir(follow_symlinks=False):
                yield path
            elif not is_tooling(path):
                folders.append(path)


def read_code(root: Path, paths: Collection[Path], notes: list[str], unread: dict[str, str]) -> dict[str, str]:
    """Return the code and small configuration among `paths`, by name relative to `root`.

    Code left out goes in `unread`.
    """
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
    """Return `paths`, and the modules under `root` that they import."""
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
