"""Keep a command from overwriting what is not its own, and from leaving an earlier verdict behind."""

import json
import mmap
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from fairjudge.core.errors import InputError
from fairjudge.report.exports import COMPARISON, EXPORTS, JUNIT, MANIFEST, REPORT_NAME, SUMMARY, replacing
from fairjudge.store import STORE_NAME, cannot_write, write_lock

# Other tools write files of these names too. Ours have these words near their start.
_SIGNATURES = {
    JUNIT: b'<testsuites name="fairjudge"',
    SUMMARY: b"## fairjudge: ",
    REPORT_NAME: b'<meta name="generator" content="fairjudge">',
    COMPARISON: b'{"fairjudge_comparison":',
}
_OWN_COLUMN = b"undetermined_flags"


def check_folder(folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Raise InputError if scoring into this folder would overwrite an input, or a file that is not ours."""
    check_inputs([folder, *(folder / name for name in (*EXPORTS, REPORT_NAME))], inputs)
    if not (folder / STORE_NAME).exists() and (taken := [name for name in EXPORTS if (folder / name).exists()]):
        raise InputError(f"{folder / taken[0]} exists, and {folder} is not a results folder; choose another --out")
    for name in (JUNIT, SUMMARY, REPORT_NAME):
        check_ours(folder / name)


def check_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Raise InputError if one of the outputs is one of the inputs, by whatever path."""
    if both := {path.resolve() for path in outputs} & {path.resolve() for path in inputs}:
        raise InputError(f"{min(both)} is an input of this command, and would be written to; choose another place")


def check_ours(path: Path) -> None:
    """Raise InputError if a report, summary or JUnit file exists here that fairjudge did not write."""
    if path.exists() and not is_ours(path):
        raise InputError(f"{path} exists, and fairjudge did not write it; move it, or choose another folder")


def check_export(target: Path, folder: Path) -> None:
    """Raise InputError unless `target` is free, an empty folder, or an earlier export of a results folder."""
    beside_results = target.parent.resolve() == folder.resolve() or (target.parent / STORE_NAME).exists()
    if target.resolve() == folder.resolve() or (beside_results and target.name in (*EXPORTS, REPORT_NAME, STORE_NAME)):
        raise InputError(f"{target} belongs to a results folder; export under another name")
    if not target.exists() or (target.is_dir() and not any(target.iterdir())):
        return
    if not _holds(target / "dataset_info.json" if target.is_dir() else target, _OWN_COLUMN, within=sys.maxsize):
        raise InputError(f"{target} exists, and is not an earlier export; export under another name")


def withdraw_verdicts(folder: Path) -> None:
    """Remove the last job's verdicts from a results folder. Raises InputError, untouched, if another job holds it."""
    if (folder / STORE_NAME).exists() or is_ours(folder / SUMMARY) or is_ours(folder / JUNIT):
        with write_lock(folder):  # the store is not opened: a damaged one is also a reason for refusal
            remove_verdicts(folder)


def remove_verdicts(folder: Path) -> None:
    """Do the same for a caller that holds the folder. Drafts that a kill left go too."""
    drafts = [path for name in (*EXPORTS, REPORT_NAME) for path in folder.glob(f".{name}.[0-9]*")]
    for path in (*filter(is_ours, map(folder.joinpath, _SIGNATURES)), *drafts):
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise cannot_write(path, error) from error
    with suppress(OSError, ValueError, TypeError):  # there is none yet, or it is damaged and claims nothing
        manifest = json.loads((folder / MANIFEST).read_bytes()) | {"complete": False}
        with replacing(folder / MANIFEST) as file:
            file.write(json.dumps(manifest, indent=2) + "\n")


def is_ours(path: Path) -> bool:
    """Return whether this report, summary or JUnit file exists, and fairjudge wrote it."""
    return _holds(path, _SIGNATURES[path.name], within=2**16)


def _holds(path: Path, words: bytes, *, within: int) -> bool:
    with (
        suppress(OSError, ValueError),
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text,
    ):
        return text.find(words, 0, within) >= 0
    return False
