"""Results that were stored before runs were masked as they are read."""

import json
import sqlite3

from fairjudge.core.configuration_files import without_unused_configuration
from fairjudge.core.credentials import Masker
from fairjudge.core.record import Header
from fairjudge.store.codec import decode, encode, pack, unpack

# SQLite keeps this number in the file's header for the program's own use. A store without it holds runs as they were.
_MASKED = 0x464A0001


def is_masked(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA application_id").fetchone()[0] == _MASKED)


def mask_in_place(db: sqlite3.Connection) -> None:
    """Mask every run and result, hidden ones too, and leave nothing of the old text in the file or its journal."""
    if is_masked(db):
        return
    if db.execute("SELECT count(*) FROM runs").fetchone()[0]:
        _mask_rows(db)
        db.execute("VACUUM")
    db.execute(f"PRAGMA application_id = {_MASKED}")
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def masked_copy(db: sqlite3.Connection) -> sqlite3.Connection:
    """Return a temporary copy for a reader, who must not change the store. It goes when it is closed."""
    copy = sqlite3.connect("")
    try:
        db.backup(copy)
        _mask_rows(copy)
    except BaseException:
        copy.close()
        raise
    return copy


def _mask_rows(db: sqlite3.Connection) -> None:
    with db:
        for run_id, header in db.execute("SELECT id, header FROM runs").fetchall():
            masker = Masker()
            for (data,) in db.execute("SELECT zipped FROM texts WHERE run = ?", [run_id]).fetchall():
                if (run := masker.run(without_unused_configuration(old := unpack(data)))) != old:
                    content, data = pack(run)
                    db.execute("UPDATE texts SET zipped = ? WHERE run = ?", [data, run_id])
                    db.execute("UPDATE runs SET content = ? WHERE id = ?", [content, run_id])
            masker.expect_cut_ends()
            if (masked := masker.record(read := decode(header, Header))) != read:
                db.execute("UPDATE runs SET header = ? WHERE id = ?", [encode(masked), run_id])
            for row, error, value in db.execute(
                "SELECT rowid, error, value FROM results WHERE run = ?", [run_id]
            ).fetchall():
                if (new := masker.value(stored := [error, value and json.loads(value)])) != stored:
                    db.execute(
                        "UPDATE results SET error = ?, value = ? WHERE rowid = ?",
                        [new[0], value and encode(new[1]), row],
                    )
