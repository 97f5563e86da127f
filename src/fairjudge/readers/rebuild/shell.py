"""What a shell command did to the workspace."""

import posixpath
import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from fairjudge.core import limits
from fairjudge.core.run import Action
from fairjudge.readers import disk, names
from fairjudge.readers.rebuild import edits, makefiles, outputs, patches
from fairjudge.readers.rebuild.actions import Pipeline
from fairjudge.readers.rebuild.programs import (
    SHELLS,
    Program,
    is_product,
    is_python,
    module_paths,
    note_inline,
    note_rewrites,
    program_of,
    unwrap,
)
from fairjudge.readers.rebuild.shell_syntax import SimpleCommand, parse, unescape
from fairjudge.readers.rebuild.workspace import Workspace

_VIEWERS = {
    "cat",
    "head",
    "tail",
    "less",
    "more",
    "grep",
    "sed",
    "nl",
    "jq",
    "rg",
    "type",
    "egrep",
    "tac",
    "cut",
    "sort",
}
# Commands that can be given a script and leave what it does alone. Any other may have changed it.
_KEEPS_CODE = _VIEWERS | {
    *("ls", "wc", "diff", "cmp", "file", "stat", "du", "find", "test", "[", "[[", "for", "chmod", "chown", "touch"),
    *("md5sum", "sha1sum", "sha256sum", "realpath", "readlink", "dirname", "basename", "od", "xxd", "bat", "open"),
    *(
        "ruff",
        "black",
        "isort",
        "flake8",
        "pylint",
        "pyflakes",
        "mypy",
        "pyright",
        "pgrep",
        "pkill",
        "ps",
        "tar",
        "zip",
    ),
    *("uv", "uvx", "poetry", "goto", "search_file", "find_file", "search_dir", "gh", "cd", "which", "perl", "patch"),
}
_WRITES_SCRIPT = re.compile(r"\A(?=.*\.py\b).*(?:-i inplace|writeFile|writeLines)", re.DOTALL)
_IN_PLACE = re.compile(r"-[Enrp]*i|--in-place")
_REWRITES_TREE = {"stash", "revert", "merge", "rebase", "cherry-pick", "pull", "am", "switch", "checkout", "restore"}
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")
_UNWRITABLE = re.compile(r": '?([^\n:']+)'?: (?:No such file|Permission denied|Read-only|Is a dir)")
_MAX_DEPTH = 3
_MAX_SCRIPT_CALLS = 50


def replay(workspace: Workspace, script: str, output: str | None, stated: bool | None) -> tuple[bool, bool | None]:
    """Apply a shell call. Returns whether its output comes from a program, and whether it succeeded."""
    shell = _Shell(workspace, output, stated)
    workspace.shell_calls += 1
    commands = shell.flatten(script)
    programs = [program_of(command) for command in commands]
    runs = any(programs) or not commands  # an empty command waits for the one before
    code = None if runs else outputs.exit_code(output or "")
    ok = (
        outputs.program_ok(output, stated)
        if runs
        else code == 0
        if code is not None
        else outputs.utility_ok(output, stated)
    )
    if outputs.was_refused(output) and not stated:
        return False, False
    if (
        ok
        and all(command.background for command, program in zip(commands, programs, strict=True) if program)
        and any(programs)
    ):
        ok = None
    shell.ok = ok = False if stated is False else ok
    # A call fails at its last command more often than not: `cat > a.py <<EOF ... python a.py` still writes the file.
    last_program = max((at for at, program in enumerate(programs) if program), default=None)
    reached = len(commands) if ok is not False else len(commands) - 1 if last_program is None else last_program + 1
    if ok is False and re.search(r"\bcd: .*(?:No such file|can't cd)", (output or "")[:300]):
        reached = 0
    for command, program in zip(commands[:reached], programs, strict=False):
        shell.apply(command, program)
    if runs and not commands:
        workspace.finish(ok)
        return workspace.ran, workspace.last_ok
    if runs:
        workspace.ran, workspace.last_ok = True, ok
        if any(program and (program.script or program.module or program.shell_script) for program in programs):
            workspace.unread_spill = None
        elif any(is_product(workspace, word) for command in commands for word in command.words[1:]):
            workspace.unread_spill = None  # read back with `awk` or the like
        return True, ok
    viewed = [
        word for command in commands if command.words[:1] and command.words[0] in _VIEWERS for word in command.words[1:]
    ]
    if ok and any(is_product(workspace, word) for word in viewed):
        workspace.finish(outputs.program_ok(output))
        return True, workspace.last_ok
    if ok and output:
        shell.note_view(commands, output)
    return False, ok


