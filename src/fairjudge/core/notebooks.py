"""Jupyter notebooks as code, read as IPython reads them."""

import ast
import json
import posixpath
import re
import warnings
from collections.abc import Iterator

from fairjudge.core.errors import InputError

# Magics that run Python in the notebook's own namespace, each with those of its options that take a value.
_RUN_PYTHON = {"time": "", "prun": "lsTD", "memit": "rti", "lprun": "fmDTu", "mprun": "fT", "capture": "", "debug": "b"}
_TIMEIT_OPTIONS = "nrpv"
_OWN_NAMESPACE = {"timeit", "python", "python3"}  # cell magics whose assignments are lost
_SHELL_CELLS = {"bash", "sh", "system", "shell"}
_OTHER_LANGUAGES = {"sql", "md", "md-sandbox", "sh", "scala", "r", "fs"}  # Databricks marks a cell with a single %
_AUTOMAGIC = re.compile(
    r"(?:pip|conda|mamba|uv|cd|ls|ll|pwd|cat|cp|mv|rm|mkdir|env|run|time|timeit|prun|matplotlib|load_ext|reload_ext"
    r"|autoreload|whos?|history|reset|pylab|config)(?:$| +(?![=(,\[ ]|[-+*/]=))"
)
_CELL_MAGIC = re.compile(r"(\s*)(%%?)([\w-]+)(.*)")
_ESCAPED = re.compile(
    r"(?P<indent>[ \t]*+)(?:(?P<target>(?:[\w., ]|\[[^\]\n]*+\]|\([\w, ]*+\))++)= *+(?=%[A-Za-z]|!))?"
    r"(?P<command>(?:[%?]|!(?!=)|[\w.*\[\]]++\?{1,2}[ \t]*$)(?:.*\\\n)*+.*)",
    re.MULTILINE,
)
# Strings, comments, brackets and line ends. A string that is never closed runs on to the end of its line or cell.
_TOKEN = re.compile(
    r"""('''|\"\"\")(?:[^\\]|\\.?)*?(?:\1|\Z)|'(?:[^'\\\n]|\\.)*+'?|"(?:[^"\\\n]|\\.)*+"?|\#[^\n]*|\\\n"""
    r"|[()\[\]{}\n]",
    re.DOTALL,
)
_PROMPT = re.compile(r"^(?:>>>|\.\.\.:?|In \[\d+\]:| +\.{3,}:)(?: |$)", re.MULTILINE)
_STARTS_PYTHON = re.compile(r"(?:^|&& *|; *)(?:\S*python[\d.]*|\{sys\.executable\}) +(?!-m +pip\b|-V|--version)")
_WRITEFILE = re.compile(
    r"""\s*%%(?:writefile|file) +(-a +|--append +)?["']?([^\s"'][^\n"']{0,200}?)["']?( +-a)? *+(?:\n|$)"""
)


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def cells(name: str, text: str) -> list[tuple[int, str, str]]:
    """Return each cell's number (from 1, over all cells), type and source."""
    try:
        return [
            (number, cell["cell_type"], "".join(cell.get("source", "")))
            for number, cell in enumerate(json.loads(text)["cells"], start=1)
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name}: not a Jupyter notebook in format 4 ({error!r})") from error


def as_python(name: str, text: str) -> str:
    """Return the Python that a file holds: a script as it is, or a notebook's code cells in order.

    A cell that does not parse becomes comments, since in a notebook it stops no other cell.
    """
    if not is_notebook(name):
        return text
    codes = (without_magics(source) for _, kind, source in cells(name, text) if kind == "code")
    return "\n\n".join(code if parses(code) else _commented(code) for code in codes) + "\n"


def written_files(name: str, text: str) -> dict[str, str]:
    """Return the files that a notebook's `%%writefile` cells leave, by their path within the run.

    A broken one leaves none.
    """
    try:
        sources = [source for _, kind, source in cells(name, text) if kind == "code"] if "%%" in text else []
    except InputError:
        return {}
    files: dict[str, str] = {}
    for source in sources:
        if magic := _WRITEFILE.match(source):
            own = posixpath.basename(magic[2]) if magic[2].startswith(("/", "~")) else magic[2]
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), own))
            if not path.startswith(".."):
                earlier = files.get(path, "") if magic[1] or magic[3] else ""
                files[path] = earlier + source[magic.end() :].removesuffix("\n") + "\n"
    return files


def without_magics(source: str) -> str:
    """Return a code cell as plain Python, with every line left at its number.

    A `%%timeit` cell becomes a function, and gains lines at its end that call it.
    """
    source = source.replace("\r\n", "\n")
    above = []
    while (magic := _CELL_MAGIC.match(source)) and magic[2] == "%%" and magic[3] in _RUN_PYTHON:
        above.append(f"{magic[1]}# %%{magic[3]}{magic[4]}")
        if magic.end() == len(source):
            return "\n".join(above)
        source = source[magic.end() + 1 :]
    return "\n".join([*above, _cell(source)])


