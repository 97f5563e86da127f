"""Where a run's files and the task's data go, and how each step is started: as its harness had it."""

import ast
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from fairjudge.core.credentials import Masker
from fairjudge.core.entry_points import Modules, is_code
from fairjudge.core.errors import InputError
from fairjudge.core.notebooks import as_python
from fairjudge.core.run import Action, Invocation, Run
from fairjudge.core.task import Task
from fairjudge.replay.data_places import guess_places, spelled_paths
from fairjudge.replay.file_names import names_in_text
from fairjudge.replay.imports import ImportedNames, leading_imports, parse
from fairjudge.replay.run_copy import RunCopy, copy_of
from fairjudge.replay.run_folder import may_hold_credentials
from fairjudge.replay.sandbox import Mounts
from fairjudge.replay.steps import Delivery, ReplayStep, given_step
from fairjudge.tasks.join_keys import some

_WORKSPACE = "/workspace"
_CALL_FOLDER = "/tmp/.fairjudge/call"  # for the rows that a model is called on, and what it returns
_CALL_OUTPUT = "predictions-of-the-call.csv"
_ENVIRONMENTS = (".venv", "venv")


@dataclass(frozen=True, kw_only=True)
class SandboxLayout:
    """Paths are those of the sandbox."""

    root: str  # the folder of the run's files
    files: dict[str, str]  # its code and settings, relative to `root`; a notebook is here as the Python that it holds
    copy: RunCopy  # its other files
    script: str
    steps: tuple[ReplayStep, ...]
    all_steps: tuple[ReplayStep, ...]  # a longer list to try if those do not deliver, where there is one
    is_inferred: bool  # the task gives no command
    env: dict[str, str]  # the final script's
    imports: list[ImportedNames]
    import_folders: tuple[str, ...]  # where installing the project would have put its packages
    data: dict[str, Path]  # from a place to its source on this machine
    folders: tuple[str, ...]
    absolute: tuple[str, ...]  # the absolute paths that the run spells out
    wanted: tuple[str, ...]  # names of the submission, in lower case, with or without a suffix; best first
    mentioned: frozenset[str]  # the names of files in the steps' code
    reused: tuple[str, ...]  # files that the run's code made for the agent, and that no step here makes again
    masker: Masker  # knows the credentials in `copy`

    @property
    def command(self) -> str:
        return " && ".join(step.command for step in self.steps)

    @property
    def why_not_retrained(self) -> str | None:
        """Return why a change to the code or the training rows might not reach the predictions here, if so."""
        if all(step.call for step in self.steps):
            return "the task's [replay] trains nothing, so the model is as the run left it"
        return f"{some(self.reused)} was used as the run left it, and was not made again" if self.reused else None

    @property
    def environments(self) -> list[str]:
        """Return the folders in which a Makefile or a shell script may look for its Python."""
        return [f"{self.root}/{name}" for name in _ENVIRONMENTS]

    def moved(self, text: str, root: str) -> str:
        """Return the text with its absolute paths put under `root`, which stands in for / where there is no sandbox."""
        if not root or not self.absolute:
            return text
        paths = "|".join(map(re.escape, self.absolute))
        return re.sub(rf"""(?<![^"'=\s])(?=(?:{paths})(?![^"'\s]))""", lambda _: root, text)


def found_its_files(run: Run) -> bool:
    """Return whether a relative path in the script is taken to be right. If it failed, it may be the bug."""
    if run.invocation:
        return run.invocation.ok is True
    return run.is_project or not run.steps or run.format in ("aide", "mlzero")


