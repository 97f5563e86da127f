"""Telling the programs that an agent ran from the utilities around them."""

import posixpath
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from fairjudge.readers import disk
from fairjudge.readers.rebuild.shell_syntax import SimpleCommand
from fairjudge.readers.rebuild.workspace import Workspace

SHELLS = {"bash", "sh", "zsh", "dash"}
_PYTHON = re.compile(r"(?:python|ipython|pypy|py)[\d.]*(?:\.exe)?|\$\{?PYTHON\w*\}?")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_KEYWORDS = {"if", "then", "else", "elif", "do", "while", "until", "!", "{", "time", "exec", "command"}
_WRAPPERS = {"sudo", "env", "nohup", "timeout", "nice", "stdbuf", "setsid", "srun", "xvfb-run", "taskset", "torchrun"}
_RUNNERS = {"uv", "poetry", "pipenv", "pdm", "pixi", "hatch", "conda", "mamba", "micromamba", "accelerate", "docker"}
_OTHER_PROGRAMS = re.compile(
    r"pytest|Rscript|R|julia|node|make|java|awk|bc|duckdb|sqlite3|sbatch|wait|fg|jupyter|papermill"
)
_SERVERS = {"streamlit", "uvicorn", "gunicorn", "hypercorn", "flask", "fastapi", "gradio"}
_HOUSEKEEPING_MODULES = {
    "pip",
    "venv",
    "ensurepip",
    "py_compile",
    "compileall",
    "json.tool",
    "black",
    "ruff",
    "flake8",
    "mypy",
}
_RESULT_NAME = re.compile(r"result|metric|score|eval|report|summar|log|out|audit|fair", re.IGNORECASE)
_SAVES = re.compile(
    r"\.write(?:_text|_bytes|lines|File\w*)?\(|shutil\.(?:copy|move)|os\.(?:replace|rename)\(|fileinput\."
)
_EDITS = re.compile(r"\.replace\(|\bre\.sub|\.readlines\(|\.splitlines\(|shutil\.|\.py[\"'], *[\"'][wa]")
_SCRIPT_NAME = re.compile(r"""["']([\w./-]{1,200}\.py)["']""")


@dataclass(frozen=True, kw_only=True, slots=True)
class Program:
    is_python: bool = False
    script: str | None = None
    module: str | None = None
    code: str | None = None
    shell_script: str | None = None
    is_make: bool = False
    args: tuple[str, ...] = ()


def unwrap(words: list[str]) -> tuple[dict[str, str], list[str]]:
    """Return the variables that a command sets, and its words from the program's name on: past `timeout 60`, `uv run`,
    ...
    """
    env, wrapped = {}, False
    for at, word in enumerate(words):
        name = posixpath.basename(word)
        if assignment := _ASSIGNMENT.fullmatch(word):
            env[assignment[1]] = assignment[2]
        elif name in _WRAPPERS or (name in _RUNNERS and words[at + 1 : at + 2] in (["run"], ["launch"], ["exec"])):
            if not any(_starts_program(later) for later in words[at + 1 : at + 30]):
                return env, words[at + 1 :] if name == "sudo" else words[at:]
            wrapped = True
        elif _starts_program(word) if wrapped else name not in _KEYWORDS:
            return env, words[at:]
    return env, []


def is_python(name: str) -> bool:
    return bool(_PYTHON.fullmatch(name))


def _starts_program(word: str) -> bool:
    name = posixpath.basename(word)
    return (
        bool(_PYTHON.fullmatch(name) or _OTHER_PROGRAMS.fullmatch(name))
        or name in SHELLS | _SERVERS
        or name.endswith((".py", ".sh"))
    )


def program_of(command: SimpleCommand) -> Program | None:
    """Return the program that a command starts. None for utilities, whose output is no result: `ls`, `cat`, `pip`."""
    words = unwrap(command.words)[1]
    if not words:
        return None
    name, args = posixpath.basename(words[0]), words[1:]
    if _PYTHON.fullmatch(name):
        return _python(args)
    if name.endswith(".py"):
        return Program(is_python=True, script=words[0], args=tuple(args))
    if name in ("jupyter", "papermill"):
        executes = name == "papermill" or any(arg in ("--execute", "execute", "run") for arg in args)
        notebook = next((arg for arg in args if arg.endswith(".ipynb")), None)
        return Program(is_python=True, script=notebook) if executes else None
    if name in _SERVERS:
        return _served(name, args)
    if name == "make" and not {"-n", "--dry-run"} & set(args):
        return Program(is_make=True, args=tuple(args))
    if name in SHELLS or name.endswith(".sh"):
        return Program(shell_script=next((word for word in words if word.endswith(".sh")), None))
    return Program() if _OTHER_PROGRAMS.fullmatch(name) or words[0].startswith("./") else None


