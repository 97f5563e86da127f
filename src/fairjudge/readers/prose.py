"""Cleaning logged text, and telling words from fenced code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][A-Z0-9]|[=>78M])?")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_IMPORT = re.compile(r"^(?:import \w|from [\w.]+ import )", re.MULTILINE)
_IMPORTED = re.compile(r"^[ \t]*+(?:from +([\w.]++) +)?import +(\([^()]*+\)|[\w., ]++)", re.MULTILINE)
_BAR = re.compile(r"%\||it/s|s/it|ETA\b|[━█]")
_TRAINS = re.compile(r"\.(?:fit\w*|backward|train)\(")
PYTHON = {"python", "python3", "py", "ipython"}
SHELL = {"bash", "sh", "shell", "zsh", "mswea_bash_command"}


def storable(text: str) -> str:
    """Return text with `\\n` line ends, and without the half characters that JSON allows and UTF-8 does not."""
    text = text.replace("\r\n", "\n")
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def clean(text: str) -> str:
    return storable(_ESCAPE.sub("", text) if "\x1b" in text else text)


def as_displayed(output: str) -> str:
    """Return program output as a terminal shows it: a progress bar keeps its last state only."""
    output = clean(output)
    if "\r" not in output and "%|" not in output:
        return output
    kept: list[str] = []
    bars: dict[str, str] = {}  # by label, the latest state of each bar since the last ordinary line
    for line in re.split(r"[\r\n]", output):
        if bar := _BAR.search(line):
            bars[line[: bar.start()].rstrip("0123456789./ ").partition(":")[0]] = line
        elif line.strip() or not bars:
            kept += [*bars.values(), line]
            bars.clear()
    return "\n".join([*kept, *bars.values()])


@dataclass(frozen=True, slots=True)
class TextBlock:
    text: str
    language: str | None = None  # None outside a fence
    fenced: str = ""  # the text with its fence

    @property
    def is_python(self) -> bool:
        return self.language in PYTHON or (self.language == "" and bool(_IMPORT.search(self.text)))

    @property
    def is_code(self) -> bool:
        return self.is_python or self.language in SHELL or self.language == "diff"


def blocks(text: str) -> Iterator[TextBlock]:
    """Yield Markdown, cut at its fences. A fence may have any indent, and one left open runs to the end."""
    from markdown_it import MarkdownIt  # slow to import

    lines, position = text.split("\n"), 0
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    # The parser is slow, so it is given only the lines that may be fences, and a blank for each of the others.
    outline = "".join(f"{line.strip()}\n" if line.lstrip().startswith(("```", "~~~")) else "\n" for line in lines)
    for token in MarkdownIt("zero").enable("fence").disable("inline").parse(outline.replace("\r", " ")):
        if token.type == "fence" and token.map:
            first, end = token.map[0], starts[token.map[1]] - 1
            inside = text[starts[first + 1] : starts[first + 1 + token.content.count("\n")]]
            yield TextBlock(text[position : starts[first]])
            yield TextBlock(inside, re.split(r"[^\w+-]", token.info.strip())[0].lower(), text[starts[first] : end])
            position = end
    yield TextBlock(text[position:])


def split_code(text: str) -> tuple[str, list[TextBlock]]:
    """Return the words, and the fenced code. A fenced table of results is words: the agent states it."""
    if "```" not in text and "~~~" not in text:
        return text.strip(), []
    parts = list(blocks(text))
    words = "".join(part.fenced or part.text for part in parts if not part.is_code)
    return words.strip(), [part for part in parts if part.is_code]


def unfenced(document: str) -> str:
    """Return a Markdown document without the fence that a model put around all of it."""
    lines = document.strip().split("\n")
    if not re.fullmatch(r"`{3,}\s*(markdown|md)?\s*", lines[0], re.IGNORECASE):
        return document
    fences = [number for number, line in enumerate(lines) if line.lstrip().startswith("```")]
    if len(fences) % 2 == 0:
        del lines[fences[-1]]
    return "\n".join(lines[1:])


def imported(code: str) -> set[str]:
    """Return every name in the imports of some code: packages, modules and what is taken from them."""
    return {name for found in _IMPORTED.findall(code) for name in re.findall(r"\w+", " ".join(found))}


def is_pipeline(code: str) -> bool:
    """Return whether code stands alone and trains a model, as opposed to a snippet or a look at the data."""
    return bool(_IMPORT.search(code) and _TRAINS.search(code))
