"""Code that a script starts by name: another of the run's files, a command line, or a string."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress

from fairjudge.core.errors import InputError
from fairjudge.core.run import Invocation
from fairjudge.linters.flow import ir, operators, unknown_calls
from fairjudge.linters.flow.lattice import join_all
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import NONE, Api, Const, Map, Scope, Seq, Value, constant, options, unknown
from fairjudge.linters.library.call import Call, does

_DEEPEST = 4


def _own_script(m: Machine, word: str) -> str | None:
    ending = "/" + posixpath.normpath(word.rpartition("*")[2]).lstrip("./")
    return min((name for name in m.sources.files if f"/{name}".endswith(ending)), key=len, default=None)


def _start(m: Machine, word: str, args: Sequence[str]) -> Value:
    script = _own_script(m, word)
    if script and script != m.script and m.started < _DEEPEST:
        m.started += 1
        try:
            with suppress(InputError):
                return m.start(script, Invocation(args=tuple(args), env=m.invocation.env))
        finally:
            m.started -= 1
    return unknown_calls.call(m, f"the program `{word}` could not be followed", "add it to the run", [], own=True)


@does("run_path")
def _run_path(m: Machine, c: Call) -> Value:
    def variables(path: Value) -> Value:
        name = operators.pattern(path)
        found = _start(m, name.replace(".", "/") + ".py" if c.name.endswith("module") else name, ())
        return Map(dict(found.slots)) if isinstance(found, Scope) else found

    return join_all(map(variables, options(c.get(0) or NONE)))


@does("command")
def _command(m: Machine, c: Call) -> Value:
    for line in options(c.get(0, "args", "command") or NONE):
        if isinstance(line, Seq):
            words = [operators.pattern(word) for word in line.items.all]
        else:
            words = shlex.split(re.sub("[\"'\\\\]", "", operators.pattern(line)))
        for place, word in enumerate(words):
            if word.endswith((".py", ".ipynb")) and not {"pytest", "cp", "cat", "rm", "wget", "curl"} & set(words):
                _start(m, word, words[place + 1 :])
            elif words[place - 1] == "-m" and _own_script(m, module := word.replace(".", "/") + ".py"):
                _start(m, module, words[place + 1 :])
        if words and all(word == "*" for word in words[:2]) and not m.schema.options_open:
            unknown_calls.call(m, "the command that is started is not known", "write it out", [], own=True)
    return unknown()


@does("builtins.exec", "builtins.eval")
def _execute(m: Machine, c: Call) -> Value:
    code = c.get(0) or NONE
    if script := next((name for name, text in m.sources.files.items() if text == constant(code)), None):
        m.run(m.sources.code(script))  # `exec(open("prepare.py").read())`
        return NONE
    return _not_read(m, c, "code in a string is not followed", "write it as ordinary code", operators.pattern(code))


@does("builtins.__unparsed__")
def _unparsed(m: Machine, c: Call) -> Value:
    """Follow the call that stands for a notebook's code that is not Python: see `flow/source.py`."""
    return _not_read(m, c, "this is not valid Python", "mend that cell", constant(c.args[0]))


def _not_read(m: Machine, c: Call, why: str, remedy: str, text: str) -> Value:
    """Record code that could not be read.

    Code that is only known by its words may use, and change, each variable that they name.
    """
    words = dict.fromkeys(re.findall(r"\w+", text))
    values = [m.evaluate(ir.Name(c.at, word)) for word in words]
    values = [value for value in values if not isinstance(value, Api)]
    values += [Const(word) for word in words if word in m.schema.protected]
    result = unknown_calls.call(m, why, remedy, values, own=text == "*" and c.name.endswith("exec"))
    if m.unknown and m.unknown[0] == c.at:
        m.unknown[1]()
    return result
