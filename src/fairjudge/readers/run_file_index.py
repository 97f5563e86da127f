"""Index the files that belong to the runs found so far, and describe the folder that the sweep is in."""

from dataclasses import dataclass, replace
from pathlib import Path

from fairjudge.readers import names
from fairjudge.readers.source import Source

WHOLE, PLAIN = "", "/"  # in place of a log's path: a harness's folder, and a run with no structured log


class RunFileIndex:
    """What the sources found so far consist of. It keeps hashes of paths, which take a fraction of their memory."""

    def __init__(self) -> None:
        self._files: set[int] = set()
        self._folders: dict[int, str] = {}
        self._shared: set[int] = set()
        self._above: set[int] = set()

    def add(self, source: Source) -> None:
        files = [*filter(None, [source.log]), *(source.members or ())]
        self._files.update(map(hash, files))
        if hash(source.path.parent) not in self._above:
            self._above.update(map(hash, source.path.parents))
        if source.path != source.folder:
            self._files.add(hash(source.path))
            self._shared.add(hash(source.folder))
        elif source.log:
            self._folders[hash(source.path)] = str(source.log.relative_to(source.path))
        else:
            self._folders[hash(source.path)] = PLAIN if source.reader == "plain" else WHOLE

    def has_file(self, path: Path) -> bool:
        return hash(path) in self._files

    def log_of(self, folder: Path) -> str | None:
        """Return the log of the run that a folder is, relative to it. None if it is no run."""
        return self._folders.get(hash(folder))

    def holds_runs(self, folder: Path) -> bool:
        return hash(folder) in self._above

    def is_shared(self, folder: Path) -> bool:
        """Return whether some files in a folder are runs of their own."""
        return hash(folder) in self._shared


@dataclass(frozen=True)
class FolderContext:
    """What is known of a folder from those above it."""

    run: Path | None = None
    log: Path | None = None  # the run's structured log
    in_data: bool = False
    aside: str = ""  # why runs were not looked for here, or its files are no part of the run around it

    @property
    def is_kept_for_runs(self) -> bool:
        """Return whether nothing but a run would explain a log-like file here."""
        return not (self.run or self.in_data or self.aside)

    def entering(self, folder: Path) -> "FolderContext":
        aside = self.aside or ("in a hidden folder" if folder.name.startswith(".") else "")
        return replace(self, in_data=self.in_data or names.is_material(folder), aside=aside)


def refused(path: Path, why: str, remedy: str = "mend it") -> Source:
    """Return the source of a run that cannot be read."""
    return Source(path=path, name=path.name, reader="refused", refusal=f"{why}; {remedy}, or pass it to --exclude")
