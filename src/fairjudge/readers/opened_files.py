"""The calls in which a log shows the agent opening a certain file."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from string import Template

from fairjudge.core.evidence import Quote
from fairjudge.core.run import Step
from fairjudge.readers.rebuild.programs import unwrap
from fairjudge.readers.rebuild.shell_syntax import parse

_SHOWS = {"cat", "head", "tail", "less", "more", "nl", "tac", "cut", "sort", "uniq", "paste", "join", "diff", "zcat"}
_SHOWS |= {"bat", "column", "od", "xxd", "strings", "csvlook", "csvcut", "csvstat", "comm", "open", "type", "shuf"}
_SEARCHES = {"grep", "egrep", "rg", "sed", "awk", "jq"}  # their first operand is no file
_COPIES = {"cp", "mv", "ln", "rsync"}  # their last operand is not read
# Options whose value is no file that is read. For a search, `-e` gives the pattern.
_FILTERS = r"--(?:exclude|include|filter|i?glob|output|target-directory)[\w-]*"
_SEARCH_OPTIONS = re.compile(rf"-[ABCmefg]|--regexp|--expression|{_FILTERS}")
_OPTIONS = {
    "awk": re.compile("-[Fvf]"),
    "rg": re.compile(rf"-[tT]|{_SEARCH_OPTIONS.pattern}"),
    "jq": re.compile("-f"),
    **dict.fromkeys(("grep", "egrep", "sed"), _SEARCH_OPTIONS),
    **dict.fromkeys(("sort", "shuf"), re.compile(rf"-o|{_FILTERS}")),
}
_READING_TOOL = re.compile(r"read|view|open|inspect|understand|\bcat\b|copy", re.IGNORECASE)
_WRITING_TOOL = re.compile(r"write|edit|create|patch|replace|insert|append|todo|plan|think|task", re.IGNORECASE)
_LOADS = r"""(?:\bopen|read_\w+|scan_csv|\bload\w*|genfromtxt)\(\s*[rf]?["'][^"'\n]*?"""
_REFUSED = re.compile(r"no such file|not found|does not exist|permission|not permitted|denied|cannot open", re.I)
_LONGEST_CALL = 50_000
_QUOTED = 300


def openings(steps: Sequence[Step], ending: str) -> Iterator[Quote]:
    """Yield each call that read a file whose path has this ending, unless the reply says that it could not.

    A file that only a wildcard named counts where `head` or `tail` printed its name above its rows.
    """
    named = re.compile(rf"(?<![\w.-]){re.escape(ending)}(?![\w-]|\.\w)")
    heading = re.compile(rf"^==> .*{named.pattern} <==(?=\n.)", re.MULTILINE)
    for index, step in enumerate(steps):
        if step.role == "output" and (shown := heading.search(step.text)):
            yield Quote(text=shown[0][-_QUOTED:], step=index)
        elif step.role == "call" and named.search(step.text) and _reads(step.text[:_LONGEST_CALL], named):
            replies = _replies(steps, index)
            lines = [line for reply in replies for line in reply.text[:_LONGEST_CALL].split("\n")]
            refused = any(_REFUSED.search(line) and (named.search(line) or len(lines) < 3) for line in lines)
            if replies and not refused and not (len(lines) < 3 and all(reply.ok is False for reply in replies)):
                line = next(line for line in step.text.split("\n") if named.search(line))
                start = max(0, line.index(ending) - _QUOTED // 2)
                yield Quote(text=line[start : start + _QUOTED].strip().removeprefix("command: "), step=index)


def _replies(steps: Sequence[Step], index: int) -> list[Step]:
    """Return the output that follows a call, and the calls that were made with it."""
    later = takewhile(lambda step: step.role in ("call", "output"), steps[index + 1 : index + 20])
    outputs: list[Step] = []
    for step in later:
        if step.role == "output":
            outputs.append(step)
        elif outputs:
            break
    return outputs


def _reads(call: str, named: re.Pattern[str]) -> bool:
    tool, _, arguments = call.partition("\n")
    verb = re.search(r"^command: (view|create|str_replace|insert)$", arguments, re.MULTILINE)
    path = re.search(r"^\w*(?:path|file|name|source)\w*: (.*)", arguments, re.MULTILINE | re.IGNORECASE)
    action = verb[1] if verb else tool
    if path and _READING_TOOL.search(action):
        return bool(named.search(path[1]))
    if _WRITING_TOOL.search(action) and re.fullmatch(r"[\w .:-]+", action):
        return False
    loads = re.compile(rf"""{_LOADS}{named.pattern}(?!["'], *(?:mode *= *)?["'][wax])""")
    script = re.sub(r"(?m)^\w+:[ \n]", "", call)
    script = re.sub(r'(?m)^\["(?:[\w/]*sh)", "-\w*c", "(.*)"\]$', lambda found: found[1].replace('\\"', '"'), script)
    if re.search(r"python|ipython|jupyter|cell|code", tool, re.IGNORECASE) and loads.search(script):
        return True
    variables: dict[str, str] = {}
    for command in parse(script):
        assigned, words = unwrap(command.words)
        variables |= assigned
        program = posixpath.basename(words[0]) if words else ""
        read = [Template(word).safe_substitute(variables) for word in _files_read(program, words[1:])]
        read += [command.input_file] if command.input_file and program != "wc" else []
        if any(named.search(word) and not word.startswith("!") for word in read):
            return True
        if program.startswith("python") and loads.search("\n".join((*words, command.input or ""))):
            return True
    return False


def _files_read(program: str, arguments: Sequence[str]) -> list[str]:
    """Return the arguments that name files whose content the program shows, searches or copies."""
    takes_value = _OPTIONS.get(program, _FILTERS)
    operands = [
        word
        for before, word in pairwise(["", *arguments])
        if not word.startswith("-") and not re.fullmatch(takes_value, before)
    ]
    if program in _SEARCHES:
        return operands if {"-e", "-f", "--regexp", "--expression"} & set(arguments) else operands[1:]
    return operands[:-1] if program in _COPIES else operands if program in _SHOWS else []
