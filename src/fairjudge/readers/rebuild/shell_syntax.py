"""Cutting a shell script into its simple commands. Control flow is flattened, and nothing is evaluated."""

import re
from dataclasses import dataclass, field

_QUOTED = r"""\$'(?:[^'\\]|\\.)*+'|'[^']*+'|"(?:[^"\\]|\\.)*+"|\\."""
_TOKEN = re.compile(
    r"(?P<skip>[ \t\r]+|\\\n|\#[^\n]*|\d?>&[\d-])|(?P<redirect><<<|<<-?|<|[\d&]?>>|[\d&]?>\|?)"
    r"|(?P<end>&&|\|\||\|&?|[;&\n()])"
    rf"""|(?P<word>(?:{_QUOTED}|\$\((?:[^()]|\([^()]*+\))*+\)|`[^`]*+`|[^\s'"\\;&|<>()])++)|(?P<stray>.)""",
    re.DOTALL,
)
_QUOTES = re.compile(_QUOTED, re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", "'": "'", '"': '"'}


@dataclass(slots=True)
class SimpleCommand:
    words: list[str] = field(default_factory=list)
    target: str | None = None  # where `>` or `>>` sends its output
    appends: bool = False
    input: str | None = None  # a heredoc
    input_file: str | None = None
    expands: bool = False  # the shell puts values into the heredoc
    background: bool = False
    piped: bool = False  # its output goes to the next command


def unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), text)


def _unquote(word: str) -> str:
    def plain(found: re.Match[str]) -> str:
        quoted = found[0]
        if quoted[0] == "$":
            return unescape(quoted[2:-1])
        if quoted[0] == '"':
            return re.sub(r'\\([$`"\\])|\\\n', r"\1", quoted[1:-1])
        return quoted[1:-1] if quoted[0] == "'" else quoted[1].strip("\n")

    return _QUOTES.sub(plain, word)


def parse(script: str) -> list[SimpleCommand]:
    commands = [SimpleCommand()]
    heredocs: list[tuple[SimpleCommand, str, str]] = []
    redirect, position = None, 0
    while token := _TOKEN.match(script, position):
        position, command = token.end(), commands[-1]
        if token.lastgroup == "redirect":
            redirect = token[0]
        elif token.lastgroup == "word":
            if redirect is None:
                command.words.append(_unquote(token[0]))
            elif redirect in ("<<", "<<-"):
                heredocs.append((command, redirect, token[0]))
            else:
                _redirect(command, redirect, _unquote(token[0]))
            redirect = None
        elif token.lastgroup == "end":
            command.piped, redirect = token[0] in ("|", "|&"), None
            command.background = token[0] == "&"
            commands.append(SimpleCommand())
            while token[0] == "\n" and heredocs:
                position = _read_heredoc(script, position, *heredocs.pop(0))
    return [command for command in commands if command.words or command.target]


def _redirect(command: SimpleCommand, operator: str, word: str) -> None:
    if operator == "<<<":
        command.input = f"{word}\n"
    elif operator == "<":
        command.input_file = word
    elif not operator.startswith("2") and not word.startswith("/dev/"):
        command.target, command.appends = word, operator.endswith(">>")


def _read_heredoc(script: str, start: int, command: SimpleCommand, operator: str, word: str) -> int:
    delimiter = _unquote(word)
    indent = r"\t*" if operator == "<<-" else ""
    end = re.compile(rf"^{indent}{re.escape(delimiter)}[ \r]*$", re.MULTILINE).search(script, start)
    body = script[start : end.start() if end else len(script)]
    if indent:
        body = re.sub(r"(?m)^\t+", "", body)
    if delimiter == word:
        command.expands = bool(re.search(r"(?<!\\)(?:\$[A-Za-z_{(]|`)", body))
        body = re.sub(r"\\([$`\\])|\\\n", r"\1", body)
    command.input = body
    return min(end.end() + 1, len(script)) if end else len(script)
