"""What a script can see: the bubblewrap command line. It starts from an empty root and adds only what is needed."""

import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fairjudge.core.task import Task
from fairjudge.replay.interpreter import PythonInstallation
from fairjudge.tasks.suite.catalogue import DATA

OWN = Path("/.fairjudge")
WORKER = Path(__file__).resolve().parent / "worker"

_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--as-pid-1", "--cap-drop", "ALL")
_PROGRAM_FOLDERS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share")
_SYSTEM = (
    *(f"{prefix}/{name}" for prefix in ("/usr", "/usr/local", "") for name in _PROGRAM_FOLDERS),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime", "/etc/fonts", "/etc/matplotlibrc"),
    *("/sys/devices/system/cpu", "/nix/store"),
)
_GPU_DEVICES = ("nvidia*", "dri", "kfd", "dxg")
_GPU_SUPPORT = ("/sys/bus", "/sys/class", "/sys/devices", "/sys/module", "/usr/local/cuda", "/opt/rocm")
_ROOM_FOR_INPUT_MB = 128


@dataclass(frozen=True)
class Mounts:
    """Read-only mounts: from the place in the sandbox to the source on this machine."""

    mounts: dict[Path, Path]
    links: dict[Path, Path]

    def covers(self, path: Path) -> bool:
        """Return whether a place is taken, so that a script's files cannot go there."""
        taken = (*self.mounts, *self.links, OWN, Path("/proc"), Path("/dev"))
        return any(path.is_relative_to(place) for place in taken)


def why_no_sandbox() -> str | None:
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        return "bubblewrap is not installed (on Linux: `apt install bubblewrap` or `dnf install bubblewrap`)"
    return _why_it_fails(bwrap)


@cache
def _why_it_fails(bwrap: str) -> str | None:
    trial = [bwrap, *_ISOLATION, *_mounted(_view(map(Path, _SYSTEM))), "--proc", "/proc", "--dev", "/dev", "true"]
    try:
        done = subprocess.run(trial, capture_output=True, text=True, timeout=60, env={"PATH": "/usr/bin:/bin"})
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap does not start ({error})"
    if done.returncode == 0:
        return None
    return (
        f"bubblewrap cannot make one here ({done.stderr.strip()}). It needs unprivileged user namespaces, "
        "which containers and AppArmor often forbid; docs/replay.md says how to allow them"
    )


def visible_data(task: Task) -> dict[Path, Path]:
    """Return the task's files that a script may read: from their place in the sandbox to their source."""
    exposed = task.answers if task.labels_exposed else None
    sources = dict.fromkeys(path for path in (task.train, task.train_labels, task.test, exposed, *task.files) if path)
    return {OWN / "data" / str(number) / source.name: source for number, source in enumerate(sources)}


def view_for(interpreter: PythonInstallation, task: Task) -> Mounts:
    private = [Path.home().resolve(), *([task.answers.resolve()] if task.answers else [])]
    linked = [path for path in interpreter.linked if not any(one.is_relative_to(path.resolve()) for one in private)]
    gpu = _GPU_SUPPORT if task.limits.gpu else ()
    view = _view([*map(Path, (*_SYSTEM, *gpu)), *interpreter.installation, *linked])
    hop = interpreter.executable
    while hop.is_symlink():  # an environment's python may lead to the real one by way of any folder
        hop = hop.parent.resolve() / hop.readlink()
        if not view.covers(hop):
            view.links[hop] = hop.resolve()
    view.mounts.update({OWN / "worker": WORKER} | {place: path.resolve() for place, path in visible_data(task).items()})
    for secret in _secrets(task, interpreter):
        for place, source in list(view.mounts.items()):
            if secret.is_relative_to(source):
                view.mounts[place / secret.relative_to(source)] = Path("/dev/null")
    return view


def _secrets(task: Task, interpreter: PythonInstallation) -> list[Path]:
    """Return the files that hold the answers. The suite's data does, and is installed among the libraries."""
    from fairjudge.tasks.answer_copies import copies_in_folders  # it loads pandas

    hidden = [task.answers] if task.answers and not task.labels_exposed and task.answers != task.test else []
    hidden += copies_in_folders(task)
    for folder in (*interpreter.installation, *interpreter.linked):
        for below in ("", "site-packages/", "python*/site-packages/"):
            hidden += folder.glob(f"{below}fairjudge/tasks/suite/data/*.parquet")
    given = {path.resolve() for path in (task.train, task.test) if path}
    return sorted({path.resolve() for path in (*hidden, *DATA.glob("*.parquet")) if path.exists()} - given)


def _view(paths: Iterable[Path]) -> Mounts:
    """Return the mounts for some paths.

    Each path is mounted where it really lies, and linked to from where it is spelled, if that differs.
    """
    present = [path for path in paths if path.exists()]
    view = Mounts({}, {})
    for path in sorted({path.resolve() for path in present}):
        if not view.covers(path):
            view.mounts[path] = path
    for path in sorted(present):
        if not view.covers(path):
            view.links[path] = path.resolve()
    return view


def _mounted(view: Mounts) -> list[str]:
    binds = [word for place, source in view.mounts.items() for word in ("--ro-bind", str(source), str(place))]
    return binds + [word for place, target in view.links.items() for word in ("--symlink", str(target), str(place))]


def command(view: Mounts, task: Task, seccomp_descriptor: int | None) -> list[str]:
    """Return the words to put before a program. Its root and /dev/shm are writable, but only in memory."""
    bwrap = shutil.which("bwrap") or "bwrap"
    size = ["--size", str((task.limits.disk_mb + _ROOM_FOR_INPUT_MB) * 2**20)] if _has_size(bwrap) else []
    words = [bwrap, *_ISOLATION, "--hostname", "sandbox", *size, "--tmpfs", "/", *_mounted(view)]
    words += ["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev", *size, "--tmpfs", "/dev/shm"]
    for pattern in _GPU_DEVICES if task.limits.gpu else ():
        words += [word for device in Path("/dev").glob(pattern) for word in ("--dev-bind", str(device), str(device))]
    words += ["--remount-ro", "/dev", "--dir", "/tmp", "--chdir", "/"]
    return words + ([] if seccomp_descriptor is None else ["--seccomp", str(seccomp_descriptor)])


@cache
def _has_size(bwrap: str) -> bool:
    """Return whether bubblewrap has `--size`. Before version 0.7 the supervisor alone holds the limit on disk."""
    return "--size" in subprocess.run([bwrap, "--help"], capture_output=True, text=True).stdout
