"""The store's tables. A result is keyed by run and stage, and carries a fingerprint of what it was made from."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self

from fairjudge.core.account import LastCommand
from fairjudge.core.errors import InputError
from fairjudge.core.imported import ImportedRow
from fairjudge.core.record import Header, Record, StageFailure
from fairjudge.core.run import Run
from fairjudge.pipeline.stages import registry
from fairjudge.store.codec import Packed, decode, digest, encode, unpack
from fairjudge.store.folder import cannot_write, write_lock
from fairjudge.store.migration import is_masked, mask_in_place, masked_copy
from fairjudge.store.upgrades import carry_to_new_context, drop_or_outdate

STORE_NAME = "fairjudge.sqlite"
FORMAT_VERSION = 1

_ASKED = "asked (run TEXT PRIMARY KEY, stages TEXT NOT NULL)"
_IMPORTED = "imported (run TEXT NOT NULL, source TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (run, source))"
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS runs (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, path TEXT NOT NULL, header TEXT NOT NULL,
    content TEXT NOT NULL, context TEXT NOT NULL, present INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS texts (run TEXT PRIMARY KEY, zipped BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS results (
    run TEXT NOT NULL, stage TEXT NOT NULL, context TEXT NOT NULL, fingerprint TEXT NOT NULL,
    settings TEXT, error TEXT, value TEXT, PRIMARY KEY (run, stage, context));
CREATE VIEW IF NOT EXISTS current AS
    SELECT results.* FROM results JOIN runs ON run = id WHERE results.context IN ('', runs.context);
CREATE TABLE IF NOT EXISTS judges (
    name TEXT PRIMARY KEY, digest TEXT NOT NULL, settings TEXT NOT NULL, reads_claims INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS {_ASKED};
CREATE TABLE IF NOT EXISTS {_IMPORTED};
CREATE TABLE IF NOT EXISTS last_command (id INTEGER PRIMARY KEY, value TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS by_name ON runs (name, id);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Store:
    """A result is stored under its stage's name in the registry; a judge's has `:JUDGE` after that.

    A result counts only under the `context` (task and protected columns) that it was made in, and waits for it to
    return: forgetting `--tasks` once must not cost hours of replay. Scores, which have `settings`, count under any.

    `create` opens it for writing, which one process may do at a time. Any number may read beside that one.
    """

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        self.holds_secrets = False  # whether the file has text that this reader sees masked
        self._path = path = folder / STORE_NAME
        if not create and not path.is_file():
            raise InputError(f"{folder}: no results here ({STORE_NAME} is missing)")
        with ExitStack() as cleanup:
            try:
                if create:
                    folder.mkdir(parents=True, exist_ok=True)
                    cleanup.enter_context(write_lock(folder))
                self._db = cleanup.enter_context(closing(sqlite3.connect(path, timeout=60)))
                self._check_format(create=create)
                if not (create or is_masked(self._db)):
                    self._db = cleanup.enter_context(closing(masked_copy(self._db)))
                    self.holds_secrets = self._db.total_changes > 0
                if create:
                    self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;" + _SCHEMA)
                    self._tables.add("last_command")
                    mask_in_place(self._db)
                elif "asked" not in self._tables:  # the first release wrote none, and a reader changes no file
                    self._db.execute(f"CREATE TEMP TABLE {_ASKED}")
                if not (create or "imported" in self._tables):
                    self._db.execute(f"CREATE TEMP TABLE {_IMPORTED}")
            except (OSError, sqlite3.OperationalError) as error:
                raise cannot_write(path, error) from error
            except sqlite3.Error as error:
                raise InputError(f"{path}: cannot be used for results: {error}") from error
            self._cleanup = cleanup.pop_all()

    def _check_format(self, *, create: bool) -> None:
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise InputError(f"{self._path}: results in format {version} need a newer fairjudge")
        self._tables = {name for (name,) in self._db.execute("SELECT name FROM sqlite_master")}
        if self._tables and not (version and {"runs", "texts", "results", "judges"} <= self._tables):
            raise InputError(f"{self._path}: is another program's database; choose another folder")
        if not (self._tables or create):
            raise InputError(f"{self.folder}: no results here ({STORE_NAME} is empty)")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._cleanup.close()
        if isinstance(error, sqlite3.DatabaseError) and error.sqlite_errorname.startswith("SQLITE_CORRUPT"):
            raise InputError(f"{self._path}: is damaged ({error}); score into another folder") from error

    @contextmanager
    def together(self) -> Iterator[None]:
        """All that is put within is kept, or none of it."""
        if self._db.in_transaction:
            yield
            return
        try:
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield
        except sqlite3.OperationalError as error:
            raise cannot_write(self._path, error) from error

    def put_run(self, header: Header, run: Packed | None, context: str = "") -> None:
        """Register a run. If it changed, its results go. One that cannot be read just now keeps them, unseen."""
        with self.together():
            query = "SELECT header, content, context FROM runs WHERE id = ?"
            before, content, old_context = self._db.execute(query, [header.id]).fetchone() or ("", "", context)
            if before and old_context != context:
                carry_to_new_context(self._db, decode(before, Header), old_context, header, context)
            if run:
                if content and run.content != content:
                    drop_or_outdate(self._db, decode(before, Header), self.run(header.id), header, unpack(run.data))
                content = run.content
                self._db.execute(
                    "INSERT INTO texts VALUES (?1, ?2) ON CONFLICT (run) DO UPDATE SET zipped = ?2 WHERE zipped != ?2",
                    [header.id, run.data],
                )
            row = [header.id, header.name, header.path, encode(header), content, context]
            self._db.execute("REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, 1)", row)

    def content(self, run_id: str) -> str:
        row = self._db.execute("SELECT content FROM runs WHERE id = ?", [run_id]).fetchone()
        return row[0] if row else ""

    def packed(self, run_id: str) -> bytes:
        return bytes(self._db.execute("SELECT zipped FROM texts WHERE run = ?", [run_id]).fetchone()[0])

    def run(self, run_id: str) -> Run:
        return unpack(self.packed(run_id))

    def hide_missing(self, roots: Iterable[Path], found: Container[str]) -> None:
        """Leave out runs under `roots` that are now gone or excluded, and those that were found in a new place.

        Their results wait for their return.
        """
        resolved = {root.resolve() for root in roots}
        query = "SELECT id, path, name, content FROM runs WHERE present"
        gone: list[list[str]] = []
        vanished = defaultdict[tuple[str, str], list[list[str]]](list)
        for run_id, path, name, content in self._db.execute(query):
            if run_id in found:
                continue
            if resolved & {Path(path), *Path(path).parents}:
                gone.append([run_id])
            elif not os.path.exists(path):  # noqa: PTH110 - it never raises
                vanished[name, content].append([run_id])
        for run_id, _, name, content in self._db.execute(query) if vanished else ():
            if run_id in found:
                gone += vanished.pop((name, content), [])
        with self.together():
            self._db.executemany("UPDATE runs SET present = 0 WHERE id = ?", gone)

    def judges(self) -> dict[str, dict[str, Any]]:
        """Return each judge's latest settings."""
        return {name: json.loads(text) for name, text in self._db.execute("SELECT name, settings FROM judges")}

    def put_judge(self, name: str, settings: object, *, reads_claims: bool) -> str:
        """Make these the judge's current settings, and return their digest. Scores under others are left out."""
        with self.together():
            # The first release counted a hash of its own code among the settings, so its digests match no others.
            self._db.execute(
                "UPDATE results SET settings = ?1 WHERE stage = 'scores:' || ?2 AND settings IN (SELECT digest FROM"
                " judges WHERE name = ?2 AND digest != ?1 AND json_remove(judges.settings, '$.code') = json(?3))",
                [digest(settings), name, encode(settings)],
            )
            if reads_claims:
                self._db.execute("UPDATE judges SET reads_claims = 0")
            self._db.execute(
                "INSERT INTO judges VALUES (?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET digest = excluded.digest,"
                " settings = excluded.settings, reads_claims = max(reads_claims, excluded.reads_claims)",
                [name, digest(settings), encode(settings), reads_claims],
            )
        return digest(settings)

    def put_asked(self, asked: Iterable[tuple[str, list[str]]]) -> None:
        """Record, for each of these runs, the stages that the latest command asked for."""
        with self.together():
            self._db.executemany("REPLACE INTO asked VALUES (?, ?)", ((run, encode(names)) for run, names in asked))

    def put_imported(self, source: str, rows: Mapping[str, ImportedRow]) -> int:
        """Replace what one import gave the runs, and return how many rows it had before."""
        with self.together():
            before = self._db.execute("DELETE FROM imported WHERE source = ?", [source]).rowcount
            values = ((run, source, encode(row)) for run, row in rows.items())
            self._db.executemany("INSERT INTO imported VALUES (?, ?, ?)", values)
        return before

    def put_last_command(self, last: LastCommand) -> None:
        with self.together():
            self._db.execute("REPLACE INTO last_command VALUES (1, ?)", [encode(last)])

    def last_command(self) -> LastCommand | None:
        """Return what the latest command that ran all its stages found. The first release did not store it."""
        if "last_command" not in self._tables:
            return None
        row = self._db.execute("SELECT value FROM last_command").fetchone()
        return decode(row[0], LastCommand) if row else None

    def under_other_settings(self, judge: str) -> list[tuple[str, str]]:
        """Return the id and name of each run that this judge scored under other settings than its latest."""
        query = (
            "SELECT id, runs.name FROM runs JOIN results ON run = id JOIN judges ON stage = 'scores:' || judges.name"
            " WHERE present AND judges.name = ? AND results.settings != digest ORDER BY runs.name"
        )
        return self._db.execute(query, [judge]).fetchall()

    def missing(self, run_id: str, wanted: Mapping[str, str], context: str | None = None) -> dict[str, str]:
        """Return those of the stages and fingerprints that are yet to be computed, or are worth another try."""
        return {
            name: made
            for name, made in wanted.items()
            if (found := self.get(run_id, name, made, context)) is None or registry()[_base(name)].retry(found)
        }

    def get(self, run_id: str, stage: str, fingerprint: str | None = None, context: str | None = None) -> Any:
        """Return a result that did not fail, or None. By default any fingerprint serves, in the run's own context."""
        query = (
            "SELECT value FROM results JOIN runs ON run = id WHERE run = ? AND stage = ? AND error IS NULL"
            " AND fingerprint = coalesce(?, fingerprint) AND results.context IN ('', coalesce(?, runs.context))"
        )
        row = self._db.execute(query, [run_id, stage, fingerprint, context]).fetchone()
        return row and decode(row[0], registry()[_base(stage)].result)

    def put(self, run_id: str, stage: str, fingerprint: str, value: object, *, settings: str | None = None) -> None:
        """Keep a result, or a `StageFailure`: its reason as the error, and its kind in the value's place."""
        try:
            outcome = [value.reason, encode(value.kind)] if isinstance(value, StageFailure) else [None, encode(value)]
        except ValueError as error:  # such as half a surrogate pair in a script's string
            outcome = [f"the result cannot be stored: {error}", encode("input")]
        with self.together():
            self._db.execute(
                "REPLACE INTO results SELECT id, ?, iif(?, '', context), ?, ?, ?, ? FROM runs WHERE id = ?",
                [stage, settings is not None, fingerprint, settings, *outcome, run_id],
            )

    def update(self, run_id: str, stage: str, value: object) -> None:
        """Replace a result, and keep its fingerprint."""
        with self.together():
            self._db.execute(
                "UPDATE results SET value = ?3 WHERE run = ?1 AND stage = ?2"
                " AND context = (SELECT context FROM runs WHERE id = ?1)",
                [run_id, stage, encode(value)],
            )

    def drop(self, run_id: str, stage: str) -> None:
        with self.together():
            self._db.execute("DELETE FROM results WHERE run = ? AND stage = ?", [run_id, stage])

    def count(self) -> int:
        """Return the number of records."""
        return int(self._db.execute("SELECT count(*) FROM runs WHERE present").fetchone()[0])

    def places(self) -> Iterator[tuple[str, str, str, int | None, str | None]]:
        """Yield each run's id, name and path, and the `depth` and `error` of its header."""
        fields = "json_extract(header, '$.depth'), json_extract(header, '$.error')"
        return self._db.execute(f"SELECT id, name, path, {fields} FROM runs WHERE present ORDER BY name, id")

    def shared_names(self, runs: Container[str]) -> dict[str, int]:
        """For each name that several of these runs have, return how long the start is that their paths share."""
        self._db.create_function("named", 1, runs.__contains__)
        query = "SELECT name, min(path) a, max(path) z FROM runs WHERE named(id) GROUP BY name HAVING a != z"
        return {name: os.path.commonprefix(ends).rfind(os.sep) + 1 for name, *ends in self._db.execute(query)}  # noqa: RUF071

    def records(self, stages: Container[str] | None = None, *, only: str | None = None) -> Iterator[Record]:
        """Yield every run's record. With `stages`, only those results are decoded: none, for the headers alone.

        `only` is the id of the one run that is wanted.
        """
        judges = dict(self._db.execute("SELECT name, digest FROM judges ORDER BY reads_claims DESC, rowid"))
        query = "SELECT header, stages FROM runs LEFT JOIN asked ON run = id WHERE present"
        query += " AND id = ?" if only else " ORDER BY name, id"
        for header, asked in self._db.execute(query, [only] if only else []):
            yield self._record(decode(header, Header), judges, stages, asked and json.loads(asked))

    def _record(
        self, header: Header, judges: dict[str, str], wanted: Container[str] | None, asked: list[str] | None
    ) -> Record:
        rows = self._db.execute("SELECT value FROM imported WHERE run = ? ORDER BY rowid", [header.id])
        imported = tuple(decode(value, ImportedRow) for (value,) in rows)
        if header.error:
            return Record(header=header, imported=imported)
        values, failures, outdated = {}, {}, []
        query = "SELECT stage, fingerprint, settings, error, value FROM current WHERE run = ? ORDER BY stage"
        for name, fingerprint, settings, error, value in self._db.execute(query, [header.id]):
            stage = registry().get(_base(name))
            if not stage or stage.name == "probes" or (wanted is not None and name not in wanted):
                continue
            if asked and name not in asked and not stage.costly:  # as a judge's claims, which would replace others
                continue
            if settings is not None and settings != judges.get(name.partition(":")[2]):
                failures[name] = (
                    "other_settings",
                    "scored under other settings than the judge's latest; score this run again",
                )
            elif error is not None:
                failures[name] = json.loads(value) if value else "unknown", error
            else:
                try:
                    values[name] = decode(value, stage.result)
                    outdated += [] if fingerprint.startswith(f"{stage.version}:") else [name]
                except ValueError:
                    failures[name] = "outdated", "stored in a form that this version cannot read; score this run again"
        unasked = frozenset(name for name in (*values, *failures) if asked and name not in asked)
        claims = [values.pop(name) for name in (*(f"claims:{judge}" for judge in judges), "claims") if name in values]
        return Record(
            header=header,
            code=values.pop("lint", None),
            checks=values.pop("checks", ()),
            claims=next(iter(claims), None),
            documents=values.pop("documents", None),
            answers=values.pop("answers", ()),
            submission=values.pop("submission", None),
            replay=values.pop("replay", None),
            scores=tuple(values.pop(name) for name in list(values) if _base(name) == "scores"),
            imported=imported,
            evidence=values,
            failures={name: why for name, (_, why) in failures.items()},
            failure_kinds={name: kind for name, (kind, _) in failures.items()},
            outdated=tuple(outdated),
            unasked=unasked,
        )


def _base(name: str) -> str:
    """Return a stage's name without its judge's."""
    return name.partition(":")[0]
