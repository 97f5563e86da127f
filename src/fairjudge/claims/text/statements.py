"""Everything that the agent says in a run, in order: its prose, then the comments and docstrings of its code."""

import io
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from fairjudge.claims.text.passages import Passage, passages
from fairjudge.claims.text.plain import NUMBER, Speech
from fairjudge.core.errors import InputError
from fairjudge.core.evidence import Quote
from fairjudge.core.notebooks import cells, is_notebook, without_magics
from fairjudge.core.run import Run

# Working notes, the closing answer, a report on all branches of a search, or a comment in the final code.
Source = Literal["note", "answer", "report", "comment"]

_DOCSTRING = re.compile(r"""[rRuU]?("{3}|'{3})(.*)\1""", re.DOTALL)
_IMPORT = re.compile(r"\b(?:from [\w.]{1,200} )?import .{1,200}")
_FIGURE = re.compile(r"\.\d|\d ?(?:%|p[eot])")
_NOT_PROSE = re.compile(r"[A-Za-z0-9+/]{80}")  # an image that a notebook embeds
_BEFORE, _AFTER = 3, 8  # sentences around a topical one that may tell of the same method, or take it back
_SHORT_PROSE = 10_000  # characters, up to which all of the notes are kept
_DECORATION = " \t#=-*~"


@dataclass(frozen=True, kw_only=True, slots=True)
class Statement:
    quote: Quote
    plain: str
    source: Source
    headings: tuple[str, ...] = ()  # in plain form
    heading: str = ""  # the nearest one that is not its own label, as written
    title: bool = False  # it is itself a heading
    item: bool = False
    topical: bool = True  # if not, it is read only for its figures and for what it says of its neighbours
    cells: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()

    @property
    def closing(self) -> bool:
        return self.source in ("answer", "report")

    @property
    def result_row(self) -> bool:
        """Whether it is a table row of figures, as opposed to one that describes the solution."""
        return any(NUMBER.fullmatch(cell.strip("*+-~\u2212 ")) for cell in self.cells[1:])


def statement_of(passage: Passage, quote: Quote, source: Source, speech: Speech, topical: bool = True) -> Statement:
    return Statement(
        quote=quote,
        plain=speech.plain(" : ".join(passage.cells) or passage.text),
        source=source,
        headings=tuple(map(speech.plain, passage.headings)),
        heading=next((words for words in reversed(passage.headings) if words not in passage.text), ""),
        title=passage.title,
        item=passage.item,
        topical=topical,
        cells=passage.cells,
        columns=passage.columns,
    )


def _prose(run: Run, speech: Speech) -> Iterator[Statement]:
    """All of the closing words. Of long notes: what is topical, what stands near it, and what holds a figure."""
    last, since_topical = len(run.steps) - 1, _AFTER
    whole = sum(len(step.text) for _, step in run.words) <= _SHORT_PROSE
    for index, step in run.words:
        source: Source = "note"
        if step.kind == "report":
            source = "report"
        elif step.kind == "answer" or (step.kind is None and index == last):
            source = "answer"
        own = list(passages(step.text))
        topical = [source != "note" or speech.topical(passage.text) for passage in own]
        for at, passage in enumerate(own):
            since_topical = 0 if topical[at] else since_topical + 1
            near = since_topical <= _AFTER or any(topical[at : at + _BEFORE + 1])
            if whole or near or _FIGURE.search(passage.text):
                yield statement_of(passage, Quote(text=passage.text, step=index), source, speech, topical[at])


def _remarks(code: str) -> Iterator[tuple[int, str]]:
    """Each comment and docstring with its first line, as far as the code can be read."""
    previous = tokenize.NEWLINE
    with suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(io.StringIO(code).readline):
            if token.type == tokenize.COMMENT:
                yield token.start[0], token.string.strip(_DECORATION)
            elif token.type != tokenize.NL:
                starts_line = previous in (tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT)
                if starts_line and token.type == tokenize.STRING and (docstring := _DOCSTRING.fullmatch(token.string)):
                    yield token.start[0], docstring[2]
                previous = token.type


def _notebook_remarks(name: str, text: str) -> Iterator[tuple[int, str]]:
    """Markdown cells and comments, line by line, since that is how the file holds them. Lines are the file's."""
    with suppress(InputError):
        position, line = 0, 1
        for _, kind, source in cells(name, text):
            remarks = [source] if kind == "markdown" else [remark for _, remark in _remarks(without_magics(source))]
            for words in (words for remark in remarks for words in remark.split("\n") if words.strip()):
                # JSON escapes quotes, and perhaps what is not ASCII: keep the longest piece stored as it reads.
                piece = words if words in text else max(re.split(r'["\\]|[^ -~]', words), key=len)
                if (found := text.find(piece, position)) >= 0:
                    position, line = found, line + text.count("\n", position, found)
                    yield line, piece


def _given(run: Run) -> set[str]:
    """Lines of code that the agent was given: the starter's, and those that it read before it wrote them."""
    lines = {line.strip() for text in run.starter.values() for line in text.split("\n")}
    for step in run.steps:
        if (
            step.role == "output"
            and step.kind in ("execution", None)
            and not run.starter
            and "import " not in step.text
        ):
            continue
        if step.role in ("task", "output"):
            lines.update(line.strip() for line in step.text[:100_000].split("\n") if "#" in line or '"""' in line)
        elif step.role == "call" and ("\n" in step.text or "\\n" in step.text):
            break  # the first call long enough to write code
    return lines


def _solution_files(run: Run) -> list[str]:
    """The final script, and the run's modules that it imports. Other scripts are other attempts."""
    code = [name for name in run.files if name.endswith(".py") or is_notebook(name)]
    if run.script not in run.files:
        return code
    reached = [run.script]
    for name in reached:
        imported = set(re.findall(r"\w+", " ".join(_IMPORT.findall(run.files[name]))))
        reached += [other for other in code if other not in reached and _module(other) in imported]
    return reached


def _module(name: str) -> str:
    path = PurePosixPath(name)
    return path.parent.name if path.stem == "__init__" else path.stem


def _comments(run: Run, speech: Speech) -> Iterator[Statement]:
    given = _given(run)
    for name in _solution_files(run):
        text = run.files[name]
        lines = text.split("\n")
        for line, remark in _notebook_remarks(name, text) if is_notebook(name) else _remarks(text):
            counted = 0
            for passage in passages(remark):
                line, counted = line + remark.count("\n", counted, passage.offset), passage.offset
                if line > len(lines) or lines[line - 1].strip() not in given:
                    yield statement_of(passage, Quote(text=passage.text, file=name, line=line), "comment", speech)


def statements(run: Run, speech: Speech) -> list[Statement]:
    said = (*_prose(run, speech), *_comments(run, speech))
    return [statement for statement in said if not _NOT_PROSE.search(statement.quote.text)]