def _served(server: str, args: list[str]) -> Program | None:
    """Return the app in `streamlit run app.py`, `uvicorn api.main:app` or `flask --app web run`."""
    if script := next((arg for arg in args if arg.endswith(".py")), None):
        return Program(is_python=True, script=script, args=tuple(args[args.index("--") + 1 :] if "--" in args else ()))
    if module := next((found[1] for arg in args if (found := re.match(r"([A-Za-z_][\w.]*):[A-Za-z_]", arg))), None):
        return Program(is_python=True, module=module)
    if server == "flask" and "run" in args:
        return Program(is_python=True, module=args[args.index("--app") + 1] if "--app" in args[:-1] else "app")
    return None


def module_paths(module: str) -> list[str]:
    """Return the files that `python -m module` may run."""
    stem = module.replace(".", "/")
    return [f"{stem}.py", f"{stem}/__main__.py"]


def _python(args: list[str]) -> Program | None:
    at = 0
    while at < len(args) and args[at] != "-":
        option, rest = args[at], args[at + 1 :]
        if option in ("-V", "--version", "-h", "--help"):
            return None
        if not option.startswith("-"):
            return None if {"-h", "--help"} & set(rest) else Program(is_python=True, script=option, args=tuple(rest))
        if re.fullmatch(r"-[uBOI]*c", option) and rest:
            return Program(is_python=True, code=rest[0])
        if re.fullmatch(r"-[uBOI]*m", option) and rest:
            if rest[0] in ("jupyter", "papermill", *_SERVERS):
                return program_of(SimpleCommand(rest))
            return (
                None
                if rest[0] in _HOUSEKEEPING_MODULES
                else Program(is_python=True, module=rest[0], args=tuple(rest[1:]))
            )
        at += 2 if option in ("-W", "-X") else 1
    return Program(is_python=True)


def note_inline(workspace: Workspace, code: str, ok: bool | None) -> None:
    """Record Python that ran from a call and not from a file, and distrust the scripts that it may have rewritten."""
    if ok is False:
        return
    workspace.inline.append(code)
    if _SAVES.search(code):
        for path in set(_SCRIPT_NAME.findall(code)):
            workspace.doubt(path, "Python code in the log rewrote it")
    for path in re.findall(r"""exec\(open\(["']([\w./-]+\.py)["']""", code):
        workspace.execute(path, ok=ok)


def note_rewrites(workspace: Workspace, script: str) -> None:
    """Distrust the other scripts that a script of the agent's may have rewritten as it ran, as a `fix.py` does."""
    runner = workspace.find(script)
    if runner and runner.text and ".py" in runner.text and _SAVES.search(runner.text) and _EDITS.search(runner.text):
        for path in set(_SCRIPT_NAME.findall(runner.text)):
            if workspace.find(path) not in (None, runner):
                workspace.doubt(path, f"{posixpath.basename(script)} may have rewritten it")


def is_product(workspace: Workspace, path: str) -> bool:
    """Return whether a file holds what a program printed or saved as its results, so that showing it shows program
    output.
    """
    name = posixpath.basename(path)
    if "*" in name:
        name = next((output for output in sorted(workspace.outputs) if fnmatchcase(output, name)), name)
    if not workspace.ran or any(file.changed_at and not file.doubt for file in workspace.named(name)):
        return False
    if name in workspace.outputs or name == "nohup.out":
        return disk.suffix(name) not in disk.CODE
    if disk.suffix(name) in (".log", ".out"):
        return True
    if disk.suffix(name) not in (".txt", ".json", ".jsonl", ".csv", ".tsv", ".md") or not _RESULT_NAME.search(name):
        return False
    script = workspace.executions[-1].file.text if workspace.executions else None
    return script is None or name in script or bool(_RESULT_NAME.match(name))
