"""What a replay executes: the task's command, or else those of the run's own commands that led to its delivery."""

import posixpath
import re
import shlex
from dataclasses import dataclass, field, replace
from functools import cache

from fairjudge.core.entry_points import Modules, is_chore, is_code
from fairjudge.core.notebooks import is_notebook
from fairjudge.core.run import Action, Invocation, Run
from fairjudge.replay.file_names import FileNames, names_in_text

_NEEDS_SHELL = re.compile(r"[|&;<>$`*?(){}~#\n]")
_COPIES = ("cp", "mv", "ln")
_INPUT_FOLDERS = {"raw", "external", "conf", "config", "configs"}
_UNPACKS = ("unzip", "tar", "gunzip")


@dataclass(frozen=True, kw_only=True)
class ReplayStep:
    """One command in the sandbox: the interpreter with these arguments, or else a line for the shell."""

    folder: str
    python: tuple[str, ...] = ()
    shell: str | None = None
    call: dict[str, object] | None = None  # in place of both: the model or function to call on the test rows
    env: dict[str, str] = field(default_factory=dict)
    stdout: str | None = None  # the file that its output goes to
    may_fail: bool = False  # the later steps run all the same
    delivers: bool = False  # its code writes the submission
    is_ours: bool = False  # we chose to run it, so its failure says nothing of the final script

    @property
    def command(self) -> str:
        if self.call:
            return f"(call {self.call['function'] or self.call['model']})"
        return self.shell or shlex.join(["python", *self.python])

    @property
    def script(self) -> str | None:
        """Return the path of the file that it starts, if it starts one by its path."""
        is_path = self.python and not self.python[0].startswith("-")
        return posixpath.normpath(posixpath.join(self.folder, self.python[0])) if is_path else None

    def started_in(self, folder: str) -> "ReplayStep":
        assert self.script
        return replace(self, folder=folder, python=(posixpath.relpath(self.script, folder), *self.python[1:]))

    def beside_notebook(self) -> "ReplayStep":
        """Return the step in its notebook's folder, where Jupyter runs it. Any other step stays as it is."""
        return self.started_in(posixpath.dirname(self.script)) if self.script and is_notebook(self.script) else self


def given_step(command: str, folder: str) -> ReplayStep:
    """Return the step for a task's command. One that only starts Python needs no shell, and so no new interpreter."""
    try:
        words = [] if _NEEDS_SHELL.search(command) else shlex.split(command)
    except ValueError:
        words = []
    if words[:1] in (["python"], ["python3"]) and (words[1:2] == ["-m"] or is_code("".join(words[1:2]))):
        if "".join(words[2:3]) not in ("pip", "venv", "jupyter", "papermill", "nbconvert"):
            return ReplayStep(folder=folder, python=tuple(words[1:])).beside_notebook()
    elif words and is_code(words[0]):
        return ReplayStep(folder=folder, python=tuple(words)).beside_notebook()
    return ReplayStep(folder=folder, shell=command)


