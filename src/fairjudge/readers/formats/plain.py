"""Scripts with a `.md`, `.txt` or `.log`. Words are told from output as far as the text allows."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Literal

from fairjudge.core.errors import InputError
from fairjudge.core.notebooks import cells
from fairjudge.core.run import Step
from fairjudge.readers import log_text, names, prose
from fairjudge.readers.lenient_json import dig, mapping, objects, text_of
from fairjudge.readers.rebuild.outputs import program_ok
from fairjudge.readers.transcript import Transcript

NAME = "plain"
_Part = Literal["task", "words", "answer", "call", "command", "output", "code"]
_SPEAKERS: dict[_Part, str] = {
    "task": r"user|human|system|task(?: description)?|prompt|instructions?|research problem",
    "answer": r"final (?:answer|report|summary|response)",
    "words": r"assistant|agent|ai|thought|thinking|reasoning|reflection|(?:research )?plan(?: and status)?|fact check",
    "call": r"action(?: input)?|tool[ _](?:call|use)|command",
    "output": (
        r"observation|(?:(?:program|script|tool|execution|console|terminal|command)[ _])?output"
        r"|(?:tool|execution)[ _]result|tool|stdout|stderr"
    ),
}
_WHO = "|".join(f"(?P<{part}>{pattern})" for part, pattern in _SPEAKERS.items())
_STAMP = re.compile(
    r"\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[\d.,:+Z]*\]?[ |-]*(?:\[?(?:INFO|DEBUG|WARNING|ERROR)\]?[ :|-]+)?"
)
_MARKER = re.compile(
    rf"(?P<open>#+ *|[=-]{{2,}} *|\[)?\**(?:{_WHO})(?: \d+)?\**(?P<close>:\**|\]:?| *[=-]{{2,}}$|$) ?", re.IGNORECASE
)
_AGENTS_TURN = re.compile(r"^(?:#+ *)?\**(?:assistant|thought|observation)(?: \d+)?\**(?::|$)", re.I | re.MULTILINE)
_FENCE = re.compile(r"(`{3,}+|~{3,}+) *+([\w+-]*+)[^`]*+$")
_HEADING = re.compile(r"#{1,6} \w|Step \d+\b")
_COMMAND = re.compile(r"(?:\(\S+\) )?(?:[\w.-]+@[\w.-]+:\S*[$#]|\$) +(?=[a-zA-Z./])|>+ +(?=python)")
_MEASURE = re.compile(r"[\w\[(][^:=]{0,60}[:=] *[-+\[({]*\d[\d.e+-]*%?")
_PRINTED = re.compile(
    r"Traceback \(most|\s+File \"|[\w.]*(?:Error|Exception|Warning)(?::|$)|\S+:\d+: \w*Warning"
    r"|\[(?:LightGBM|\d+)\]|Epoch \d+[/: ]"
    r"|.{0,60}\d+%\||\s*precision\s+recall|\[exit code|(?:Saved|Wrote) \S+(?: \S+){0,3}[^.]$"
)
_PROSE = {
    *("i", "i'll", "i'm", "i've", "we", "we'll", "my", "our", "is", "are", "was", "were", "will", "should", "let"),
    *("let's", "has", "have", "which", "because", "so", "now", "that", "this"),
}


def add_file(transcript: Transcript, path: Path, *, alone: bool = False, in_project: bool = False) -> None:
    """Add a text file. A README, like a project's guides and reports, is all words: nothing that it shows has run."""
    role = names.text_role(path)
    is_guide = in_project and role in ("words", "report") and path.suffix.lower() in (".md", ".markdown")
    if role == "readme" or (is_guide and not _is_log(path)):
        words = prose.split_code(prose.clean(prose.unfenced("\n".join(log_text.lines(path)))))[0]
        transcript.say(words, "thought" if role == "words" else "answer")
    elif role == "task" and not alone:
        transcript.prompt("\n".join(log_text.lines(path)))
    elif role == "output" and not alone and not any(_MARKER.match(line) for line in log_text.head(path).split("\n")):
        _add_output(transcript, "\n".join(log_text.lines(path)))
    else:
        is_report = role == "report"
        add_text(
            transcript,
            log_text.lines(path),
            is_console=path.suffix.lower() not in (".md", ".markdown") and not is_report,
            is_report=is_report,
        )


def _is_log(path: Path) -> bool:
    """Return whether Markdown tells what an agent did: by its name, or as it marks the agent's turns."""
    return names.is_log(path) or bool(_AGENTS_TURN.search(log_text.head(path)))


def add_text(
    transcript: Transcript, lines: Iterable[str], *, is_console: bool = False, is_report: bool = False
) -> None:
    """Add a log. In a console log, unmarked lines that look printed are output; in a report they are the agent's."""
    action = ""
    for (part, _), group in groupby(_label(lines, is_console, is_report), key=lambda row: row[:2]):
        text = "\n".join(row[2] for row in group).strip("\n")
        if not text.strip():
            continue
        if part == "task":
            transcript.prompt(text)
        elif part == "command":
            transcript.call("bash", {"command": text})
        elif part == "call":
            name, _, arguments = text.strip().partition("\n")
            if re.match(r"python|bash |cat |ls\b|cd ", name):
                transcript.call("bash", {"command": text})
            elif mapping(text) or action:
                transcript.call(action or "tool", text.strip())
            elif arguments or "(" in name:
                transcript.call(name.partition("(")[0], arguments.strip() or name.partition("(")[2].removesuffix(")"))
            else:
                action = name
                continue
        elif part == "output":
            _add_output(transcript, text, action)
        else:
            transcript.say(text, "answer" if part == "answer" or is_report else "thought")
        action = ""


