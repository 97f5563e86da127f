"""The reply cache: every prompt and reply, keyed by content, model and settings."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

from fairjudge.core.cache_folder import cache_folder
from fairjudge.core.cost import Cost
from fairjudge.core.credentials import Masker
from fairjudge.core.errors import JudgeError
from fairjudge.core.text import encodable
from fairjudge.judge.replies import Reply

_TABLES = """
CREATE TABLE IF NOT EXISTS texts (digest TEXT PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS counts (key TEXT PRIMARY KEY, tokens INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS versions (
    name TEXT NOT NULL, version TEXT NOT NULL, signs TEXT NOT NULL, PRIMARY KEY (name, version)
);
CREATE TABLE IF NOT EXISTS replies (
    key TEXT PRIMARY KEY, model TEXT NOT NULL, prompt TEXT NOT NULL, reply TEXT NOT NULL
);
"""
_CANONICAL = json.JSONEncoder(sort_keys=True)
_TEXTS_REMEMBERED = 10_000
_KEYS_A_QUERY = 500  # SQLite limits a statement's parameters


def digest(*values: object) -> str:
    return hashlib.sha256(_CANONICAL.encode(values).encode()).hexdigest()


@lru_cache(maxsize=256)  # every question on an artifact stores it again
def _text_row(text: str) -> tuple[str, str]:
    return digest(text), encodable(text)


def _reply(fields: dict[str, Any]) -> Reply:
    cost = fields.pop("cost", None)
    return Reply(**fields, cost=Cost(*cost) if cost else None)


class ReplyCache:
    """Safe for several threads and processes."""

    def __init__(self) -> None:
        self.path = cache_folder() / "replies-1.sqlite"
        self._lock = threading.Lock()
        self._stored: set[str] = set()  # recent texts; each statement spared is also a wait for the interpreter's lock
        with self._guarded():
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # prompts hold users' code and logs
            self._db = sqlite3.connect(self.path, timeout=60, check_same_thread=False, isolation_level=None)
            with suppress(sqlite3.OperationalError):  # another process is making the same switch
                self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = NORMAL")
            self._db.execute("PRAGMA wal_autocheckpoint = 10000")  # pages; every thread waits while one is synced
            self._db.executescript(_TABLES)
            if not self._db.execute("PRAGMA user_version").fetchone()[0]:
                self._mask_earlier_rows()

    def _mask_earlier_rows(self) -> None:
        """Mask, once, the credentials in a cache from before runs were masked.

        Keys stay, so every reply is still found.
        """
        db, masker = self._db, Masker()
        db.execute("PRAGMA secure_delete = ON")
        for (row,) in db.execute("SELECT rowid FROM texts").fetchall():
            (text,) = db.execute("SELECT text FROM texts WHERE rowid = ?", [row]).fetchone()
            if (new := masker.text(text)) != text:
                db.execute("UPDATE texts SET text = ? WHERE rowid = ?", [new, row])
        if db.total_changes:  # a reply may repeat what its prompt held
            for (row,) in db.execute("SELECT rowid FROM replies").fetchall():
                reply = json.loads(db.execute("SELECT reply FROM replies WHERE rowid = ?", [row]).fetchone()[0])
                if (changed := masker.value(reply)) != reply:
                    db.execute("UPDATE replies SET reply = ? WHERE rowid = ?", [json.dumps(changed), row])
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        db.execute("PRAGMA user_version = 1")

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (OSError, sqlite3.Error) as error:
            damaged = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
            advice = "Delete it" if damaged else "Check that its disk has room and can be written"
            raise JudgeError(
                f"cannot use the reply cache {self.path}: {error}. {advice}, or set FAIRJUDGE_CACHE to another folder."
            ) from error

    def get(self, keys: Sequence[str]) -> dict[str, Reply]:
        """Return the cached replies for those keys that have one."""
        rows = []
        with self._guarded():
            for start in range(0, len(keys), _KEYS_A_QUERY):
                some = keys[start : start + _KEYS_A_QUERY]
                query = f"SELECT key, reply FROM replies WHERE key IN ({','.join('?' * len(some))})"
                rows += self._db.execute(query, some).fetchall()
        return {key: _reply(json.loads(reply)) for key, reply in rows}

    def put(self, model: str, prompt: Sequence[str], replies: Mapping[str, Reply]) -> Mapping[str, Reply]:
        """Keep replies to one prompt, given in parts, so that an artifact is stored once.

        The first reply to a key stays, and is the one returned: if another thread or process answered first, this
        run must show what the next one will.
        """
        texts = [_text_row(part) for part in prompt]
        parts = json.dumps([name for name, _ in texts])
        rows = [(key, model, parts, json.dumps(vars(reply))) for key, reply in replies.items()]
        with self._guarded():
            new = {name: text for name, text in texts if name not in self._stored}
            if new:  # first, since each row commits alone: no reply is ever without its prompt
                self._db.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", new.items())
            added = self._db.executemany("INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?)", rows).rowcount
            if len(self._stored) > _TEXTS_REMEMBERED:
                self._stored.clear()
            self._stored.update(new)
        return replies if added == len(rows) else self.get(list(replies))

    def version(self, name: str, signs: Mapping[str, str]) -> tuple[str, bool]:
        """Return which of the models that were served under a name shows these signs, and whether it replaces another.

        A sign that either side lacks decides nothing. The first model's version is "", as are all replies from before
        versions were kept.
        """
        with self._guarded():
            self._db.execute("INSERT OR IGNORE INTO versions VALUES (?, '', ?)", [name, json.dumps(signs)])
            rows = self._db.execute("SELECT version, signs FROM versions WHERE name = ? ORDER BY rowid DESC", [name])
            known = {version: json.loads(text) for version, text in rows}
            alike = [each for each, seen in known.items() if all(seen.get(k, v) == v for k, v in signs.items())]
            version = max(alike, key=lambda each: len(known[each].keys() & signs.keys()), default=digest(signs)[:16])
            merged = json.dumps({**known.get(version, {}), **signs})
            self._db.execute("REPLACE INTO versions VALUES (?, ?, ?)", [name, version, merged])  # now the latest
        return version, not alike

    def get_count(self, key: str) -> int | None:
        with self._guarded():
            row = self._db.execute("SELECT tokens FROM counts WHERE key = ?", (key,)).fetchone()
        return int(row[0]) if row else None

    def put_count(self, key: str, tokens: int) -> None:
        with self._guarded():
            self._db.execute("INSERT OR IGNORE INTO counts VALUES (?, ?)", (key, tokens))

    def close(self) -> None:
        with self._lock:
            self._db.close()
