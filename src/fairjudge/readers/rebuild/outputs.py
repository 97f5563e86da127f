"""What a tool's reply says: whether the call worked, and which file text it shows."""

import re

_EXIT = re.compile(
    r"<returncode>(-?\d{1,18})<|\"(?:exit_?code|return_?code)\": ?(-?\d{1,18})"
    r"|^\W{0,3}(?:error: )?(?:(?:the )?(?:command|process|script|program) )?"
    r"(?:(?:completed|finished|exited|failed|ended) (?:with )?)?(?:non-zero )?"
    r"(?:(?:exit|return)[ _]?(?:code|status)|(?<=with )(?:code|status)|exit|exited|rc)\W{1,3}?(-?\d{1,18})\b"
    r"(?:[^\w\n]*$| *[,;(|]| (?:in|after) )",
    re.IGNORECASE | re.MULTILINE,
)
_TRACEBACK = "Traceback (most recent call last)"
_EXCEPTION = re.compile(r"^[\w.]{0,100}(?:Error|Exception|Interrupt)(?::(?! *-?\d+\.\d)|$)", re.MULTILINE)
_DIED = re.compile(
    r"^(?:Killed|Terminated|Aborted|Segmentation fault)\b|: command not found$|: can't open file "
    r"|python[\d.]*: No module named |^\S*sh: .{0,200}(?:No such file or directory|Permission denied|not found|Killed)"
    r"|^\W{0,3}(?:error: )?(?:the )?(?:command|execution|process|script)\b.{0,60}\b"
    r"(?:timed out|was (?:killed|cancell?ed))|^Error executing \w+|\A\W{0,3}(?:timed out|timeout)\b",
    re.MULTILINE | re.IGNORECASE,
)
_SIGNS_OF_DEATH = ("kill", "termin", "abort", "fault", "found", "file", "module", "denied", "time", "cancel", "error")
_STILL_RUNNING = ("running in background", "running in the background", "running with session", "no new output after")
_NOT_RUN = re.compile(
    r"doesn't want to proceed|<tool_use_error>|\b(?:call|command|use|request|action|edit|write)\b.{0,40}"
    r"\b(?:rejected|denied|blocked)|rejected by (?:the )?user|\b(?:was|were) not executed|requested permissions"
    r"|requires approval|permission to use|syntax error near|sandbox (?:denied|error)|Cannot execute multiple",
    re.IGNORECASE,
)
_FAILED = re.compile(
    r"^\W{0,3}(?:\w{0,30}(?:error|exception)\b(?![\w./-]*\.\w)|fail(?:ed|ure)|invalid|cannot|can't|could ?n[o']t"
    r"|unable|ran into|refus|reject|denied)|no replacement was performed|no such file|permission denied"
    r"|read-only file|\[errno |did not (?:appear|match|apply)|does not (?:exist|apply|match)|\bnot found\b|\bno match"
    r"|\b(?:not|must be) unique|multiple (?:occurrences|matches)|introduced new syntax error"
    r"|(?:\bnot|n't) (?:been )?(?:applied|written|saved|made)|\b(?:edit|write|patch|verification) failed"
    r"|already exists.{0,300}cannot|no changes? (?:were |was )?made|\"(?:success|ok)\": ?false|\"error\": ?\"[^\"]"
    r"|hunk.{0,9}failed",
    re.IGNORECASE,
)
_UTILITY_FAILED = re.compile(
    r"^[\w./-]+: .{0,300}(?:No such file|Permission denied|not found|Read-only|cannot |expression #|Is a directory)"
    r"|^(?:error|fatal|failed)\b|^(?:apply_patch verification|Hunk #\d+) failed|^Invalid (?:patch|context)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r" *+(\d{1,18}+)(?:\t|→|\| ?|: ?|$)(.*)")
_PARTIAL = re.compile(
    r"<response clipped>|<elided_chars>|more lines (?:above|below)"
    r"|output of your (?:last command|call to \w+) was too long"
    r"|^[^\w\n#\"']{0,9}(?:\d+ \w+ |(?:output|content|observation|warning:) )?(?:truncated|omitted)\b(?! *[=(,])",
    re.IGNORECASE | re.MULTILINE,
)
_WRAPPING = re.compile(
    r"\A(?:<returncode>\d+</returncode>\s*<output>\n|(?:OBSERVATION|Observation|EXECUTION RESULT of \[\w+\]):\n"
    r"|(?:(?:Chunk ID|Wall time|Exit code|Process exited|Original token count|Total output lines)\b.*\n)+Output:\n)"
    r"|</output>\s*\Z|\n?\[exit(?: code| status)?:? \d+\]\s*\Z"
    r"|^\[(?:The command completed|Current working directory|Python interpreter|Command finished)\b.*\]\n?",
    re.MULTILINE,
)
_PROMPT = re.compile(r"^(?:\(\S+\) )?[\w.-]++@[\w.-]++:\S*[#$](?: .*)?$\n?", re.MULTILINE)
_SPILL = re.compile(
    r"\b(?:(?:full|complete) output (?:has been |was |is )?(?:saved|written) to|for full output see"
    r"|output is being written to):? ([^\s\]]*\w)",
    re.IGNORECASE,
)
_MATCHED_FILE = re.compile(r"^(?:File: (\S+)$|([^\s:]+\.\w+):)", re.MULTILINE)
_ENDS = 4000  # a verdict stands at either end of an output


def _mentions(text: str, *words: str) -> bool:
    """Apply a test that is many times faster than the patterns above, and spares most outputs from them."""
    return any(word in text for word in words)


def exit_code(output: str) -> int | None:
    ends = output if len(output) < 800 else f"{output[:400]}…\n…{output[-400:]}"
    if not _mentions(ends.lower(), "exit", "return", "code", "status", "rc"):
        return None
    codes = [int(found[found.lastindex or 0]) for found in _EXIT.finditer(ends)]
    return codes[-1] if codes else None


def program_ok(output: str | None, stated: bool | None = None) -> bool | None:
    """Return whether a program ran to its end.

    `stated` is the harness's verdict, which a pipe or a `|| true` can mask.
    """
    if output is None or stated is False:
        return stated
    ends = output if len(output) < 2 * _ENDS else f"{output[:_ENDS]}\n{output[-_ENDS:]}"
    lower = ends.lower()
    if _mentions(lower, *_STILL_RUNNING):
        return None
    code = exit_code(output)
    if code not in (None, 0):
        return False
    if stated or code == 0:
        last = _WRAPPING.sub("", output[-_ENDS:]).strip().rpartition("\n")[2]
        return not _EXCEPTION.match(last)
    start = output.rfind(_TRACEBACK)
    crashed = start >= 0 and "Exception ignored" not in output[max(0, start - 300) : start]
    is_terminal = "Terminal Output:" in output[:300] or "Terminal Screen:" in output[:300]
    if is_terminal and not crashed and not _PROMPT.fullmatch(output.rstrip().rpartition("\n")[2]):
        return None  # the prompt has not come back yet
    if start < 0 and _mentions(ends, "Error", "Exception", "Interrupt"):
        crashed = bool(_EXCEPTION.search(ends))
    return not (crashed or (_mentions(lower, *_SIGNS_OF_DEATH) and _DIED.search(ends)) or was_refused(output))


def tool_ok(output: str | None, stated: bool | None = None) -> bool | None:
    """Return whether a write, edit or view worked. Only the reply's first line counts: the rest may quote the file."""
    if output is None or stated is False:
        return stated
    reply = _WRAPPING.sub("", output[:1000]).strip()
    first = reply.partition("\n")[0][:400]
    if first.startswith(("#", '"""', "import ", "from ")):
        return True
    return not (
        _FAILED.search(first) or _NOT_RUN.search(first) or reply.startswith(_TRACEBACK) or exit_code(output[:200])
    )


def utility_ok(output: str | None, stated: bool | None = None) -> bool | None:
    """Return whether a shell command that runs no program worked, where no exit code says so.

    Its output may be any file.
    """
    if output is None or stated is not None:
        return stated
    return not _UTILITY_FAILED.match(_WRAPPING.sub("", output[:1000]).strip())


def was_refused(output: str | None) -> bool:
    """Return whether the harness or the user stopped a command before any of it ran."""
    return bool(output and _NOT_RUN.search(output[:300].strip().partition("\n")[0]))


def spill_file(output: str | None) -> str | None:
    """Return the file that a harness says it sent a long or background output to."""
    ends = "" if not output else output if len(output) < 2 * _ENDS else f"{output[:_ENDS]}\n{output[-_ENDS:]}"
    found = _SPILL.search(ends) if _mentions(ends, "saved to", "written to", "output see") else None
    return found[1] if found else None


def matched_files(output: str) -> set[str]:
    """Return the files whose lines a search through a folder shows."""
    return {heading or prefix for heading, prefix in _MATCHED_FILE.findall(output[:_ENDS])}


def shown_file(output: str) -> str | None:
    """Return the file that a reply displays, without line numbers and the harness's wrapping.

    None if it shows only a part.
    """
    if _PARTIAL.search(output):
        return None
    text = _WRAPPING.sub("", output.split("<system-reminder>")[0])
    if "Terminal Output:" in text[:300] or "Terminal Screen:" in text[:300]:
        screens = _PROMPT.split(text)  # whole only between its own command and the next prompt
        return screens[1] if len(screens) == 3 else None
    lines = text.rstrip("\n").split("\n")
    for header in (0, 1):
        rows = [_NUMBERED.fullmatch(line) for line in lines[header:]]
        if rows and all(rows):
            whole = [int(row[1]) for row in rows if row] == list(range(1, len(rows) + 1)) and len(rows) != 2000
            return "\n".join(row[2] for row in rows if row).rstrip("\n") + "\n" if whole else None
    if lines[0].startswith("```") and lines[-1] == "```":
        lines = lines[1:-1]
    return "\n".join(lines) + "\n" if text.strip() and not text.startswith(("[File: ", "Here's ")) else None
