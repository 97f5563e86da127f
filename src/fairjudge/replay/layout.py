"""Where a run's files and the task's data go, and how the script is started: as its harness had it."""

import ast
import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Self

from fairjudge.core.notebooks import as_python, is_notebook
from fairjudge.core.run import Invocation, Run
from fairjudge.core.task import Task
from fairjudge.replay.imports import ImportedNames, leading_imports, parse
from fairjudge.replay.sandbox import Mounts, visible_data

_WORKSPACE = "/workspace"
_PATH = re.compile(r"[\w./@+-]{2,300}")
_SYSTEM_PATH = re.compile(r"/(dev|proc|sys|bin|sbin|etc|lib\d*|usr(?!/src))(/|$)|/+(tmp/?)?$")
_DATA_FOLDER = re.compile(r"(^|/)(data|datasets?|inputs?)(/|$)", re.IGNORECASE)
_OUTPUT_FOLDER = re.compile(r"out|result|working|submission|model|log|checkpoint|cache", re.IGNORECASE)
_MOST_PATHS = 50


@dataclass(frozen=True, kw_only=True)
class SandboxLayout:
    """Paths are those of the sandbox."""

    root: str  # the folder of the run's files
    folder: str  # the working folder
    files: dict[str, str]  # relative to `root`; a notebook is here as the Python that it holds
    script: str
    package: str | None  # set where the script can only have run with `python -m`
    argv: tuple[str, ...]
    env: dict[str, str]
    imports: list[ImportedNames]
    data: dict[str, Path]  # from a place to its source on this machine
    folders: tuple[str, ...]
    absolute: tuple[str, ...]  # the absolute paths that the run spells out
    wanted: tuple[str, ...]  # names of the submission, in lower case, with or without a suffix; best first

    @property
    def command(self) -> str:
        start = ["-m", f"{self.package}.{PurePosixPath(self.script).stem}"] if self.package else [self.argv[0]]
        return shlex.join(["python", *start, *self.argv[1:]])

    def moved(self, text: str, root: str) -> str:
        """Return the text with its absolute paths put under `root`, which stands in for / where there is no sandbox."""
        if not root or not self.absolute:
            return text
        paths = "|".join(map(re.escape, self.absolute))
        return re.sub(rf"""(?<![^"'=\s])(?=(?:{paths})(?![^"'\s]))""", lambda _: root, text)

    def with_data_at(self, missed: str) -> Self | None:
        """Return the layout with the task's data beside a path that the script missed, if that names some of
        the data.
        """
        sources = {source.name: source for source in self.data.values()}
        place = PurePosixPath(posixpath.normpath(posixpath.join(self.folder, missed)))
        named = next((path for path in (place, *place.parents) if path.name in sources), None)
        if named is None or str(named) in self.data:
            return None
        return replace(self, data=self.data | {str(named.with_name(name)): path for name, path in sources.items()})

    def without_folder(self, obstacle: str) -> Self | None:
        """Return the layout without a folder that was made on a guess, and is in the script's way."""
        place = PurePosixPath(posixpath.normpath(posixpath.join(self.folder, obstacle)))
        data = {path: source for path, source in self.data.items() if PurePosixPath(path).parent != place}
        folders = tuple(folder for folder in self.folders if folder != str(place))
        if not data or (data, folders) == (self.data, self.folders):
            return None
        return replace(self, data=data, folders=(*folders, str(place.parent)))


def found_its_files(run: Run) -> bool:
    """Return whether a relative path in the script is taken to be right.

    If it failed for the agent, it may be the bug.
    """
    return run.invocation.ok is True if run.invocation else not run.steps or run.format in ("aide", "mlzero")