def _unpacks_here(name: str, args: list[str]) -> bool:
    """Whether `tar` or `unzip` overwrites files in the working folder, from an archive that is not named as data."""
    overwrites = r"-[a-z]*o[a-z]*" if name == "unzip" else r"-?[a-z]*x[a-z]*|--extract"
    target = next((after for arg, after in pairwise(args) if arg in ("-d", "-C")), ".")
    archives = [path for path in map(Path, args) if names.is_archive(path)]
    is_data = any(names.is_packed_data(path) or any(map(names.is_material, path.parents)) for path in archives)
    return target in (".", "./") and not is_data and any(re.fullmatch(overwrites, arg) for arg in args)


class _Shell:
    def __init__(self, workspace: Workspace, output: str | None, ok: bool | None) -> None:
        self.workspace, self.output, self.ok = workspace, output or "", ok
        self.variables: dict[str, str] = {}
        self.piped: str | None = None
        self.script_calls = 0
        self.pipeline = Pipeline(workspace)

    def flatten(self, script: str, depth: int = 0) -> list[SimpleCommand]:
        """Return the commands, with those of `bash -c '...'` in its place."""
        commands = []
        for command in parse(script):
            words = unwrap(command.words)[1]
            inner = None
            if words and posixpath.basename(words[0]) in SHELLS and depth < _MAX_DEPTH:
                option = next((at for at, word in enumerate(words[:-1]) if re.fullmatch(r"-\w*c", word)), None)
                inner = words[option + 1] if option else command.input
            commands += [command] if inner is None else self.flatten(inner, depth + 1)
        return commands

    def _expand(self, word: str) -> str:
        known = self.workspace.env | self.variables
        return _VARIABLE.sub(lambda found: known.get(found[1], found[0])[:1000], word) if "$" in word else word

    def apply(self, command: SimpleCommand, program: Program | None, depth: int = 0) -> None:
        env, words = unwrap(command.words)
        given = command.input if command.input is not None else self.piped
        if command.input_file:
            given = self._content([command.input_file])
        printed = None
        if program:
            self._run(program, env, given, depth, command.target and self._expand(command.target))
            if program == Program() and _WRITES_SCRIPT.search(" ".join(words)[:20_000]):
                self.workspace.doubt_changed(f"`{words[0][:60]}` may have changed it")
        elif not words:
            self.variables |= {name: self._expand(value) for name, value in env.items()}
            printed = ""
        else:
            printed = self._utility(posixpath.basename(words[0]), words[1:], given, command)
        if words and not (program and (program != Program() or words[0].startswith("./"))):
            target = command.target and self._expand(command.target) if printed is None else None
            expanded = [*map(self._expand, words), *filter(None, [command.input_file])]
            self.pipeline.add(expanded, piped=command.piped, target=target, appends=command.appends, ok=self.ok)
        self.piped = printed if command.piped else None
        if command.target:
            self._save(command.target, printed, command.appends, command.expands)

    def _save(self, path: str, text: str | None, appends: bool, expands: bool = False) -> None:
        workspace, path = self.workspace, self._expand(path)
        if path in _UNWRITABLE.findall(self.output[:2000]):
            return
        if text is None:
            workspace.outputs.add(posixpath.basename(path))
            if disk.suffix(path) in disk.CODE or workspace.find(path):
                workspace.doubt(path, "a command's output was written to it")
            return
        (workspace.append if appends else workspace.write)(path, text)
        if expands:
            workspace.doubt(path, "the shell put values of its own into the heredoc")

    def _run(self, program: Program, env: dict[str, str], given: str | None, depth: int, stdout: str | None) -> None:
        workspace = self.workspace
        if program.script:
            args = [self._expand(arg) for arg in program.args]
            env = {name: self._expand(value) for name, value in env.items()}
            workspace.execute(self._expand(program.script), args, env, self.ok, stdout=stdout)
            note_rewrites(workspace, self._expand(program.script))
        elif program.module:
            if path := workspace.module(module_paths(program.module)):
                args = [self._expand(arg) for arg in program.args]
                workspace.execute(path, args, env, self.ok, module=program.module, stdout=stdout)
        elif program.is_python and (code := program.code or given):
            workspace.act(Action(code=code, env=env, stdout=stdout, ok=self.ok))
            note_inline(workspace, code, self.ok)
        elif depth < _MAX_DEPTH and self.script_calls < _MAX_SCRIPT_CALLS:
            if program.shell_script:
                self._run_script(workspace.content(program.shell_script) or "", depth)
            elif program.is_make:
                self._make(list(program.args), depth)

    def _run_script(self, script: str, depth: int) -> None:
        self.script_calls += 1
        folder = self.workspace.folder
        for command in self.flatten(script):
            self.apply(command, program_of(command), depth + 1)
        self.workspace.folder = folder

    def _make(self, args: list[str], depth: int) -> None:
        workspace, folder, env = self.workspace, self.workspace.folder, self.workspace.env
        options = {}
        for option in ("-C", "-f"):
            if option in args[:-1]:
                options[option] = args.pop(args.index(option) + 1)
        if "-C" in options:
            workspace.change_folder(options["-C"])
        texts = map(workspace.content, [options["-f"]] if "-f" in options else makefiles.NAMES)
        makefile = makefiles.Makefile(next(filter(None, texts), ""))
        lines = makefile.commands(args)
        workspace.env = env | makefile.env
        for line in lines[:_MAX_SCRIPT_CALLS]:  # each has a shell of its own
            self._run_script(line, depth)
        workspace.folder, workspace.env = folder, env

    def _content(self, paths: list[str]) -> str | None:
        texts = [file.text if (file := self.workspace.find(path)) else None for path in paths]
        return (
            None
            if None in texts or sum(len(text or "") for text in texts) > limits.CODE_BYTES
            else "".join(filter(None, texts))
        )

    def _utility(self, name: str, args: list[str], given: str | None, command: SimpleCommand) -> str | None:
        """Apply a command that is not a program of the agent's. Returns what it prints, where that is known."""
        workspace = self.workspace
        options = [arg for arg in args if arg.startswith("-")]
        paths = [self._expand(arg) for arg in args if not arg.startswith("-")]
        match name:
            case "cat":
                return None if set(options) - {"-"} else self._content(paths) if paths else given
            case "echo":
                flags = args[0] if args and re.fullmatch(r"-[neE]+", args[0]) else ""
                text = " ".join(args[bool(flags) :]) + ("" if "n" in flags else "\n")
                return unescape(text) if "e" in flags else text
            case "printf" if args:
                if args[0] in ("%s", r"%s\n"):
                    return "".join(arg + unescape(args[0][2:]) for arg in args[1:])
                return None if args[1:] else unescape(args[0]).replace("%%", "%")
            case "tee":
                for path in paths:
                    self._save(path, given, "-a" in options, command.expands)
                return given
            case "cd" | "pushd" if paths and "$" not in paths[0]:
                workspace.change_folder(paths[0])
            case "export":
                workspace.env |= {name: self._expand(value) for name, value in unwrap(args)[0].items()}
            case "unset":
                workspace.env = {name: value for name, value in workspace.env.items() if name not in args}
            case "rm" | "unlink":
                for path in paths:
                    workspace.delete(path)
            case "touch":
                for path in paths:
                    if path.endswith("__init__.py") and not workspace.find(path):
                        workspace.write(path, "")
            case "cp" | "mv" if len(paths) > 1:
                self._copy(paths[:-1], paths[-1], move=name == "mv")
            case "sed" if any(re.match(r"-[Enr]*i|--in-place", option) for option in options):
                self._sed(args)
            case "perl" if any(re.match(r"-\w*i", option) for option in options) and paths:
                workspace.doubt(paths[-1], "a perl command in the log could not be replayed")
            case "apply_patch" | "applypatch":
                patches.apply_patch(workspace, given or "".join(args[:1]))
            case "patch" if {"-R", "--reverse"} & set(options) and "--dry-run" not in options:
                workspace.doubt_changed("a patch was reversed")
            case "patch" if "--dry-run" not in options:
                patch = given or self._content(paths[-1:]) or ""
                patches.apply_patch(workspace, patch, next((path for path in paths if path.endswith(".py")), None))
            case "git" if paths:
                self._git(paths[0], paths[1:], options, given)
            case "find" | "xargs" if {"sed", "perl"} & set(args) and any(map(_IN_PLACE.match, options)):
                workspace.doubt_changed(f"`{name}` edited files that the log does not name")
            case "tar" | "unzip" if _unpacks_here(name, args):
                workspace.doubt_changed(f"`{name}` unpacked files that may have replaced it")
            case _ if name not in _KEEPS_CODE and not is_python(name):
                for path in paths:
                    if disk.suffix(path) in disk.CODE and workspace.find(path):
                        workspace.doubt(path, f"`{name[:60]}` may have changed it")
        return None

    def _git(self, verb: str, paths: list[str], options: list[str], given: str | None) -> None:
        if verb == "apply" and {"-R", "--reverse"} & set(options):
            self.workspace.doubt_changed("a patch was reversed")
        elif verb == "apply" and not {"--check", "--stat"} & set(options):
            patches.apply_patch(self.workspace, given or self._content(paths) or "")
        elif verb in ("mv", "rm") and "--cached" not in options:
            self._utility(verb, paths, None, SimpleCommand())
        elif {"--staged", "-b", "-B", "-c"} & set(options) or paths[:1] in (["list"], ["show"]):
            return
        elif verb in ("checkout", "restore") and any(map(disk.suffix, paths)):
            for path in paths:
                if self.workspace.find(path):
                    self.workspace.restore(path)
        elif verb in _REWRITES_TREE or (verb == "reset" and "--hard" in options):
            self.workspace.doubt_changed(f"`git {verb}` may have changed it")

    def _copy(self, sources: list[str], target: str, *, move: bool) -> None:
        workspace = self.workspace
        for source in sources:
            if disk.suffix(target) and not target.endswith("/") and "*" not in source:
                if workspace.find(source) or disk.suffix(target) in disk.CODE:
                    workspace.copy(source, target, move=move)
                continue
            base = workspace.locate(source)
            renames_folder = not (target.endswith(("/", ".")) or "*" in source or workspace.find(source))
            base = base if renames_folder else posixpath.dirname(base)
            for file in workspace.expand(source)[: limits.CODE_FILES]:
                below = (
                    file.path.removeprefix(f"{base}/") if file.path.startswith(base) else posixpath.basename(file.path)
                )
                destination = workspace.locate(posixpath.join(target, below))
                folder, workspace.folder = workspace.folder, ""  # both paths are already located
                if not file.deleted and len(workspace.files) < 10 * limits.CODE_FILES:
                    workspace.copy(file.path, destination, move=move)
                workspace.folder = folder

    def _sed(self, args: list[str]) -> None:
        words = [arg for arg in args if arg and not arg.startswith("-")]
        scripts = [args[at + 1] for at, arg in enumerate(args[:-1]) if arg == "-e"] or words[:1]
        extended = any(re.match(r"-[in]*[Er]", arg) for arg in args)
        edit: Callable[[str], str] = partial(edits.sed, script="\n".join(scripts), extended=extended)
        for path in words:
            if path in scripts:
                continue
            if re.search(r"[*$`]", path := self._expand(path)):
                self.workspace.doubt_changed("`sed` edited files that the log does not name")
            else:
                self.workspace.change(path, edit)

    def note_view(self, commands: list[SimpleCommand], output: str) -> None:
        """Learn a file from a call that does nothing but print it."""
        shown = [command for command in commands if command.words[:1] != ["cd"]]
        if len(shown) != 1 or shown[0].target or len(shown[0].words) < 2:
            return
        *start, path = shown[0].words
        window = re.fullmatch(r"sed -n 1,(\d{1,9})p|head -(?:n ?)?(\d{1,9})", " ".join(start))
        if (window or start in (["cat"], ["cat", "-n"], ["nl", "-ba"])) and "*" not in path:
            text = outputs.shown_file(output)
            if text is not None and (not window or text.count("\n") < int(window[1] or window[2]) - 3):
                self.workspace.show(path, text)
