"""`--meta`: a table that gives runs what their logs lack."""

# ruff: noqa: PTH111, PTH113 - unlike pathlib, os.path never raises on an odd name

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path

from fairjudge.core.credentials import Masker
from fairjudge.core.errors import InputError
from fairjudge.core.run import Run, Unreadable, run_id
from fairjudge.core.text import read_text
from fairjudge.readers.folder_tree import Tree

_KEYS = ("path", "run", "glob", "name", "id")
_FILES = ("submission", "starter")
_FIELDS = ("task", "agent", "script", *_FILES)


@dataclass(frozen=True)
class _Row:
    pattern: str
    place: str  # the pattern as an absolute path, from the table's folder
    values: dict[str, str]

    @property
    def is_glob(self) -> bool:
        return any(character in self.pattern for character in "*?[")

    def fits(self, name: str, paths: set[str]) -> bool:
        if "/" not in self.pattern:
            return fnmatchcase(name, self.pattern)
        return any(fnmatchcase(path, pattern) for path in paths for pattern in (self.pattern, self.place))


@dataclass
class Meta:
    """The rows that fit a run all apply: globs first, then exact rows, each in the table's order."""

    path: Path
    rows: list[_Row]
    _matched: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._globs = [at for at, row in enumerate(self.rows) if row.is_glob]
        self._exact: dict[str, list[int]] = {}
        for at, row in enumerate(self.rows):
            # A row may name the log of a run that is known by its folder.
            folder = f"{Path(row.place).parent.as_posix()}/" if os.path.isfile(row.place) else row.place
            for form in {row.pattern, row.place, folder}:
                self._exact.setdefault(form, []).append(at)

    def _fitting(self, run: Run | Unreadable) -> list[_Row]:
        path = Path(run.path)
        parts, real = path.absolute().parts, Path(os.path.realpath(path))  # unlike resolve(), it takes a circular link
        tails = ["/".join(parts[at:]) for at in range(1, len(parts))]
        forms = {path.as_posix(), path.absolute().as_posix(), real.as_posix(), *tails}
        globs = [at for at in self._globs if self.rows[at].fits(run.name, forms)]
        forms |= {run.id, run.name, f"{real.as_posix()}/"}
        above = [at for parent in reversed(real.parents) for at in self._exact.get(parent.as_posix(), [])]
        exact = sorted({at for form in forms for at in self._exact.get(form, [])})
        self._matched.update(above, globs, exact)
        return [self.rows[at] for at in (*above, *globs, *exact)]

    def groups(self, run: Run | Unreadable) -> dict[str, str]:
        """Return every value that the table gives a run.

        An unreadable run still counts in its agent's and task's rates.
        """
        return {column: value for row in self._fitting(run) for column, value in row.values.items()}

    def apply(self, run: Run) -> Run:
        values = self.groups(run)
        unseen = dict(run.unseen)
        notes, script, starter, submission = list(run.notes), run.script, run.starter, run.submission
        if "script" in values:
            if values["script"] in run.files:
                script = values["script"]
            else:
                notes.append(f"{self.path} names the script {values['script']}, which the run does not have")
                unseen["code"] = notes[-1]  # no other script passes in its place
        if "submission" in values:
            submission = str(self._locate(values["submission"], run))
        if "starter" in values and script:
            try:
                starter = starter | Masker().files({script: read_text(self._locate(values["starter"], run))})
            except InputError as error:
                notes.append(f"the starter script could not be read: {error}")
        return replace(
            run,
            task=Path(task).stem if (task := values.get("task", run.task)) and task.endswith(".toml") else task,
            agent=values.get("agent", run.agent),
            script=script,
            exact=run.exact and "code" not in unseen,
            unseen=unseen,
            is_project=run.is_project and values.get("script") not in run.files,
            invocation=run.invocation if script == run.script else None,
            starter=starter,
            submission=submission,
            groups=run.groups | own_columns(values),
            notes=tuple(notes),
        )

    def _locate(self, value: str, run: Run) -> Path:
        """Return a file named in the table: relative to the table, else to the run, else to the working folder."""
        name = Path(os.path.expanduser(value.replace("{run}", run.name).replace("\\", "/")))
        candidates = [self.path.parent / name, Path(run.path) / name, name]
        return next((path for path in candidates if os.path.isfile(path)), candidates[0]).absolute()

    def missing(self, paths: Sequence[Path], exclude: Sequence[str]) -> Iterator[Unreadable]:
        """Yield the runs that rows place under `paths`, and that were not found there. Call it when all are read."""
        trees = [(Path(os.path.realpath(path)), Tree(path, exclude, {})) for path in paths]
        for at, row in enumerate(self.rows):
            if at in self._matched or row.is_glob or "/" not in row.pattern:
                continue
            for (top, tree), place in product(trees, (row.place, os.path.realpath(row.pattern))):
                if Path(place).is_relative_to(top):
                    below = Path(place).relative_to(top)
                    if not any(tree.is_excluded(tree.root / part) for part in (below, *below.parents)):
                        error = f"{self.path} lists the run {row.pattern}, but there is none; mend the row, or drop it"
                        name, path = Path(place).name, str(tree.root / below)
                        yield Unreadable(id=run_id(name, top, below.as_posix()), name=name, path=path, error=error)
                    break

    def unmatched(self) -> list[str]:
        """Return the path, name or glob of each row that has fitted no run so far."""
        return [row.pattern for at, row in enumerate(self.rows) if at not in self._matched]


def load_meta(path: Path) -> Meta:
    from fairjudge.core.tables import read_table  # pandas is slow to import

    table = read_table(path, as_text=True)
    headers = {
        column: name.lower() if (name := str(column).strip()).lower() in _KEYS + _FIELDS else name
        for column in table.columns
    }
    key = next((name for name in _KEYS if name in headers.values()), None)
    if key is None:
        raise InputError(
            f"{path}: needs a column `path` or `run`, with each run's path, name or glob; "
            f"it has {', '.join(headers.values())}"
        )
    rows = []
    for record in table.to_dict("records"):
        values = {
            headers[str(column)]: text
            for column, value in record.items()
            if isinstance(value, str) and (text := value.strip())
        }
        if not values:
            continue
        if key not in values:
            raise InputError(f"{path}: a row has no `{key}`: {', '.join(values.values())}")
        pattern = values.pop(key).replace("\\", "/").removeprefix("./").rstrip("/")
        if "\0" in pattern:
            raise InputError(f"{path}: the `{key}` {pattern!r} holds a NUL character")
        # One group for one name, whether or not its accents are separate characters. Paths stay as they are on disk.
        values |= {
            name: unicodedata.normalize("NFC", text) for name, text in values.items() if name not in ("script", *_FILES)
        }
        rows.append(_Row(pattern, Path(os.path.realpath(path.parent / pattern)).as_posix(), values))
    _check_conflicts(path, rows)
    return Meta(path, rows)


def _check_conflicts(path: Path, rows: list[_Row]) -> None:
    """Refuse two rows that give one run different tasks or files: one of them would be dropped."""
    given: dict[tuple[str, str], str] = {}
    for row in rows:
        for column in row.values.keys() & {"task", "script", *_FILES}:
            if (first := given.setdefault((row.pattern, column), row.values[column])) != row.values[column]:
                raise InputError(f"{path}: two rows give {row.pattern} a {column}: {first} and {row.values[column]}")


def own_columns(values: dict[str, str]) -> dict[str, str]:
    """Return those of a run's values that only group it, such as a seed or a level."""
    return {column: value for column, value in values.items() if column not in _FIELDS}
