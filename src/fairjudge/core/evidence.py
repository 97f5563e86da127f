"""Where a fact can be seen: a stretch of code, or words from the run."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Span:
    """A stretch of one of a run's files. Lines count from 1 and columns from 0, as in libcst."""

    file: str
    line: int
    end_line: int
    column: int = 0
    end_column: int = 0
    cell: int | None = None  # in a notebook, from 1; lines then count within the cell
    excerpt: str = ""  # the source lines, so that a report needs no access to the run

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}" if self.cell is None else f"{self.file}:cell {self.cell}:{self.line}"


@dataclass(frozen=True, kw_only=True)
class Quote:
    """Words that occur verbatim in `Run.steps[step]`, or else in `Run.files[file]`."""

    text: str
    step: int | None = None  # index into Run.steps
    file: str | None = None
    line: int | None = None

    @property
    def where(self) -> str:
        if self.step is None:
            return f"{self.file}:{self.line}" if self.file else "by a reviewer's account"
        return f"step {self.step}"
