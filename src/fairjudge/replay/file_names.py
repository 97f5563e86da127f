"""The names of the files that a piece of code mentions, and of those that it writes. It reads the text alone."""

import ast
import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping

from fairjudge.core.entry_points import is_code
from fairjudge.replay.imports import parse

_FILE_NAME = re.compile(r"(?<![\w.@+-])[\w@+-][\w.@+-]{0,120}\.[A-Za-z]\w{0,11}(?![\w(])")
_SETTING = re.compile(r"""(\w+)["']?[ \t]*[:=][ \t]*["']?([\w./@+-]+\.[A-Za-z]\w*)""")
_SAVES = re.compile(r"to_(csv|parquet|pickle|json|feather|excel|hdf)|(write|sink)_(csv|parquet|table)|dump|save\w*")
_COPIES = {"copy", "copy2", "copyfile", "move", "rename", "replace"}
_PATH_MAKERS = {"Path", "PurePath", "join", "joinpath", "str", "abspath", "getenv", "get"}
_TELLS = {"print", "echo", "debug", "info", "warn", "warning", "error", "critical", "exception", "exit", "write"}
_TELLS |= {"write_text", "exists", "isfile", "is_file", "ignore_patterns"}
_DEEPEST = 8
ANY_FILE = "*"  # stands for a name that the code builds as it runs


def names_in_text(text: str) -> set[str]:
    """Return each word that looks like a file's name, without its folder."""
    return set(_FILE_NAME.findall(text))


class FileNames:
    """`settings` are the texts of configuration files, where code may look its paths up."""

    def __init__(self, source: str, settings: Mapping[str, str]) -> None:
        self._nodes = list(ast.walk(parse(source)))
        self._values = defaultdict[str, list[tuple[int, ast.expr]]](list)  # by variable, option or key
        for name, text in settings.items():
            for key, path in () if is_code(name) else _SETTING.findall(text):
                self._values[key].append((0, ast.Constant(path)))
        for node in self._nodes:
            self._note_values(node)

    def mentioned(self) -> set[str]:
        """Return the names in its strings, and those that it looks up in the settings."""
        return {name for node in self._nodes for name in self._names_in(node)}

    def lines_using(self, name: str) -> list[int]:
        """Return the lines that mention a file, other than in a docstring, a message or a check that it exists."""
        told = {part for node in self._nodes for text in _told(node) for part in _text_parts(text)}
        expressions = (node for node in self._nodes if isinstance(node, ast.expr) and node not in told)
        return sorted(node.lineno for node in expressions if name in self._names_in(node))

    def _names_in(self, node: ast.AST) -> set[str]:
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and "\n" not in node.value:
            return names_in_text(node.value)
        path = self._name(node) if isinstance(node, ast.Subscript | ast.Attribute) else None
        return {posixpath.basename(path)} if path else set()

    def written(self) -> set[str]:
        return set(map(posixpath.basename, self.written_paths()))

    def written_paths(self) -> set[str]:
        """Return as much of each path's end as is spelled out."""
        paths = (path for node in self._nodes if isinstance(node, ast.Call) for path in _targets(node))
        return {self._name(path) or ANY_FILE for path in paths}

    def _note_values(self, node: ast.AST) -> None:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self._values[_key(target)].append((node.lineno, node.value))
        elif isinstance(node, ast.Call) and _key(node.func) in ("add_argument", "option"):
            option = max(map(_key, node.args), key=len, default="").lstrip("-").replace("-", "_")
            self._values[option] += [(0, word.value) for word in node.keywords if word.arg == "default"]
        elif isinstance(node, ast.arguments):
            for argument, default in zip(reversed(node.args), reversed(node.defaults), strict=False):
                self._values[argument.arg].append((argument.lineno, default))

    def _name(self, node: ast.expr, depth: int = 0) -> str | None:
        """Return the end of a path, if at least its file's name is spelled out."""
        match node:
            case _ if depth > _DEEPEST:
                return None
            case ast.Constant(value=str(path)):
                return path if _FILE_NAME.fullmatch(posixpath.basename(path)) else None
            case ast.JoinedStr(values=[*_, ast.Constant(value=str(end)) as last]) if "/" in end:
                return self._name(last, depth + 1)
            case ast.BinOp(right=last):
                return self._name(last, depth + 1)
            case ast.Call(func=function, args=[*_, last]) if _key(function) in _PATH_MAKERS:
                return self._name(last, depth + 1)
            case ast.Name() | ast.Attribute() | ast.Subscript() if _key(node) and self._values.get(_key(node)):
                nearest_above = min(self._values[_key(node)], key=lambda one: (one[0] > node.lineno, -one[0]))
                return self._name(nearest_above[1], depth + 1)
        return None


def _key(node: ast.expr) -> str:
    """Return the last word of `name`, `a.name`, `a["name"]` or `"name"`."""
    match node:
        case ast.Name(id=word) | ast.Attribute(attr=word) | ast.Constant(value=str(word)):
            return word
        case ast.Subscript(slice=ast.Constant(value=str(word))):
            return word
    return ""


def _targets(call: ast.Call) -> list[ast.expr]:
    """Return the expressions that may give the path to which a call writes."""
    verb, arguments = _key(call.func), [*call.args, *(word.value for word in call.keywords)]
    receiver = [call.func.value] if isinstance(call.func, ast.Attribute) else []
    if verb == "open":
        modes = (one.value for one in arguments if isinstance(one, ast.Constant))
        return [*receiver, *call.args[:1]] if any(mode in ("w", "wb", "wt", "w+", "x", "xb") for mode in modes) else []
    if verb in ("write_text", "write_bytes"):
        return receiver
    if verb in _COPIES and receiver and _key(receiver[0]) in ("os", "shutil"):
        return call.args[1:2]
    return arguments if _SAVES.fullmatch(verb) else []


def _told(node: ast.AST) -> list[ast.expr]:
    """Return the expressions that a node shows to people, or only checks for."""
    match node:
        case ast.Expr(value=ast.Constant() as text) | ast.Assert(msg=ast.expr() as text):
            return [text]
        case ast.keyword(arg="help" | "description" | "epilog", value=text):
            return [text]
        case ast.Raise(exc=ast.Call(args=texts)):
            return texts
        case ast.Call(func=ast.Attribute(attr="exists" | "is_file", value=path), args=[]):
            return [path]
        case ast.Call(func=function, args=texts) if _key(function) in _TELLS:
            return texts
        case ast.Compare(ops=[ast.NotEq() | ast.NotIn()]):
            return [node.left, *node.comparators]
    return []


def _text_parts(node: ast.expr) -> list[ast.expr]:
    """Return an expression and the pieces that its text is put together from, but nothing that a call reads."""
    match node:
        case ast.JoinedStr(values=parts) | ast.Tuple(elts=parts) | ast.List(elts=parts) | ast.Set(elts=parts):
            pass
        case ast.BinOp(left=left, right=right):
            parts = [left, right]
        case ast.Call(func=ast.Attribute(attr="format", value=text)):
            parts = [text]
        case ast.Call(func=function, args=arguments) if _key(function) in _PATH_MAKERS:
            parts = arguments
        case _:
            parts = []
    return [node, *(piece for part in parts for piece in _text_parts(part))]