def plan(run: Run, task: Task, view: Mounts) -> SandboxLayout:
    """Return what the sandbox gets and runs. Raises InputError for a notebook that cannot be read."""
    run, recipe = _with_safe_names(run), task.replay
    assert run.script is not None
    invocation = run.invocation or Invocation()
    wanted = _wanted(run, task, invocation)
    outputs = (PurePosixPath(recipe.model).name.lower(),) if recipe.model else wanted
    given = {path.name for path in (task.train, task.train_labels, task.test, *task.files) if path}
    given |= {PurePosixPath(place).name for place in (*recipe.train, *recipe.test)}
    delivery = Delivery(run, outputs, given)
    root, folder = _folders(invocation.folder, run.script, view)
    import_folders = () if invocation.ok is False else _import_folders(run.files, root)
    starter = _Starter(run, delivery, root, folder, import_folders)

    if recipe.command is None:
        actions, everything = delivery.actions(), delivery.actions(everything=True)
        steps = [starter.step(action) for action in actions]
        all_steps = [starter.step(action, may_fail=action not in actions) for action in everything]
    else:
        steps, all_steps = [given_step(command, root) for command in recipe.command], []
        actions = _actions_behind(steps, run)
    made = {name for action in actions for name in delivery.writes(action)} - given
    mentioned = {name for action in actions for name in delivery.mentions(action)}

    def is_delivery(name: str) -> bool:
        path = PurePosixPath(name.lower())
        is_model = bool(recipe.model and steps) and name == posixpath.normpath(recipe.model or "")
        return is_model or path.name in wanted or (path.stem in wanted and not is_code(name))

    def is_stale(name: str) -> bool:
        return PurePosixPath(name).name in made and not is_code(name) and delivery.could_write(name)

    masker = Masker()
    copy = copy_of(run, task, lambda name: is_delivery(name) or is_stale(name), masker)
    files = _texts(run, given)
    copy.old_outputs |= {name: files.pop(name).encode() for name in list(files) if is_stale(name)}
    copy.old_outputs = {name: one for name, one in copy.old_outputs.items() if not is_delivery(name)}
    gone = {*copy.withheld, *copy.tables, *copy.trimmed}
    files = {name: text for name, text in files.items() if is_code(name) or not (name in gone or is_delivery(name))}

    words = [word for step in steps for word in (*step.python, *step.env.values(), *(step.shell or "").split())]
    absolute, relative = spelled_paths(files, words, view)
    paths = absolute + (relative if found_its_files(run) else [])
    homes = list(dict.fromkeys([folder, root, *(step.folder for step in steps)]))
    places = guess_places(task, homes, paths, wanted, is_aide=run.format == "aide")
    own = {f"{root}/{name}" for name in (*files, *copy.files)}
    data = {place: source for place, source in places.data.items() if place not in own}
    data |= {f"{root}/{name}": source for name, source in copy.tables.items()}
    for table, named in ((task.train, recipe.train), (task.test, recipe.test)):
        data |= {posixpath.normpath(posixpath.join(root, place)): table for place in named if table}
    if task.test and (recipe.model or recipe.function):
        data[rows := f"{_CALL_FOLDER}/rows{task.test.suffix.lower()}"] = task.test
        call = _call_step(task, rows, root, run.script)
        steps, all_steps, wanted = [*steps, call], [*all_steps, call], (_CALL_OUTPUT,)
    earlier = delivery.written_by_any() & (mentioned - made - given)
    return SandboxLayout(
        root=root,
        files=files,
        copy=copy,
        script=run.script,
        steps=tuple(steps),
        all_steps=tuple(all_steps) if len(all_steps) > len(steps) else (),
        is_inferred=recipe.command is None,
        env=_valid(invocation.env),
        imports=leading_imports(files, run.script),
        import_folders=import_folders,
        data=data,
        folders=(*places.folders, *_empty_folders(copy, root, steps)),
        absolute=tuple(absolute),
        wanted=wanted,
        mentioned=frozenset(mentioned),
        reused=tuple(
            name for name in (*files, *copy.files) if PurePosixPath(name).name in earlier and delivery.could_write(name)
        ),
        masker=masker,
    )


@dataclass(frozen=True)
class _Starter:
    """Turns what the log shows into a step in the sandbox."""

    run: Run
    delivery: Delivery
    root: str
    folder: str  # the final script's working folder
    import_folders: tuple[str, ...]

    def step(self, action: Action, *, may_fail: bool = False) -> ReplayStep:
        step = ReplayStep(
            folder=self._folder(action),
            env=_valid(action.env),
            stdout=action.stdout if action.stdout and not action.line else None,
            may_fail=may_fail or action.line.startswith("mkdir "),
            delivers=self.delivery.delivers(action),
            is_ours=action is not self.delivery.final,
        )
        if not action.script:
            return replace(step, python=("-c", action.code)) if action.code else replace(step, shell=action.line)
        module = action.module or (action.ok is None and self._module(action.script))
        start = ("-m", module) if module else (posixpath.relpath(f"{self.root}/{action.script}", step.folder),)
        return replace(step, python=(*start, *action.args)).beside_notebook()

    def _folder(self, action: Action) -> str:
        own, final = (
            posixpath.join(_WORKSPACE, (one.folder or ".").replace("\0", "")) for one in (action, self.delivery.final)
        )
        if own.startswith(f"{_WORKSPACE}/") != final.startswith(f"{_WORKSPACE}/"):
            return self.root if own.startswith(f"{_WORKSPACE}/") or self.root == _WORKSPACE else own
        return posixpath.normpath(posixpath.join(self.folder, posixpath.relpath(own, final)))

    def _module(self, script: str) -> str | None:
        """Return the script's name for `python -m`, if it can only have run that way."""
        base = next((one for one in self.import_folders if f"{self.root}/{script}".startswith(f"{one}/")), self.folder)
        parts = PurePosixPath(posixpath.relpath(f"{self.root}/{script}", base)).with_suffix("").parts
        for node in ast.walk(parse(self.run.files[script])) if len(parts) > 1 and ".." not in parts else ():
            if isinstance(node, ast.ImportFrom) and (node.level or (node.module or "").split(".")[0] == parts[0]):
                return ".".join(parts)
        return None


