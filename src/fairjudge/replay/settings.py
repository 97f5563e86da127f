"""The user's choices for a replay, and whether this machine can honour them."""

import os
from dataclasses import dataclass
from enum import StrEnum

from fairjudge.core.errors import InputError
from fairjudge.replay.interpreter import find_interpreter
from fairjudge.replay.sandbox import why_no_sandbox


class Probing(StrEnum):
    """Which runs are probed."""

    NEEDED = "needed"  # those where it can change a verdict; none where twins are off
    ALWAYS = "always"
    NEVER = "never"


@dataclass(frozen=True)
class ReplaySettings:
    python: str | None = None  # the interpreter that has the scripts' libraries; by default this one
    twins: bool = True
    probes: Probing = Probing.NEEDED
    unsafe: bool = False  # run without a sandbox, but only where there is none


def check_replay(settings: ReplaySettings) -> None:
    """Raise InputError, saying what to do, unless scripts can be replayed with these settings."""
    if not hasattr(os, "fork"):
        raise InputError("--replay needs Linux; on Windows, run fairjudge in WSL 2 with bubblewrap installed")
    if (fault := why_no_sandbox()) and not settings.unsafe:
        raise InputError(
            f"--replay runs untrusted scripts and needs a sandbox, but {fault}. "
            "If this machine is disposable, or you trust the scripts, pass --unsafe-no-sandbox."
        )
    find_interpreter(settings.python)