def _cell(source: str) -> str:
    if magic := _CELL_MAGIC.match(source):
        blank, escape, name, rest = magic.groups()
        body = source[magic.end() :]
        if escape == "%%" and name in _OWN_NAMESPACE:
            setup = _statement(rest, _TIMEIT_OPTIONS) if name == "timeit" else ""
            lines = "\n".join(f"    {line}" for line in _logical_lines(_dedented(body.removeprefix("\n"))))
            header = f"def _cell({setup if re.fullmatch(r'[A-Za-z_]+ *=[^;]+', setup) else ''}):"
            return f"{blank.rstrip(' ')}{header}  # %%{name}{rest}\n{lines}\n    return\n_cell()"
        if name in _SHELL_CELLS and (escape == "%%" or not rest.strip()):
            lines = re.sub(r"(?m)(?<!\\\n)^[ \t]*", "!", body.removeprefix("\n")) if body else ""
            return "\n".join([_commented(magic[0]), *(_logical_lines(lines) if body else ())])
        if escape == "%%" or (name in _OTHER_LANGUAGES and not (rest.strip() and parses(body))):
            return _commented(source)
    source = _dedented(_PROMPT.sub("", source) if re.match(r"\s*(?:>>>|In \[\d+\]:) ", source) else source)
    statements = [line for line in source.replace("\\\n", " ").split("\n") if line.strip()[:1] not in ("", "#")]
    if len(statements) == 1 and _AUTOMAGIC.match(statements[0].rstrip()):
        source = re.sub(r"(?m)^(?=[a-z])", "%", source, count=1)
    return "\n".join(_logical_lines(source))


def _dedented(source: str) -> str:
    """Take the first line's indentation off every line, as IPython does."""
    first = re.search(r"^([ \t]*)\S", source, re.MULTILINE)
    return re.sub(f"(?m)^{first[1]}", "", source) if first and first[1] else source


def _logical_lines(source: str) -> Iterator[str]:
    """Yield each statement's text, as Python.

    A `%` or `!` is an escape only at its start, never in brackets or a string.
    """
    start = 0
    while start <= len(source):
        if escaped := _ESCAPED.match(source, start):
            end = escaped.end()
            if escaped["command"].startswith("%time "):  # its expression may go on in brackets
                end = max(end, _end_of_statement(source, start))
            command = source[escaped.start("command") : end]
            python = _python(re.sub(r"\\\n\s*", " ", command), (escaped["target"] or "").strip())
            yield escaped["indent"] + python + "\n" * (command.count("\n") - python.count("\n"))
        else:
            end = _end_of_statement(source, start)
            yield source[start:end]
        start = end + 1


def _end_of_statement(source: str, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(source, start):
        if token[0] == "\n" and depth <= 0:
            return token.start()
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
    return len(source)


def _python(command: str, target: str) -> str:
    """Return one escaped command as Python. `target` is what its result is assigned to."""
    name, _, rest = command.removeprefix("%").partition(" ") if command.startswith("%") else ("", "", "")
    unknown = f"{target} = globals().get({json.dumps(target)})" if target else "pass"
    if name == "time" and (code := _statement(rest, "")):
        if code[0] not in "%!":
            return f"{target} = {code}" if target else code
        return _python(re.sub(r"^(?:%time\s+)+", "", code), target)
    if name == "timeit":  # it runs in a function, so an assignment is lost
        code = re.sub(r"^[\w, ]+=(?!=) *", "", _statement(rest, _TIMEIT_OPTIONS))
    elif name == "run":
        code = _run(rest)
    elif name in ("system", "sx") or command.startswith("!"):
        code = _system(rest or command.lstrip("! "))
    else:
        code = _statement(rest, _RUN_PYTHON[name]) if name in _RUN_PYTHON else ""
    if not code:
        return f"{unknown}  # {command.strip()}"
    return f"{unknown}; {code}" if target else code


def _statement(arguments: str, with_values: str) -> str:
    """Return what follows a magic's options. Those among the letters `with_values` take a value."""
    valued = rf"-[A-Za-z]*?[{with_values}] *\S+|" if with_values else ""
    options = re.match(rf"\s*(?:(?:{valued}--?[A-Za-z][\w-]*)(?:\s+|$))*", arguments)
    return arguments[options.end() if options else 0 :].strip()


def _run(arguments: str) -> str:
    """Return the Python for `%run fit.py`, which leaves the script's names in the notebook."""
    if module := re.match(r"(?:-\w+ +)*?-m +([\w.]+)", arguments):
        return _system(f"python -m {arguments[module.start(1) :]}")
    script = re.match(r""""([^"]+)"|'([^']+)'|(\S+)""", _statement(arguments, "Nb"))
    if not script:
        return ""
    path = script[1] or script[2] or script[3]
    path = json.dumps(path if path.endswith((".py", ".ipy", ".ipynb")) else f"{path}.py", ensure_ascii=False)
    return f'globals().update(__import__("runpy").run_path({path}, run_name="__main__"))'


def _system(command: str) -> str:
    """Return a shell command that starts Python. Any other, such as `pip install`, gives nothing."""
    if not _STARTS_PYTHON.search(command):
        return ""
    command = re.sub(r" {2,}", " ", command.replace("{sys.executable}", "python").strip())
    return f'__import__("os").system({json.dumps(command, ensure_ascii=False)})'


def _commented(source: str) -> str:
    return "\n".join(f"# {line}" for line in source.split("\n"))


def parses(code: str) -> bool:
    """Return whether text is valid Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
