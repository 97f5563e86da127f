"""Where in the sandbox a run expects the task's data, and which folders it expects to be there."""

import ast
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from fairjudge.core.entry_points import is_code
from fairjudge.core.task import Task
from fairjudge.replay.imports import parse
from fairjudge.replay.sandbox import Mounts, visible_data

_PATH = re.compile(r"[\w./@+-]{2,300}")
_SYSTEM_PATH = re.compile(r"/(dev|proc|sys|bin|sbin|etc|lib\d*|usr(?!/src))(/|$)|/+(tmp/?)?$")
_DATA_FOLDER = re.compile(r"(^|/)(data|datasets?|inputs?)(/|$)", re.IGNORECASE)
_OUTPUT_FOLDER = re.compile(r"out|result|working|submission|model|log|checkpoint|cache", re.IGNORECASE)
_MOST_PATHS = 50


@dataclass(frozen=True)
class Places:
    data: dict[str, Path]  # from a place to its source on this machine
    folders: list[str]


def spelled_paths(files: dict[str, str], words: Iterable[str], view: Mounts) -> tuple[list[str], list[str]]:
    """Return the absolute and the relative paths among a run's strings, its settings and its commands' words."""
    spelled = [path for path in dict.fromkeys(_paths(files, words)) if not _SYSTEM_PATH.match(path)]
    absolute = [path for path in spelled if path.startswith("/") and not view.covers(Path(path))][:_MOST_PATHS]
    return absolute, [path for path in spelled if not path.startswith("/")]


def guess_places(task: Task, homes: list[str], paths: list[str], wanted: tuple[str, ...], *, is_aide: bool) -> Places:
    """Put the data in each of `homes`, the first of which is the working folder, and wherever `paths` lead."""
    every = list(visible_data(task).values())
    counts = Counter(source.name for source in every)
    sources = {source.name: source for source in every if counts[source.name] == 1}
    folder, holders, folders = homes[0], list(homes), []
    # Files of one name are told apart by their folders: `train/data.csv` and `test/data.csv`.
    for name in counts.keys() - sources.keys():
        alike = [source for source in every if source.name == name]
        common = posixpath.commonpath([source.parent for source in alike])
        sources |= {source.relative_to(common).as_posix(): source for source in alike}
    # AIDE's script may come without its journal, and is then known by the two folders that it names.
    if is_aide or {"input", "working"} <= {posixpath.normpath(path).split("/")[0] for path in paths}:
        holders.append(f"{folder}/input")
        folders += [f"{folder}/working", f"{folder}/submission"]
    for path in paths:
        place, is_absolute = PurePosixPath(posixpath.normpath(posixpath.join(folder, path))), path.startswith("/")
        if ending := max((name for name in sources if str(place).endswith(f"/{name}")), key=len, default=None):
            holders.append(str(place).removesuffix(ending))
        elif place.suffix:
            folders += [str(place.parent)] if is_absolute or place.stem.lower() in wanted else []
        elif is_absolute and _OUTPUT_FOLDER.search(place.name) and not _DATA_FOLDER.search(place.name):
            folders.append(str(place))
        elif (is_absolute or _DATA_FOLDER.search(path)) and not sources.keys() & set(place.parts):
            holders.append(str(place))
    data = {posixpath.join(holder, name): path for holder in holders[:_MOST_PATHS] for name, path in sources.items()}
    return Places(data, folders)


def _paths(files: dict[str, str], given: Iterable[str]) -> Iterator[str]:
    """Yield every word of the run that could be a path."""
    words = [word.rpartition("=")[2] for word in given]
    for name, text in files.items():
        if is_code(name):
            words += _strings(parse(text))
        elif name.endswith((".yaml", ".yml", ".toml", ".json", ".ini", ".cfg")):
            words += re.findall(r"""[:=]\s*["']?([\w.]*/[^\s"',]+)""", text)
    return (word for word in words if _PATH.fullmatch(word))


def _strings(module: ast.Module) -> list[str]:
    """String literals, less those that only continue a path, as in `folder + "/train.csv"`."""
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
