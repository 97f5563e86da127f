"""What `codex exec` prints as text: blocks under a timestamp or, in later versions, under a bare heading."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial

from fairjudge.readers import prose
from fairjudge.readers.rebuild import patches
from fairjudge.readers.rebuild.calls import ToolCall
from fairjudge.readers.transcript import Transcript

NAME = "codex-exec"
_BANNER = re.compile(
    r"^(?:\[[\d:T-]+\] )?(?:OpenAI Codex v\S+.*\n)?-{8} *\nworkdir: .*\n(?:.*\n){0,3}?model: ", re.MULTILINE
)
_STAMP = re.compile(r"\[\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\] ?")
_HEADING = re.compile(
    r"(?:user|thinking|codex|exec|file update:?|apply patch|tokens used|Plan update)$|apply_patch\(.*:$|ERROR: "
    r"| (?:succeeded|exited -?\d+) in [\w. ]+:$|collab: [A-Z]\w+$|mcp: \S+/\S+ \(?\w+\)?$|tool [\w-]+\.[\w-]+\("
)
_TOOL = re.compile(r"mcp: \S+/(\S+) started$|tool [\w-]+\.([\w-]+)\((.*)\)$")
_VERDICT = re.compile(
    r"(?:^| )(?:succeeded|exited (-?\d{1,18})|(declined|failed))(?: in [\w. ]{1,20})?: *$\n?", re.MULTILINE
)
_FOLDER = re.compile(r" in ((?:/|[A-Za-z]:\\)[^\n'\"]*)$", re.MULTILINE)
_FILE = re.compile(r"^([AMD]) ((?:/|[A-Za-z]:\\).*?|[\w./-]+\.\w+)(?: -> (.+?))? *$\n?", re.MULTILINE)


def recognise(start: str) -> bool:
    return bool(_BANNER.search(prose.clean(start[:20_000])))


def _blocks(lines: Iterable[str]) -> Iterator[str]:
    block: list[str] = []
    stamped = None  # settled by the banner, since a program's output can look like either kind of heading
    for line in map(prose.clean, lines):
        stamp = _STAMP.match(line)
        if stamped is None and (stamp or line.rstrip() == "user"):
            stamped = bool(stamp)
        if stamp if stamped else stamped is False and _HEADING.match(line.rstrip()):
            yield "\n".join(block)
            block = [(line[stamp.end() :] if stamp else line).rstrip()]
        else:
            block.append(line)
    yield "\n".join(block)


def read(lines: Iterable[str]) -> Transcript:
    transcript = Transcript(NAME, is_stream=True)
    transcript.workspace.keeps_folder = False
    waiting: deque[ToolCall] = deque()
    diffs_only = False  # the latest versions print no patch, only the diff of the whole turn after any block
    for block in _blocks(lines):
        diffs_only |= block.startswith("apply patch\n")
        block, marker, diff = block.partition("\ndiff --git ") if diffs_only and not waiting else (block, "", "")
        heading, _, body = block.partition("\n")
        if heading in ("user", "User instructions:"):
            transcript.prompt(body)
        elif heading in ("thinking", "codex"):
            transcript.say(body, thinking=heading == "thinking")
        elif heading == "exec" or heading.startswith("exec "):
            waiting.append(_add_command(transcript, block[5:]))
        elif heading == "file update" or heading.startswith("apply_patch auto_approved"):
            waiting.append(transcript.call("apply_patch", {"patch": _as_envelope(body)}))
        elif heading.startswith("collab: "):
            transcript.skip("`codex exec` does not print its subagents' calls; their rollouts have them")
        elif tool := _TOOL.match(heading):
            transcript.call(tool[1] or tool[2], tool[3])
        elif heading.startswith("ERROR: "):
            transcript.stop(heading.removeprefix("ERROR: "))
        elif transcript.agent is None and (model := re.search(r"^model: (.+)", block, re.MULTILINE)):
            transcript.agent = model[1].strip()
            transcript.workspace.start_in(next(iter(re.findall(r"^workdir: (.+)", block, re.MULTILINE)), None))
        if waiting and heading not in ("thinking", "codex") and (verdict := _VERDICT.search(block)):
            call = waiting[-1] if heading.startswith(("exec", "apply_patch(")) else _answered(waiting, block)
            waiting.remove(call)
            transcript.reply(block[verdict.end() :], to=[call], ok=not verdict[2] and not int(verdict[1] or 0))
        elif heading in ("thinking", "codex"):
            waiting.clear()
        if marker:
            transcript.then(partial(patches.settle, diff=diff + "\n"))
    return transcript


def _answered(waiting: deque[ToolCall], block: str) -> ToolCall:
    """Return the call that a result repeats, else the oldest.

    A command that could not be started never gets a result.
    """
    repeated = (call for call in waiting if block.startswith(f"{call.arguments.get('command')} "))
    return max(repeated, key=lambda call: len(call.arguments["command"]), default=waiting[0])


def _add_command(transcript: Transcript, block: str) -> ToolCall:
    verdict = _VERDICT.search(block)
    text = block[: verdict.start()] if verdict else block
    folders = list(_FOLDER.finditer(text))
    if not folders:
        return transcript.call("shell", {"command": text})
    return transcript.call("shell", {"command": text[: folders[-1].start()]}, folder=folders[-1][1].strip())


def _as_envelope(body: str) -> str:
    parts = _FILE.split(body + "\n")
    rows = [patches.ENVELOPE]
    for letter, path, target, text in zip(parts[1::4], parts[2::4], parts[3::4], parts[4::4], strict=True):
        rows.append(f"*** {({'A': 'Add', 'M': 'Update', 'D': 'Delete'})[letter]} File: {path}")
        rows += [f"*** Move to: {target}"] if target else []
        rows += [f"+{line}" if letter == "A" else line for line in text.rstrip("\n").split("\n") if letter != "D"]
    return "\n".join([*rows, "*** End Patch"])
