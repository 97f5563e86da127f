"""Watch what reaches each `fit`, loss and `predict` while a probe runs.

A probe's files import this package as `fairjudge_probe`, so it starts in each process that runs one of them.
It wraps methods of the libraries' classes: those that exist already, and those that are defined later.
"""

from __future__ import annotations

import builtins
import contextlib
import os
from typing import Any

from . import boosters, draws, estimators, networks
from .products import operand

__all__ = ["operand"]

_WATCHERS = (estimators, boosters, networks, draws)
_PACKAGES = {package for watcher in _WATCHERS for package in watcher.PACKAGES}


def _watch(cls: Any) -> None:
    with contextlib.suppress(Exception):  # a class that cannot be wrapped stays unwatched, and so proves nothing
        package = cls.__module__.partition(".")[0]
        for watcher in _WATCHERS if package in _PACKAGES else ():
            if package in watcher.PACKAGES:
                watcher.watch(cls)


def _start() -> None:
    pending, seen = [object], set()
    while pending:
        for cls in type.__subclasses__(pending.pop()):
            if id(cls) not in seen:
                seen.add(id(cls))
                pending.append(cls)
                _watch(cls)
    build_class = builtins.__build_class__

    def build_and_watch(*args: Any, **kwargs: Any) -> Any:
        cls = build_class(*args, **kwargs)
        _watch(cls)
        return cls

    builtins.__build_class__ = build_and_watch


if "FAIRJUDGE_PROBE" in os.environ:
    _start()
