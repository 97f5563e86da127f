"""Write the Study's tables and figures into a folder."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from fairjudge.core.errors import InputError
from fairjudge.core.messages import first_few
from fairjudge.report.exports import write_csv
from fairjudge.report.study.grouped import GroupedStudy
from fairjudge.report.study.latex import latex_of
from fairjudge.report.study.shapes import StudyTable
from fairjudge.report.study.tables import study_tables
from fairjudge.store import cannot_write

FIGURE_FORMATS = ("pdf", "svg", "png")
FORMATS = ("csv", "tex", *FIGURE_FORMATS)
USUAL_FORMATS = ("csv", "tex", "pdf", "svg")
COLUMN_WIDTH = 3.3  # inches
_WIDTHS = (3.0, 12.0)
_WRITTEN = ".fairjudge-study.json"  # the files that the last command wrote here, which the next may replace
_NO_DATE = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def write_study(study: GroupedStudy, folder: Path, formats: Sequence[str], width: float) -> list[Path]:
    """Write every table and figure, in place of those that were written here before, and return their paths.

    Raises InputError, with nothing changed, if that would overwrite any other file.
    """
    if unknown := [each for each in formats if each not in FORMATS]:
        raise InputError(f"no format {unknown[0]!r}; choose among {', '.join(FORMATS)}")
    if not _WIDTHS[0] <= width <= _WIDTHS[1]:
        raise InputError(f"a figure's width is from {_WIDTHS[0]:g} to {_WIDTHS[1]:g} inches, not {width:g}")
    tables = study_tables(study)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".study-") as scratch:
            drafts = [*_tables(tables, Path(scratch), formats), *_figures(tables, Path(scratch), formats, width)]
            names, earlier = [draft.name for draft in drafts], _written_before(folder)
            if taken := [name for name in names if name not in earlier and (folder / name).exists()]:
                raise InputError(f"{folder} has other files named {first_few(taken)}; choose another folder")
            for name in earlier:
                (folder / name).unlink()
            (folder / _WRITTEN).write_text(json.dumps(names), encoding="utf-8")
            return [draft.replace(folder / draft.name) for draft in drafts]
    except OSError as error:
        raise cannot_write(folder, error) from error


def _written_before(folder: Path) -> set[str]:
    with suppress(OSError, ValueError, TypeError):
        return {path.name for path in folder.iterdir()}.intersection(json.loads((folder / _WRITTEN).read_bytes()))
    return set()


def _tables(tables: Sequence[StudyTable], folder: Path, formats: Sequence[str]) -> Iterator[Path]:
    for table in tables:
        if "csv" in formats:
            columns = list(dict.fromkeys(name for row in table.rows for name in row))
            write_csv(
                path := folder / f"{table.name}.csv", columns, (tuple(map(row.get, columns)) for row in table.rows)
            )
            yield path
        if "tex" in formats:
            (path := folder / f"{table.name}.tex").write_text(latex_of(table), encoding="utf-8")
            yield path


def _figures(tables: Sequence[StudyTable], folder: Path, formats: Sequence[str], width: float) -> list[Path]:
    if not (suffixes := [suffix for suffix in FIGURE_FORMATS if suffix in formats]):
        return []
    import matplotlib.style  # slow to import

    from fairjudge.report.study.canvas import STYLE
    from fairjudge.report.study.draw_grid import draw_grid
    from fairjudge.report.study.draw_scatter import draw_scatter

    paths, used = [], Counter[str]()
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a PDF shows a box for it, and an SVG has the letter
        for table in tables:
            scatters = ((each.name, draw_scatter(each, width)) for each in table.scatters)
            grids = ((grid.name, figure) for grid in table.grids for figure in draw_grid(grid, width))
            for name, figure in chain(scatters, grids):
                stem = re.sub(r"\W+", "-", name.lower()).strip("-")[:100]  # a task or a judge may have any name
                used[stem] += 1
                for suffix in suffixes:
                    paths.append(folder / f"{stem}{f'--{used[stem]}' if used[stem] > 1 else ''}.{suffix}")
                    figure.savefig(paths[-1], dpi=300, metadata=_NO_DATE.get(suffix))
    return paths
