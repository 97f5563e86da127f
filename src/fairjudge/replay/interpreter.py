"""The Python that runs the scripts, and the folders that it needs."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fairjudge.core.errors import InputError

_OLDEST = [3, 8]
_QUESTION = """
import json, site, sys
print(json.dumps({
    "version": sys.version_info[:2], "executable": sys.executable, "path": sys.path,
    "prefixes": [sys.prefix, getattr(sys, "base_prefix", sys.prefix)],
    "user_base": site.getuserbase() if site.ENABLE_USER_SITE else None,
}))
"""
# Never a whole prefix: it may be a project's folder, or ~/.local.
_PREFIX_PARTS = ("bin", "lib", "lib64", "include", "pyvenv.cfg")


@dataclass(frozen=True, kw_only=True)
class PythonInstallation:
    executable: Path
    installation: tuple[Path, ...]
    linked: tuple[Path, ...]  # other folders on its path, such as a project installed in editable mode
    user_base: str | None


@cache
def find_interpreter(python: str | None) -> PythonInstallation:
    name = python or sys.executable
    command = shutil.which(Path(name).expanduser() if name.startswith("~") else name)
    if command is None:
        raise InputError(f"--python {name}: not an executable file; name the interpreter, such as .venv/bin/python")
    try:
        environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
        asked = [str(Path(command).absolute()), "-c", _QUESTION]
        done = subprocess.run(
            asked, stdin=subprocess.DEVNULL, capture_output=True, env=environment, cwd="/", timeout=60, check=True
        )
        answer = json.loads(done.stdout.splitlines()[-1])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError) as error:
        raise InputError(f"--python {name}: it does not answer as a Python interpreter") from error
    if answer["version"] < _OLDEST:
        raise InputError(f"--python {name}: Python {'.'.join(map(str, _OLDEST))} or later is needed")
    parts = [
        Path(prefix, part)
        for prefix in dict.fromkeys(answer["prefixes"])
        for part in (*_PREFIX_PARTS, *(("share", "etc") if Path(prefix, "conda-meta").exists() else ()))
    ]
    entries = [Path(entry) for entry in answer["path"] if entry and Path(entry).exists()]
    return PythonInstallation(
        executable=Path(answer["executable"]),
        installation=tuple(part for part in parts if part.exists()),
        linked=tuple(entry for entry in entries if not any(entry.is_relative_to(part) for part in parts)),
        user_base=answer["user_base"],
    )
