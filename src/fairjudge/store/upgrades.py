"""Keep results in sight when a new fairjudge reads the same run or task in a new way.

The store cannot tell such a change from an edit that was made along with the upgrade. So what it keeps loses its
fingerprint: it is shown as outdated, and the next command that asks for the stage makes it again.
"""

import sqlite3

from fairjudge.core.record import Header
from fairjudge.core.run import Run
from fairjudge.store.codec import digest


def drop_or_outdate(db: sqlite3.Connection, before: Header, old: Run, header: Header, new: Run) -> None:
    """Drop a changed run's results, unless another fairjudge read it last and its script is as it was.

    Imported outcomes are never dropped. They lapse when the script changes.
    """
    same_script = old.files.get(old.script or "") == new.files.get(old.script or "")
    kept = before.read_by != header.read_by and same_script
    if not same_script:
        db.execute("UPDATE imported SET value = json_set(value, '$.lapsed', json('true')) WHERE run = ?", [new.id])
    db.execute(("UPDATE results SET fingerprint = ''" if kept else "DELETE FROM results") + " WHERE run = ?", [new.id])


def carry_to_new_context(db: sqlite3.Connection, before: Header, old: str, header: Header, new: str) -> None:
    """File another fairjudge's results under their task's name, and take up those that wait for this run's task."""
    copy = (
        "INSERT OR IGNORE INTO results SELECT run, stage, ?3, '', settings, error, value FROM results"
        " WHERE run = ?1 AND context = ?2 AND settings IS NULL"
    )
    if before.read_by != header.read_by:
        db.execute(copy, [header.id, old, _task_name(before)])
    if not header.error:
        db.execute(copy, [header.id, _task_name(header), new])
        db.execute("DELETE FROM results WHERE run = ? AND context = ?", [header.id, _task_name(header)])


def _task_name(header: Header) -> str:
    """Return a key for a run's task that does not depend on how fairjudge reads the task's files."""
    return digest(header.task, header.goal and header.goal.metric, header.specification.protected)