class Delivery:
    """The commands of a run that has a final script, and the files that pass between them.

    `wanted` are the names of its output, and `given` those of the task's data, which no step has to make.
    """

    def __init__(self, run: Run, wanted: tuple[str, ...], given: set[str]) -> None:
        self._run, self._wanted, self._given = run, wanted, given
        self._modules = Modules(run.files)
        self._paths: set[str] = set()  # that the code which was scanned writes
        self._in_file = cache(self._scan_file)
        self._actions, self._at = self._candidates()
        self.final = self._actions[self._at]

    def actions(self, *, everything: bool = False) -> list[Action]:
        """Return the final script, the later commands that deliver, and the earlier ones whose files those use.

        With `everything`, also each command that may have made a file whose name the code does not spell out.
        """
        actions, at = self._actions, self._at
        chosen = {at, *self._finishing()}
        needed = set[str]()
        for place in reversed(range(len(actions))):
            action = actions[place]
            rival = place < at and self.delivers(action)  # an earlier attempt, whose submission must not stand in
            together = place < at and action.call == self.final.call
            makes_files = bool(action.line or self.writes(action))
            feeds = (self.writes(action) - self._given) & needed
            prepares = action.line.startswith("mkdir ") or (place < at and action.line.startswith(_UNPACKS))
            if place in chosen or feeds or prepares or ((everything or together) and makes_files and not rival):
                chosen.add(place)
                # What a script both names and writes is its output, unless it reworks the submission beside it.
                reworks = place > at or (place > 0 and actions[place - 1].call == action.call)
                own = {name for name in self.writes(action) if not (reworks and self._is_wanted(name))}
                needed = (needed - self.writes(action)) | (self.mentions(action) - own)
        return [actions[place] for place in sorted(chosen)]

    def delivers(self, action: Action) -> bool:
        return any(map(self._is_wanted, self.writes(action)))

    def mentions(self, action: Action) -> set[str]:
        return self._scan(action)[0]

    def writes(self, action: Action) -> set[str]:
        return self._scan(action)[1]

    def could_write(self, name: str) -> bool:
        """Return whether a file may be the one that is written under its name, and not an input of the same name."""
        *folders, base = name.split("/")
        paths = [path for path in self._paths if posixpath.basename(path) == base]
        # A path from the root, or from a variable, may lead anywhere.
        is_meant = any(path.startswith("/") or f"/{name}".endswith(re.sub(r"^(\.+/)*", "/", path)) for path in paths)
        return _INPUT_FOLDERS.isdisjoint(folders) and (is_meant or not paths)

    def written_by_any(self) -> set[str]:
        """Return the names of the files that any of the run's code writes, but for its downloads, tests and plots."""
        return {name for file in self._modules.names if not is_chore(file) for name in self._in_file(file)[1]}

    def _is_wanted(self, name: str) -> bool:
        return not {name.lower(), posixpath.splitext(name)[0].lower()}.isdisjoint(self._wanted)

    def _finishing(self) -> list[int]:
        """Return the places of the other commands that write the submission, and are part of the delivery."""
        delivering = [place for place, action in enumerate(self._actions) if self.delivers(action)]
        later = [place for place in delivering if place > self._at]
        if self.final.ran and later:
            return later
        return [] if self._at in delivering else later[:1] or delivering[-1:]

    def _candidates(self) -> tuple[list[Action], int]:
        """Return the commands that could be steps, in order and each once, and the final script's place among them."""
        run, invocation = self._run, self._run.invocation or Invocation()
        last = next((action for action in reversed(run.actions) if action.script == run.script), None)
        if last:
            listed = [action for action in run.actions if action is last or action.script != run.script]
            listed = [action for action in listed if action is last or action.ok is not False]
        else:
            commands = [command for command in run.commands if not command.function]
            own = next((command.args for command in commands if command.script == run.script), ())
            args = own if run.is_project and not run.invocation else invocation.args
            ok = False if invocation.ok is False else None
            last = Action(script=run.script, args=args, env=invocation.env, folder=invocation.folder, ok=ok, ran=False)
            scripts = {command.script: command.args for command in reversed(commands)}
            order = list(dict.fromkeys(command.script for command in commands))
            others = [name for name in self._modules.names if name not in order and self._is_entry(name)]
            order = [*others, *order] if run.script in order else self._in_working_order([*order, *others])
            listed = [
                last if name == run.script else replace(last, script=name, args=scripts.get(name, ()), call=-place)
                for place, name in enumerate(order, start=1)
                if name == run.script or (name in run.files and not is_chore(name))
            ]
        latest = {action.script or (action.line, action.code, action.folder): action for action in listed}
        kept = {id(action) for action in latest.values()}
        listed = [action for action in listed if id(action) in kept and not self._changes_code(action)]
        return listed, next(place for place, action in enumerate(listed) if action is last)

    def _is_entry(self, name: str) -> bool:
        return name == self._run.script or (self._run.is_project and self._modules.is_startable(name))

    def _in_working_order(self, names: list[str]) -> list[str]:
        """Put the scripts that use the final script's files after it, and the others before."""
        final = self._run.script or ""
        made = self.writes(Action(script=final))
        others = {name: Action(script=name) for name in names if name != final}
        after = [name for name, action in others.items() if made & (self.mentions(action) - self.writes(action))]
        return [*(name for name in others if name not in after), final, *after]

    def _changes_code(self, action: Action) -> bool:
        """The run's code is final as it is, so a command that edited or copied it is not repeated."""
        return not action.script and any(map(is_code, self.mentions(action)))

    def _scan(self, action: Action) -> tuple[set[str], set[str]]:
        words = names_in_text(" ".join((action.line, *action.args)))
        written = names_in_text(action.stdout or "")
        option = re.search(r"(?:^| )(?:-o|--(?:out|save|submission)[\w-]*)[ =](\S+)", " ".join(action.args))
        written |= names_in_text(option[1]) if option else set()
        if action.line.startswith(_COPIES):
            sources, _, target = action.line.rpartition(" ")
            written |= names_in_text(target) or names_in_text(sources)
        found = [self._in_file(name) for name in self._modules.reach(action.script)] if action.script else []
        found += [self._scan_source(action.code)] if action.code else []
        return words.union(*(names for names, _ in found)), written.union(*(names for _, names in found))

    def _scan_file(self, name: str) -> tuple[set[str], set[str]]:
        return self._scan_source(self._modules.code(name))

    def _scan_source(self, source: str) -> tuple[set[str], set[str]]:
        names = FileNames(source, self._run.files)
        self._paths |= names.written_paths()
        return names.mentioned(), names.written()