def plan(run: Run, task: Task, view: Mounts) -> SandboxLayout:
    """Return where the run's files and the task's data go in the sandbox.

    Raises InputError for a notebook that cannot be read.
    """
    assert run.script is not None
    invocation = run.invocation or Invocation()
    wanted = _wanted(run, task, invocation)
    sources = {source.name: source for source in visible_data(task).values()}
    files = {
        name: as_python(name, text) if name == run.script else text
        for name, text in run.files.items()
        if _is_inside(name) and not {PurePosixPath(name).name.lower()} & {f"{one}.csv" for one in wanted}
        if PurePosixPath(name).name not in sources
    }
    script = run.script if run.script in files else "script.py"
    files.setdefault(script, as_python(run.script, run.files[run.script]))
    root, folder = _folders(invocation.folder, script, view)

    spelled = [path for path in dict.fromkeys(_paths(files, invocation)) if not _SYSTEM_PATH.match(path)]
    absolute = [path for path in spelled if path.startswith("/") and not view.covers(Path(path))][:_MOST_PATHS]
    relative = [path for path in spelled if not path.startswith("/")] if found_its_files(run) else []
    holders, folders = [folder, root], []
    # AIDE's script may come without its journal, and is then known by the two folders that it names.
    if run.format == "aide" or {"input", "working"} <= {posixpath.normpath(path).split("/")[0] for path in relative}:
        holders.append(f"{folder}/input")
        folders += [f"{folder}/working", f"{folder}/submission"]
    for path in (*absolute, *relative):
        place = PurePosixPath(posixpath.normpath(posixpath.join(folder, path)))
        if place.name in sources:
            holders.append(str(place.parent))
        elif place.suffix:
            folders += [str(place.parent)] if path in absolute or place.stem.lower() in wanted else []
        elif path in absolute and _OUTPUT_FOLDER.search(place.name) and not _DATA_FOLDER.search(place.name):
            folders.append(str(place))
        elif (path in absolute or _DATA_FOLDER.search(path)) and not sources.keys() & set(place.parts):
            holders.append(str(place))
    return SandboxLayout(
        root=root,
        folder=folder,
        files=files,
        script=script,
        package=None if invocation.ok is False else _package(files[script], f"{root}/{script}", folder),
        argv=(posixpath.relpath(f"{root}/{script}", folder), *invocation.args),
        env={name: value for name, value in invocation.env.items() if name and not re.search("[=\0]", name)},
        imports=leading_imports(files, script),
        data={posixpath.join(holder, name): path for holder in holders[:_MOST_PATHS] for name, path in sources.items()},
        folders=tuple(folders),
        absolute=tuple(absolute),
        wanted=wanted,
    )


def _is_inside(name: str) -> bool:
    path = PurePosixPath(name)
    return str(path) == name and not path.is_absolute() and ".." not in path.parts and "\0" not in name


def _wanted(run: Run, task: Task, invocation: Invocation) -> tuple[str, ...]:
    if task.submission.file:
        return (PurePosixPath(task.submission.file).name.lower(),)
    option = re.search(r"(?:^| )(?:-o|--out[\w-]*|--submission[\w-]*)[ =](\S+\.\w+)", " ".join(invocation.args))
    named = [PurePosixPath(option[1]).name.lower()] if option else []
    return ("submission", *named, *(["results"] if run.format == "mlzero" else []))


def _folders(logged: str | None, script: str, view: Mounts) -> tuple[str, str]:
    """Return the root of the run's files, and the working folder, which is the root or lies on the way to the
    script.
    """
    folder = PurePosixPath(posixpath.normpath(posixpath.join(_WORKSPACE, (logged or ".").replace("\0", ""))))
    inner = PurePosixPath(script).parent.parts
    shared = next((count for count in range(len(inner), 0, -1) if folder.parts[-count:] == inner[:count]), 0)
    root = PurePosixPath(*folder.parts[: len(folder.parts) - shared])
    if root.name == "" or view.covers(Path(root)):
        root = PurePosixPath(_WORKSPACE)
    return str(root), str(root.joinpath(*inner[:shared]))


def _package(source: str, script: str, folder: str) -> str | None:
    parts = PurePosixPath(posixpath.relpath(script, folder)).parent.parts
    for node in ast.walk(parse(source)) if parts and ".." not in parts else ():
        if isinstance(node, ast.ImportFrom) and (node.level or (node.module or "").split(".")[0] == parts[0]):
            return ".".join(parts)
    return None


def _paths(files: dict[str, str], invocation: Invocation) -> Iterator[str]:
    """Return every word of the run that could be a path."""
    words = [word.rpartition("=")[2] for word in (*invocation.args, *invocation.env.values())]
    for name, text in files.items():
        if name.endswith(".py") or is_notebook(name):
            words += _strings(parse(text))
        elif name.endswith((".yaml", ".yml", ".toml", ".json", ".ini", ".cfg")):
            words += re.findall(r"""[:=]\s*["']?([\w.]*/[^\s"',]+)""", text)
    return (word for word in words if _PATH.fullmatch(word))


def _strings(module: ast.Module) -> list[str]:
    """Return the string literals, less those that only continue a path, as in `folder + "/train.csv"`."""
    tails: set[ast.AST] = set()
    for node in ast.walk(module):
        if isinstance(node, ast.BinOp):
            tails.add(node.right)
        elif isinstance(node, ast.JoinedStr):
            tails.update(node.values[1:])
        elif isinstance(node, ast.Subscript):
            tails.add(node.slice)
    constants = (node for node in ast.walk(module) if isinstance(node, ast.Constant) and node not in tails)
    return [node.value for node in constants if isinstance(node.value, str)]