def _add_output(transcript: Transcript, text: str, action: str = "") -> None:
    if action:
        transcript.call(action, None)
    if transcript.is_waiting:
        transcript.reply(text)
    else:
        transcript.add(Step(role="output", kind="execution", text=text, ok=program_ok(text)))


def _label(lines: Iterable[str], is_console: bool, is_report: bool) -> Iterator[tuple[_Part, int, str]]:
    """Yield each line's part, the number of the section that it is in, and its text without the marker."""
    part: _Part = "words"
    section, fence, previous, after_blank, has_text, marked = 0, "", "", False, False, False
    fenced: _Part = "words"
    for line in lines:
        if not line.isprintable():
            line = prose.as_displayed(line)
        bare = line.strip()
        if fence:
            closes = bare.startswith(fence) and not bare.strip(fence[0])
            if fenced == "output" and (command := _COMMAND.match(line)):
                yield "command", (section := section + 1), line[command.end() :]
            elif not closes or fenced in ("words", "answer", "task"):
                yield fenced, section, line
            if closes:
                fence, part = "", "words" if part in ("output", "call") else part
            continue
        if opening := _FENCE.match(bare):
            fence, language = opening[1], opening[2].lower()
            fenced = _fenced_part(part, language, previous, is_report)
            if fenced in ("words", "answer", "task"):
                yield fenced, section, line
            previous = ""
            continue
        if stamp := _STAMP.match(line):
            line, marked = line[stamp.end() :], marked and part != "words"  # a new record ends the agent's
        marker = _MARKER.match(line.replace("\xa0", " "))
        if marker and (marker["open"] or marker["close"]) and not (is_report and not marker["task"]):
            speaker = next(name for name in _SPEAKERS if marker[name])
            keeps_heading = speaker == "words" and not re.match(r"assistant|agent|ai", marker[speaker], re.IGNORECASE)
            section += not (keeps_heading and part == "words")
            part, line, has_text, marked = speaker, line if keeps_heading else line[marker.end() :], False, True
        elif (command := _COMMAND.match(line)) and part != "task":
            yield "command", (section := section + 1), line[command.end() :]
            part, has_text, after_blank, marked = "output", False, False, False
            continue
        elif part in ("task", "output", "call") and _ends_section(line, part, after_blank and has_text, marked):
            part, section, marked = "words", section + 1, False
        elif part == "words" and is_console and not (marked and not after_blank) and _looks_printed(line):
            part, marked = "output", False
        yield part, section, line
        after_blank, has_text, previous = not bare, has_text or bool(line.strip()), bare or previous


def _fenced_part(part: _Part, language: str, previous: str, is_report: bool) -> _Part:
    if part in ("task", "output", "call"):
        return part
    if language in prose.SHELL and not is_report:
        return "command"
    if language in ("output", "console", "stdout", "stderr", "shell-session", "terminal"):
        return "output"
    # A report can put any figures in a fence; a log that says "Output:", or shows the command, shows a run.
    introduced = re.search(
        r"\b(?:output|prints?|printed|stdout|stderr|ran|running|run|traceback|log)\b.{0,60}:\**$", previous[-200:], re.I
    )
    return (
        "output" if language in ("", "text", "txt", "log") and not is_report and (introduced or not previous) else part
    )


def _ends_section(line: str, part: _Part, after_gap: bool, marked: bool) -> bool:
    if _HEADING.match(line) and (part != "task" or not line.startswith("###")):
        return part != "task" or after_gap
    if part == "task":
        return after_gap and bool(re.match(r"I\b|Let me\b|First,? I\b|OK\b|Okay\b", line))
    if (marked and not after_gap) or line[:1].isspace() or len(line.split(None, 5)) < 5:
        return False
    return (_has_prose(line) or (line.rstrip().endswith(".") and not _MEASURE.match(line))) and not _PRINTED.match(line)


def _has_prose(line: str) -> bool:
    return not _PROSE.isdisjoint(line.lower().split())


def _looks_printed(line: str) -> bool:
    if _PRINTED.match(line):
        return True
    return (
        bool(_MEASURE.match(line))
        and not _has_prose(line)
        and not line.rstrip().endswith(".")
        and not re.match(r"\d+[.)] |Step ", line)
    )


def add_notebook(transcript: Transcript, name: str, text: str) -> None:
    """Add a notebook's Markdown cells as words, and its saved outputs as program output."""
    try:
        parsed = cells(name, text)
    except InputError:
        return  # reported where the code is read
    for (_, kind, source), cell in zip(parsed, objects(mapping(text).get("cells")), strict=False):
        if kind == "markdown":
            transcript.say(source)
        for output in objects(cell.get("outputs")):
            shown = (
                output.get("text")
                or dig(output, "data", "text/plain")
                or f"{output.get('ename', '')}: {output.get('evalue', '')}".strip(": ")
            )
            joined = "".join(map(text_of, shown)) if isinstance(shown, list) else text_of(shown)
            transcript.add(Step(role="output", kind="execution", text=joined, ok=output.get("output_type") != "error"))