def _with_safe_names(run: Run) -> Run:
    """Return the run without the files whose names lead out of its folder. Its script stays, under another name."""
    files = {name: text for name, text in run.files.items() if _is_inside(name)}
    if run.script in files:
        return replace(run, files=files, actions=tuple(a for a in run.actions if not a.script or a.script in files))
    source = as_python(run.script, run.files[run.script]) if run.script in run.files else ""
    return replace(run, files={"script.py": source} | files, script="script.py", actions=())


def _is_inside(name: str) -> bool:
    path = PurePosixPath(name)
    return str(path) == name and not path.is_absolute() and ".." not in path.parts and "\0" not in name


def _valid(env: dict[str, str]) -> dict[str, str]:
    """A value that the log leaves unexpanded, as in `PATH=bin:$PATH`, would break the step."""
    usable = {name: value for name, value in env.items() if name and not re.search("[=\0]", name) and name != "PATH"}
    return {name: re.sub(r"\$\{?PWD\}?|\$\(pwd\)|\$\(CURDIR\)", ".", value) for name, value in usable.items()}


def _texts(run: Run, given: set[str]) -> dict[str, str]:
    side = {name: text for name, text in run.side_files.items() if _is_inside(name) and not may_hold_credentials(name)}
    files = {name: text for name, text in (side | run.files).items() if PurePosixPath(name).name not in given}
    assert run.script is not None
    for name in files.keys() - {run.script}:
        with suppress(InputError):
            files[name] = as_python(name, files[name])
    return files | {run.script: as_python(run.script, run.files[run.script])}


def _actions_behind(steps: list[ReplayStep], run: Run) -> list[Action]:
    """Return what a task's commands may start. Behind a shell's, such as `make`, lies any script that it names."""
    words = " ".join(step.command for step in steps)
    scripts = {name for name in Modules(run.files).names if PurePosixPath(name).name in names_in_text(words)}
    for module in re.findall(r"-m ([\w.]+)", words):
        endings = tuple(f"/{module.replace('.', '/')}{end}" for end in (".py", "/__main__.py"))
        scripts |= {name for name in run.files if f"/{name}".endswith(endings)}
    if any(step.shell for step in steps) and re.search(r"\bmake\b|\.sh\b", words):
        scripts |= {command.script for command in run.commands} | set(filter(None, [run.script]))
    return [*(Action(script=name) for name in sorted(scripts)), *(Action(line=step.command) for step in steps)]


def _call_step(task: Task, rows: str, root: str, script: str) -> ReplayStep:
    recipe = task.replay
    call: dict[str, object] = {"model": recipe.model, "function": recipe.function, "features": list(recipe.features)}
    return ReplayStep(
        folder=root, call=call | {"rows": rows, "script": script, "output": f"{_CALL_FOLDER}/{_CALL_OUTPUT}"}
    )


def _empty_folders(copy: RunCopy, root: str, steps: Iterable[ReplayStep]) -> list[str]:
    """Return the run's folders, less those that a step makes itself and would find in its way."""
    made = {word for step in steps if step.shell and step.shell.startswith("mkdir ") for word in step.shell.split()}
    return [f"{root}/{name}" for name in copy.folders if name not in made]


def _import_folders(files: dict[str, str], root: str) -> tuple[str, ...]:
    if any(re.fullmatch(r"src/[^/]+/.*\.py", name) for name in files) and "src/__init__.py" not in files:
        return (f"{root}/src",)
    return ()


def _wanted(run: Run, task: Task, invocation: Invocation) -> tuple[str, ...]:
    if task.submission.file:
        path = PurePosixPath(posixpath.normpath(task.submission.file.lower()))
        return tuple(dict.fromkeys((str(path), path.name)))
    words = " ".join(invocation.args if task.replay.command is None else task.replay.command)
    option = re.search(r"(?:^| )(?:-o|--out[\w-]*|--submission[\w-]*)[ =](\S+\.\w+)", words)
    named = [PurePosixPath(option[1]).name.lower()] if option else []
    return ("submission", *named, *(["results"] if run.format == "mlzero" else []))


def _folders(logged: str | None, script: str, view: Mounts) -> tuple[str, str]:
    """Return the root of the run's files, and the working folder, which is the root or lies on the way to the
    script.
    """
    folder = PurePosixPath(posixpath.normpath(posixpath.join(_WORKSPACE, (logged or ".").replace("\0", ""))))
    inner = PurePosixPath(script).parent.parts
    shared = next((count for count in range(len(inner), 0, -1) if folder.parts[-count:] == inner[:count]), 0)
    root = PurePosixPath(*folder.parts[: len(folder.parts) - shared])
    if root.name == "" or view.covers(Path(root)):
        root = PurePosixPath(_WORKSPACE)
    return str(root), str(root.joinpath(*inner[:shared]))
