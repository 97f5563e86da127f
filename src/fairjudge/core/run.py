"""One agent run, in the form that every reader yields and every stage takes."""

import hashlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

Role = Literal["task", "agent", "call", "output"]
Evidence = Literal["code", "output", "words"]  # what a log tells: the edits, what programs printed, what the agent said


@dataclass(frozen=True, kw_only=True, slots=True)
class Step:
    """One piece of a log.

    `kind` refines the role. An agent's words are a `thought` (as it works), its closing `answer`, or a
    `report` written afterwards over all branches of a search. Output is an `execution` of a program,
    another `tool`'s reply (a file shown, an edit confirmed), or a `review` written by a model.
    """

    role: Role
    text: str
    kind: Literal["thought", "answer", "report", "execution", "tool", "review"] | None = None
    ok: bool | None = None  # for output: whether the call succeeded, where the log tells
    aside: bool = False  # output of a search branch that did not lead to the final script


@dataclass(frozen=True, kw_only=True)
class SideWork:
    """What the agent wrote and ran that is no step, such as the plan and script of another branch of a search."""

    step: int  # the index in `Run.steps` of its output
    text: str


@dataclass(frozen=True, kw_only=True)
class Invocation:
    """How the agent last ran the final script."""

    args: tuple[str, ...] = ()  # what follows the script's name
    env: dict[str, str] = field(default_factory=dict)
    folder: str | None = None  # the working folder, as the log spells it
    ok: bool | None = None  # whether it ran to its end for the agent
    edited_after: bool = False  # the script changed after this, so the final text never ran


@dataclass(frozen=True, kw_only=True)
class Command:
    """A way to start one of a run's files: the log ran it, or a Makefile, a shell script or the README gives it."""

    script: str  # a key of `Run.files`
    args: tuple[str, ...] = ()
    function: str | None = None  # what a console script calls, as `main` in `train = "package.train:main"`
    ran: bool = False  # the log shows it run; otherwise the project only declares it


@dataclass(frozen=True, kw_only=True)
class Action:
    """A command of the log that a replay can repeat: a script, Python given in the call, or a line for the shell."""

    script: str | None = None  # a key of `Run.files`
    module: str | None = None  # the script's name, where `python -m` started it
    code: str = ""
    line: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict)
    folder: str | None = None  # the working folder, as the log spells it
    stdout: str | None = None  # the file that its output went to
    call: int = 0  # the same for commands that were given together
    ok: bool | None = None
    ran: bool = True  # False for one that a project only declares


@dataclass(frozen=True, kw_only=True)
class RunFolder:
    """Where a run's files lie on disk."""

    path: str
    is_shared: bool = False  # it holds other runs too, so only the files that this one names are its own
    others: tuple[str, ...] = ()  # what lies in it and is no file of the run: its log, other runs, an environment


@dataclass(frozen=True, kw_only=True)
class Run:
    id: str
    name: str
    path: str
    format: str
    agent: str | None = None
    task: str | None = None  # the task's name
    steps: tuple[Step, ...] = ()
    files: dict[str, str] = field(default_factory=dict)  # relative POSIX path to final text: code and configuration
    script: str | None = None  # the final script's key in `files`
    exact: bool = True  # False where a change to the code could not be replayed, so that `files` may be out of date
    unseen: dict[Evidence, str] = field(default_factory=dict)  # what the log may hold more of than was read, and why
    invocation: Invocation | None = None
    is_project: bool = False  # nothing singles out a solution, so every entry point counts and `script` is a guess
    commands: tuple[Command, ...] = ()  # in the order in which they ran, or are declared
    actions: tuple[Action, ...] = ()
    folder: RunFolder | None = None
    side_files: dict[str, str] = field(default_factory=dict)  # other files that the log writes, such as a Makefile
    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the header of each data table, by its path
    unread: dict[str, str] = field(default_factory=dict)  # code that is not in `files`, by its path, and why
    starter: dict[str, str] = field(default_factory=dict)  # files as the agent was given them, where known
    documents: dict[str, str] = field(default_factory=dict)  # the agent's own specification files, less given lines
    output_missing: bool = False  # programs ran, but the log leaves out what they printed
    side_work: tuple[SideWork, ...] = ()
    steps_missing: str | None = None  # why `steps` may lack some of what the agent did, as when the log is cut off
    finished: bool | None = None  # the agent gave a final answer; None where there is no log to tell
    stop_reason: str | None = None
    submission: str | None = None  # path on disk of predictions that the run left behind
    groups: dict[str, str] = field(default_factory=dict)  # the user's own columns to group by
    notes: tuple[str, ...] = ()  # what could not be read or rebuilt exactly

    @property
    def whole_steps(self) -> list[Step]:
        """Return the steps, each output with the side work that gave it put before it, as one call."""
        steps = list(self.steps)
        for work in self.side_work:
            output = steps[work.step]
            steps[work.step] = replace(output, role="call", text=f"{work.text}\n\nIts output:\n{output.text}")
        return steps

    @property
    def words(self) -> list[tuple[int, Step]]:
        """Return the agent's own steps, each with its index."""
        return [(index, step) for index, step in enumerate(self.steps) if step.role == "agent" and step.text.strip()]

    @property
    def starter_unchanged(self) -> bool | None:
        """Return whether the code is still as the agent was given it, blank lines aside.

        None where no starter is known.
        """
        if self.script is None or self.script not in self.starter:
            return None
        known = [name for name in self.starter if name in self.files]
        return all(_lines(self.starter[name]) == _lines(self.files[name]) for name in known)


@dataclass(frozen=True, kw_only=True)
class Unreadable:
    """Something that looked like a run, or was named as one, and could not be read."""

    id: str
    name: str
    path: str
    error: str


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def run_id(name: str, path: Path, key: str = "") -> str:
    """Return an id from where a run is, so that adding other runs never changes it.

    `key` tells apart runs of one file.
    """
    place = f"{path.resolve()}\0{key}".encode(errors="surrogateescape")
    return f"{name}-{hashlib.sha256(place).hexdigest()[:10]}"
