"""The files in a run's folder, other than its tools' own. No link is followed out of the folder."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from fairjudge.core.run import Run

MOST_FILES = 20_000
TOO_LARGE = "the run is larger than the limit of"
_TOOLING = {"__pycache__", "__MACOSX", "node_modules", "site-packages", "dist-packages", "wandb"}
_TOOLING |= {".git", ".hg", ".svn", ".dvc", ".ipynb_checkpoints", ".tox", ".mypy_cache", ".ruff_cache", ".pytest_cache"}
_NOT_THE_RUNS = ("pyvenv.cfg", "conda-meta", "fairjudge.sqlite")  # each marks an environment, or our own results
_MARKERS = {".here", ".project-root", ".gitkeep", ".gitignore"}  # hidden files by which code finds its root
_CREDENTIALS = re.compile(
    r"(?:^|/)(?:\.(?:env|netrc|pgpass|npmrc|pypirc|git-credentials)[^/]*|id_(?:rsa|dsa|ecdsa|ed25519)|kaggle\.json"
    r"|[^/]*\.(?:env|pem|key|p12|pfx|jks|keytab|token)|\.?(?:secrets?|credentials?)/.*"
    r"|\.(?:ssh|aws|azure|gnupg|kaggle|kube|docker|config|huggingface|streamlit|claude|codex|gemini)/.*"
    r"|(?:[^/]*[_.-])?(?:secrets?|credentials?|passwords?|service.?account|token|api.?keys?)"
    r"(?:(?:[_-][^/.]*)?\.(?:json|ya?ml|toml|ini|cfg|conf|txt))?)$",
    re.IGNORECASE,
)


@dataclass
class Listing:
    """Both are by the name within the run."""

    files: dict[str, Path] = field(default_factory=dict)
    withheld: dict[str, str] = field(default_factory=dict)  # with the reason, to follow "since"
    unshown: dict[str, Path] = field(default_factory=dict)  # those of the withheld that are files of the run
    links: dict[str, Path] = field(default_factory=dict)  # and those that lead out of it, with their targets
    folders: list[str] = field(default_factory=list)


def may_hold_credentials(name: str) -> bool:
    return bool(_CREDENTIALS.search(name))


def list_folder(run: Run) -> Listing:
    """Return the run's files, the shallowest first. Of a folder that it shares, those that it names are its own."""
    listing = Listing()
    if run.folder is None:
        return listing
    root = Path(os.path.realpath(run.folder.path))
    commands = (" ".join((action.line, *action.args)) for action in run.actions)
    said = "\n".join((*run.files.values(), *commands))
    named = _MARKERS | set(re.findall(r"""(?<=["'/ ])\.[\w.-]+""", said))
    for count, (name, path) in enumerate(
        _walk(root, set(run.folder.others), said if run.folder.is_shared else None, listing)
    ):
        if count == MOST_FILES:
            listing.withheld[name] = f"{TOO_LARGE} {MOST_FILES:,} files"
            break
        within = path.relative_to(root)
        if may_hold_credentials(name) or may_hold_credentials(within.as_posix()):
            listing.withheld[name] = "it may hold credentials"
        elif any(part.startswith(".") and part not in named for part in (*within.parts, *name.split("/"))):
            listing.withheld[name] = "it is a hidden file that the code does not name"
        else:
            listing.files[name] = path
        listing.unshown |= {} if name in listing.files else {name: path}
    return listing


def _walk(root: Path, others: set[str], said: str | None, listing: Listing) -> Iterator[tuple[str, Path]]:
    """Yield each regular file with its real path, and note the folders and the links that are left out."""
    pending = [("", root)]
    for prefix, folder in pending:
        with suppress(OSError):
            for entry in sorted(folder.iterdir()):
                name = prefix + entry.name
                if name in others or entry.name in _TOOLING or (said is not None and entry.name not in said):
                    continue
                real = Path(os.path.realpath(entry)) if entry.is_symlink() else entry
                if not real.is_relative_to(root) or any(real.is_relative_to(root / other) for other in others):
                    listing.withheld[name], listing.links[name] = "it is a link that leads out of the run", real
                elif real.is_file():
                    yield name, real
                elif _is_own_folder(real) and not folder.is_relative_to(real) and len(pending) < MOST_FILES:
                    listing.folders += [] if "/." in f"/{name}" else [name]
                    pending.append((f"{name}/", real))


def _is_own_folder(path: Path) -> bool:
    return os.access(path, os.X_OK) and path.is_dir() and not any((path / mark).exists() for mark in _NOT_THE_RUNS)
