"""The revision of a model that lies in a local folder, under which its replies are cached."""

import hashlib
from pathlib import Path

from fairjudge.core.cache_folder import cache_folder
from fairjudge.judge.cache import digest


def local_revision(folder: Path) -> str:
    """Return a name that differs whenever the content of the folder's files does.

    It is a digest of their names, sizes and times for the first content seen with those, else of the content.
    """
    files = {path: path.stat() for path in sorted(folder.iterdir()) if path.is_file()}
    outline = digest([(path.name, status.st_size, status.st_mtime_ns) for path, status in files.items()])[:16]
    content = digest([_content(path) for path in files])[:16]
    first = _note(digest(str(folder.resolve()), outline))
    if not first.exists():
        first.write_text(content)
    return outline if first.read_text() == content else content


def _content(path: Path) -> str:
    """Return a file's hash.

    Weights take gigabytes, so it is kept while the file's ctime, which cannot be set, stays.
    """
    status = path.stat()
    kept = _note(digest(str(path.resolve()), status.st_ino, status.st_size, status.st_ctime_ns))
    if not (kept.exists() and kept.stat().st_size):
        with path.open("rb") as file:
            kept.write_text(hashlib.file_digest(file, "sha256").hexdigest())
    return kept.read_text()


def _note(name: str) -> Path:
    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder := cache_folder() / "model-digests").mkdir(exist_ok=True)
    return folder / name
