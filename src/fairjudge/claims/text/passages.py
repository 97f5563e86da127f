"""Cut an agent's prose into sentences and table rows, each of which knows the headings above it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

# A longer stretch with no full stop is cut, which bounds both a quote and the work of matching it.
LONGEST = 600

_HEADING = re.compile(r"(#{1,6})\s+(\S.*)")
_BOLD_LINE = re.compile(r"(?:\*\*|__)([^*_]{1,80})(?:\*\*|__):?")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,2}[.)])\s+(?:\[[ xX]\]\s+)?")
_LABEL = re.compile(r"\*\*([^*]{1,60}?)(?:[:.]\*\*|\*\*\s?:)|([A-Za-z][\w /-]{1,40}):\s")
_RULE = re.compile(r"[\s|:=+-]*")
_FENCE = re.compile(r"(?:```|~~~)+\s*([\w+-]*)")
_PROSE_FENCES = {"markdown", "md"}
_SETTINGS_FENCES = {"yaml", "yml", "toml", "ini", "json", "gherkin", "feature"}
# Not a row of dots that leads to a value, nor a question with its answer on the same line.
_SENTENCE_END = re.compile(
    r"[.!?](?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\bal.)(?<!\bapprox.)(?<!\.{4})(?!\s{1,3}(?:→|->) ?A:)"
    r"[*)\"”]{0,3}\s+(?:\d{1,2}\.\s+)?"
)
_CODE = re.compile(
    r"(?:import \w|from [\w.]+ import |def \w+\(|class \w+[:(]|return\b|print\("
    r"|for \w+(?:, \w+)* in .*:$|if .*[=(\[].*:$"
    r"|[\w.]+(?:\[[^\]]*\]|, \w+)* [-+*/]?= .*[(\[]|[\w.]+\(.*\)$)"
)


@dataclass(frozen=True, kw_only=True, slots=True)
class Passage:
    text: str  # verbatim
    offset: int
    headings: tuple[str, ...] = ()  # outermost first, down to the label that leads its list or line
    item: bool = False  # in a list
    title: bool = False  # it is itself a heading
    cells: tuple[str, ...] = ()  # of a table row
    columns: tuple[str, ...] = ()  # the table's header; empty for the header itself


def _lines(text: str, settings: bool) -> Iterator[tuple[int, str]]:
    """Each line outside a block of code, with its offset. A line of code, like a fence, is given as a blank."""
    in_code, in_prose, in_settings = False, False, False
    for match in re.finditer(r"^.*$", text, re.MULTILINE):
        line = match[0].strip()
        fence = _FENCE.fullmatch(line[:40])
        if in_settings and not fence:
            yield match.start(), match[0]
            continue
        if fence and (in_code or in_settings):
            in_code = in_settings = False
        elif fence and settings and fence[1].lower() in _SETTINGS_FENCES:
            in_settings = True
        elif fence and (fence[1].lower() in _PROSE_FENCES or (in_prose and not fence[1])):
            in_prose = bool(fence[1])
        elif fence:
            # A block with no language may hold results; its lines are told from code one by one.
            in_code = fence[1].lower() not in ("", "text", "txt", "plaintext", "output")
        yield match.start(), "" if fence or in_code or _CODE.match(line[:LONGEST]) else match[0]


def _unwrapped(text: str, settings: bool) -> Iterator[tuple[int, str]]:
    """Lines, with those that only continue a wrapped sentence joined to it."""
    start, end, open_ended = 0, 0, False
    for offset, line in _lines(text, settings):
        words = line.strip()
        if not (open_ended and (words[:1].islower() or words.startswith("(")) and not _LABEL.match(words)):
            yield start, text[start:end]
            start = offset
        end = offset + len(line)
        # A short line may be a title or an item, unless it reads like the start or the middle of a sentence.
        in_sentence = len(words.split(maxsplit=4)) > 3 and (words[0].isupper() or start < offset)
        open_ended = (len(words) > 40 or in_sentence) and words[-1] not in ".!?:|" and not words.startswith("#")
    yield start, text[start:end]


def _sentences(line: str) -> Iterator[tuple[int, str]]:
    start = 0
    for end, resume in [
        *((m.start() + len(m[0].split()[0]), m.end()) for m in _SENTENCE_END.finditer(line)),
        (len(line), 0),
    ]:
        while start < end:
            stop = end if end - start <= LONGEST else max(line.rfind(" ", start, start + LONGEST), start + LONGEST // 2)
            piece = line[start:stop]
            if piece.strip():
                yield start + len(piece) - len(piece.lstrip()), piece.strip()
            start = stop
        start = resume


class _Outline:
    """The headings that are open at a point in a text. A deeper one has a greater rank."""

    BOLD, LEAD_IN, ITEM = 7, 8, 9

    def __init__(self) -> None:
        self._open: list[tuple[int, str]] = []

    def close(self, rank: int) -> None:
        self._open = [heading for heading in self._open if heading[0] < rank]

    def open(self, rank: int, title: str) -> None:
        self.close(rank)
        self._open.append((rank, title[-120:]))

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(title for _, title in self._open[-6:])


def with_next_sentence(heading: str, text: str) -> str:
    """Return a heading or bold label of the text with the sentence below it, and any other passage as it is."""
    for own, following in pairwise(passages(text)):
        if own.text == heading and (own.title or _BOLD_LINE.fullmatch(heading)):
            whole = text[own.offset : following.offset + len(following.text)]
            return heading if following.title or len(whole) > LONGEST else whole
    return heading


def passages(text: str, *, settings: bool = False) -> Iterator[Passage]:
    """With `settings`, blocks of YAML and the like are read too: a specification may give its requirements so."""
    outline = _Outline()
    columns: tuple[str, ...] = ()
    led_in = False  # the last line was a label alone, so the next belongs to it even if it is no list
    for offset, line in _unwrapped(text, settings):
        words = line.strip()
        indent = len(line) - len(line.lstrip())
        offset += indent
        if _RULE.fullmatch(words):
            columns = columns if words else ()
            if words and "|" not in words and not led_in:
                outline.close(2)
            continue
        if words.count("|") > 1 and (words.startswith("|") or columns) and len(words) <= LONGEST:
            cells = tuple(cell.strip() for cell in words.removeprefix("|").removesuffix("|").split("|"))
            yield Passage(text=words, offset=offset, headings=outline.titles, cells=cells, columns=columns)
            columns = columns or cells
            continue
        columns = ()
        if heading := _HEADING.match(words):
            outline.open(len(heading[1]), heading[2])
            if len(words) <= LONGEST:
                yield Passage(text=heading[2], offset=offset + heading.start(2), headings=outline.titles, title=True)
            continue
        bullet = _BULLET.match(words)
        rank = outline.ITEM + indent if bullet else outline.BOLD if _BOLD_LINE.fullmatch(words) else outline.LEAD_IN
        if bullet or not led_in or _LABEL.match(words):
            outline.close(rank)
        if bullet:
            offset, words = offset + bullet.end(), words[bullet.end() :]
        label = _LABEL.match(words)
        headings = (*outline.titles, label[1] or label[2]) if label else outline.titles
        sentence, title = "", rank == outline.BOLD and len(words.split()) < 7
        for start, sentence in _sentences(words):
            yield Passage(text=sentence, offset=offset + start, headings=headings, item=bool(bullet), title=title)
        short = len(words.split()) < 7
        led_in = sentence.rstrip("*_ ").endswith(":") or title
        if led_in or (bullet and short):
            outline.open(rank, sentence)
