"""The store's tables. A result is keyed by run and stage, and carries a fingerprint of what it was made from."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from itertools import repeat
from pathlib import Path
from typing import Any, Self, TypeVar

from fairjudge.core.claim_facts import ClaimFacts
from fairjudge.core.code_facts import CodeFacts, Finding
from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import ModelFacts, ReplayFacts
from fairjudge.core.record import Header, Record
from fairjudge.core.run import Run
from fairjudge.core.score_facts import ScoreFacts
from fairjudge.core.specification import Wording
from fairjudge.store.codec import Packed, decode, digest, encode, unpack
from fairjudge.store.folder import cannot_write, write_lock
from fairjudge.store.migration import is_masked, mask_in_place, masked_copy

T = TypeVar("T")

STORE_NAME = "fairjudge.sqlite"
FORMAT_VERSION = 1

_ASKED = "asked (run TEXT PRIMARY KEY, stages TEXT NOT NULL)"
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
CREATE TABLE IF NOT EXISTS versions (stage TEXT PRIMARY KEY, version TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS {_ASKED};
CREATE INDEX IF NOT EXISTS by_name ON runs (name, id);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Store:
    """Stages are `lint`, `checks`, `claims`, `documents`, `submission`, `replay`, `claims:JUDGE`, `scores:JUDGE`.

    A result counts only under the `context` (task and protected columns) that it was made in, and waits for it to
    return: forgetting `--tasks` once must not cost hours of replay. Scores, which have `settings`, count under any.

    `create` opens it for writing, which one process may do at a time. Any number may read beside that one.
    """

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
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
                if create:
                    self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;" + _SCHEMA)
                    mask_in_place(self._db)
                elif "asked" not in self._tables:  # the first release wrote none, and a reader changes no file
                    self._db.execute(f"CREATE TEMP TABLE {_ASKED}")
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
        self._tables |= {"versions"} if create else set()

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
            content = self.content(header.id)
            if run:
                if run.content != content:
                    self._db.execute("DELETE FROM results WHERE run = ?", [header.id])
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

    def put_versions(self, versions: Mapping[str, str]) -> None:
        """From now on, a result of one of these stages counts only if its fingerprint starts with that version."""
        with self.together():
            self._db.executemany("REPLACE INTO versions VALUES (?, ?)", versions.items())

    def versions(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT * FROM versions ORDER BY stage")) if "versions" in self._tables else {}

    def judges(self) -> dict[str, dict[str, Any]]:
        """Each judge's latest settings."""
        return {name: json.loads(text) for name, text in self._db.execute("SELECT name, settings FROM judges")}

    def put_judge(self, name: str, settings: object, *, reads_claims: bool) -> str:
        """Make these the judge's current settings, and return their digest. Scores under others are left out."""
        with self.together():
            if reads_claims:
                self._db.execute("UPDATE judges SET reads_claims = 0")
            self._db.execute(
                "INSERT INTO judges VALUES (?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET digest = excluded.digest,"
                " settings = excluded.settings, reads_claims = max(reads_claims, excluded.reads_claims)",
                [name, digest(settings), encode(settings), reads_claims],
            )
        return digest(settings)

    def put_asked(self, runs: Iterable[str], stages: list[str]) -> None:
        """Record the stages that the latest command asked for on these runs."""
        with self.together():
            self._db.executemany("REPLACE INTO asked VALUES (?, ?)", zip(runs, repeat(json.dumps(stages))))

    def outdated(self, judge: str) -> list[tuple[str, str]]:
        """The id and name of each run that this judge scored under other settings than its latest."""
        query = (
            "SELECT id, runs.name FROM runs JOIN results ON run = id JOIN judges ON stage = 'scores:' || judges.name"
            " WHERE present AND judges.name = ? AND results.settings != digest ORDER BY runs.name"
        )
        return self._db.execute(query, [judge]).fetchall()

    def fingerprints(self, run_id: str, context: str | None = None) -> dict[str, str]:
        """Of each stage that has a result and did not fail: in this context, or else in the run's own."""
        query = (
            "SELECT stage, fingerprint FROM results JOIN runs ON run = id"
            " WHERE run = ? AND results.context IN ('', coalesce(?, runs.context)) AND error IS NULL"
        )
        return dict(self._db.execute(query, [run_id, context]))

    def get(self, run_id: str, stage: str, fingerprint: str, shape: type[T]) -> T | None:
        """The stored result, if it was made from the same inputs and did not fail."""
        query = "SELECT value FROM current WHERE run = ? AND stage = ? AND fingerprint = ? AND error IS NULL"
        row = self._db.execute(query, [run_id, stage, fingerprint]).fetchone()
        return decode(row[0], shape) if row else None

    def put(self, run_id: str, stage: str, fingerprint: str, value: object, *, settings: str | None = None) -> None:
        """Keep a result, or with an exception as the value, why there is none."""
        try:
            outcome = [str(value), None] if isinstance(value, Exception) else [None, encode(value)]
        except ValueError as error:  # such as half a surrogate pair in a script's string
            outcome = [f"the result cannot be stored: {error}", None]
        with self.together():
            self._db.execute(
                "REPLACE INTO results SELECT id, ?, iif(?, '', context), ?, ?, ?, ? FROM runs WHERE id = ?",
                [stage, settings is not None, fingerprint, settings, *outcome, run_id],
            )

    def drop(self, run_id: str, stage: str) -> None:
        with self.together():
            self._db.execute("DELETE FROM results WHERE run = ? AND stage = ?", [run_id, stage])

    def count(self) -> int:
        """How many records there are."""
        return int(self._db.execute("SELECT count(*) FROM runs WHERE present").fetchone()[0])

    def shared_names(self, runs: Container[str]) -> dict[str, int]:
        """For each name that several of these runs have, return how long the start is that their paths share."""
        self._db.create_function("named", 1, runs.__contains__)
        query = "SELECT name, min(path) a, max(path) z FROM runs WHERE named(id) GROUP BY name HAVING a != z"
        return {name: os.path.commonprefix(ends).rfind(os.sep) + 1 for name, *ends in self._db.execute(query)}  # noqa: RUF071

    def records(self, stages: Container[str] | None = None) -> Iterator[Record]:
        """With `stages`, only those results are decoded: none at all, for the headers alone."""
        judges = dict(self._db.execute("SELECT name, digest FROM judges ORDER BY reads_claims DESC, rowid"))
        versions = self.versions()
        query = "SELECT header, stages FROM runs LEFT JOIN asked ON run = id WHERE present ORDER BY name, id"
        for header, asked in self._db.execute(query):
            yield self._record(decode(header, Header), judges, versions, stages, asked and json.loads(asked))

    def _record(
        self,
        header: Header,
        judges: dict[str, str],
        versions: dict[str, str],
        wanted: Container[str] | None,
        asked: list[str] | None,
    ) -> Record:
        if header.error:
            return Record(header=header)
        values, failures, unasked = {}, {}, set()
        query = "SELECT stage, fingerprint, settings, error, value FROM current WHERE run = ?"
        for stage, fingerprint, settings, error, value in self._db.execute(query, [header.id]):
            kind, _, judge = stage.partition(":")
            if wanted is not None and stage not in wanted:
                continue
            if asked and stage not in asked:
                if kind == "claims":  # a judge's reading would replace that of the readers who were asked
                    continue
                unasked.add(stage)
            if settings is not None and settings != judges.get(judge):
                failures[stage] = "scored under other settings than the judge's latest; score this run again"
            elif not all(fingerprint.startswith(versions.get(name, "")) for name in (stage, kind)):
                failures[stage] = "made by another version than the latest results; score this run again" + (
                    " with --replay" if stage == "replay" else ""
                )
            elif error is None:
                values[stage] = value
            else:
                failures[stage] = error

        def first(shape: type[T], *stages: str) -> T | None:
            return next((decode(values[stage], shape) for stage in stages if stage in values), None)

        return Record(
            header=header,
            code=first(CodeFacts, "lint"),
            checks=first(tuple[Finding, ...], "checks") or (),
            claims=first(ClaimFacts, *(f"claims:{name}" for name in judges), "claims"),
            documents=first(Wording, "documents"),
            submission=first(ModelFacts, "submission"),
            replay=first(ReplayFacts, "replay"),
            scores=tuple(facts for name in sorted(judges) if (facts := first(ScoreFacts, f"scores:{name}"))),
            failures=failures,
            unasked=frozenset(unasked),
        )
