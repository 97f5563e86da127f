"""The calls in which a log shows the agent opening a certain file."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from fairjudge.core.evidence import Quote
from fairjudge.core.run import Step
from fairjudge.readers.rebuild.programs import unwrap
from fairjudge.readers.rebuild.shell_syntax import parse

_SHOWS = {"cat", "head", "tail", "less", "more", "nl", "tac", "cut", "sort", "uniq", "paste", "join", "diff", "zcat"}
_SHOWS |= {"bat", "column", "od", "xxd", "strings", "csvlook", "csvcut", "csvstat", "comm", "open", "type", "shuf"}
_SEARCHES = {"grep", "egrep", "rg", "sed", "awk", "jq"}  # their first operand is no file
_COPIES = {"cp", "mv", "ln", "rsync"}  # their last operand is not read
_READING_TOOL = re.compile(r"read|view|open|inspect|understand|\bcat\b|copy", re.IGNORECASE)
_WRITING_TOOL = re.compile(r"write|edit|create|patch|replace|insert|append|todo|plan|think|task", re.IGNORECASE)
_LOADS = r"""(?:\bopen|read_\w+|scan_csv|\bload\w*|genfromtxt)\(\s*[rf]?["'][^"'\n]*?"""
_REFUSED = re.compile(r"no such file|not found|does not exist|permission|not permitted|denied|cannot open", re.I)
_LONGEST_CALL = 50_000
_QUOTED = 300


def openings(steps: Sequence[Step], ending: str) -> Iterator[Quote]:
    """Yield each call that read a file whose path has this ending, unless the reply says that it could not."""
    named = re.compile(rf"(?<![\w.-]){re.escape(ending)}(?![\w-]|\.\w)")
    for index, step in enumerate(steps):
        if step.role == "call" and named.search(step.text) and _reads(step.text[:_LONGEST_CALL], named):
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
    for command in parse(script):
        words = unwrap(command.words)[1]
        program = posixpath.basename(words[0]) if words else ""
        operands = [word for word in words[1:] if not word.startswith("-")]
        read = operands[1:] if program in _SEARCHES else operands[:-1] if program in _COPIES else operands
        read = read if program in (*_SHOWS, *_SEARCHES, *_COPIES) else []
        read += [command.input_file] if command.input_file and program != "wc" else []
        if any(named.search(word) and not word.startswith("!") for word in read):
            return True
        if program.startswith("python") and loads.search("\n".join((*words, command.input or ""))):
            return True
    return False
