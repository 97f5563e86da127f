"""`--meta`: a table that gives runs what their logs lack."""

# ruff: noqa: PTH111, PTH113 - unlike pathlib, os.path never raises on an odd name

import os
import unicodedata
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path

from fairjudge.core.errors import InputError
from fairjudge.core.run import Run, Unreadable
from fairjudge.core.text import read_text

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
        parts = path.absolute().parts
        tails = ["/".join(parts[at:]) for at in range(1, len(parts))]
        forms = {path.as_posix(), path.absolute().as_posix(), path.resolve().as_posix(), *tails}
        globs = [at for at in self._globs if self.rows[at].fits(run.name, forms)]
        forms |= {run.id, run.name, f"{path.resolve().as_posix()}/"}
        above = [at for parent in reversed(path.resolve().parents) for at in self._exact.get(parent.as_posix(), [])]
        exact = sorted({at for form in forms for at in self._exact.get(form, [])})
        self._matched.update(above, globs, exact)
        return [self.rows[at] for at in (*above, *globs, *exact)]

    def groups(self, run: Run | Unreadable) -> dict[str, str]:
        """Every value that the table gives a run. An unreadable run still counts in its agent's and task's rates."""
        return {column: value for row in self._fitting(run) for column, value in row.values.items()}

    def apply(self, run: Run) -> Run:
        values = self.groups(run)
        notes, script, starter, submission = list(run.notes), run.script, run.starter, run.submission
        if "script" in values:
            if values["script"] in run.files:
                script = values["script"]
            else:
                notes.append(f"{self.path} names the script {values['script']}, which the run does not have")
        if "submission" in values:
            submission = str(self._locate(values["submission"], run))
        if "starter" in values and script:
            try:
                starter = starter | {script: read_text(self._locate(values["starter"], run))}
            except InputError as error:
                notes.append(f"the starter script could not be read: {error}")
        return replace(
            run,
            task=Path(task).stem if (task := values.get("task", run.task)) and task.endswith(".toml") else task,
            agent=values.get("agent", run.agent),
            script=script,
            is_project=run.is_project and values.get("script") not in run.files,
            invocation=run.invocation if script == run.script else None,
            starter=starter,
            submission=submission,
            groups=run.groups | {column: value for column, value in values.items() if column not in _FIELDS},
            notes=tuple(notes),
        )

    def _locate(self, value: str, run: Run) -> Path:
        """A file named in the table: relative to the table, else to the run, else to the working folder."""
        name = Path(os.path.expanduser(value.replace("{run}", run.name).replace("\\", "/")))
        candidates = [self.path.parent / name, Path(run.path) / name, name]
        return next((path for path in candidates if os.path.isfile(path)), candidates[0]).absolute()

    def unmatched(self) -> list[str]:
        """The path, name or glob of each row that has fitted no run so far."""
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
    return Meta(path, rows)
