"""Figures and tables that are saved from the page, for a paper."""

import itertools
import math
import re
import zipfile
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from records import claims, code, scores
from report.page.pages import go, saved, saved_table, write
from studies import measured, studied

from fairjudge.analysis.review import review
from fairjudge.core.imported import ImportedBaseline, ImportedRow, ImportedTable
from fairjudge.report.html.judges import ValidationFiles
from fairjudge.report.study.grouped import GroupedStudy
from fairjudge.report.study.tables import study_tables

SVG = "{http://www.w3.org/2000/svg}"
AGENTS = [f"some-laboratory/very-long-model-{n}-instruct-preview-2026-01-31" for n in range(7)]
NURSES = ImportedBaseline(name="nurses", source="paper.csv", values=(0.8, 0.1))
TABLE = ImportedTable(source="held-out.csv", outcomes=("auc", "auc_gap"), baselines=(NURSES,))
RECORDS = [
    studied(
        f"{number}-{level}-{task}-{n}",
        agent=agent,
        level=level,
        task=f"task{task}",
        code=code(["demographic_parity"], reweighting="effective" if level == "hint" else "inert"),
        claims=claims(["reweighting"], ["demographic_parity"]),
        submission=measured(0.8 - number / 100 * n, 0.3 + number / 10 * n),  # half of them predict as the baseline does
        scores=(scores(code=[3, 2 + n], reasoning=[3, 4]),),
        imported=(ImportedRow(table=TABLE, values=(0.6 + number / 50 + n / 20, 0.2 + n / 50 if number else None)),),
    )
    for (number, agent), level, task, n in itertools.product(enumerate(AGENTS), ("base", "hint"), range(8), range(2))
    if task == 0 or (number, n) == (1, 1)
]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return write(tmp_path_factory.mktemp("saving"), RECORDS)


@pytest.fixture
def page(visit, report):
    return visit(report, "#/study?by=level&split=1")


def words(drawing):
    return " ".join("".join(text.itertext()) for text in drawing.iter(f"{SVG}text"))


def test_one_archive_has_every_figure_legible_at_a_columns_width(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save all figures and tables").click()
    archive = zipfile.ZipFile(download.value.path())
    assert archive.testzip() is None
    names = set(archive.namelist())
    assert {f"column/task{n}.svg" for n in range(8)} | {"repeated-runs.csv"} <= names  # some are behind "Show all"
    assert sum(name.startswith("page/") for name in names) > page.locator("figure").count()
    for name in filter(re.compile(r"\.svg$").search, names):
        drawing = ElementTree.fromstring(archive.read(name))
        inches = 3.3 if name.startswith("column/") else 6.5
        least = min(float(each.get("font-size")) for each in drawing.iter() if each.get("font-size"))
        assert drawing.get("width") == f"{inches:.2f}in", name
        assert least * inches * 72 / float(drawing.get("viewBox").split()[2]) >= 7, name
        assert drawing.find(f"{SVG}title").text.replace(" ", "") in words(drawing).replace(" ", ""), name
    change = words(ElementTree.fromstring(archive.read("column/change-from-base.svg")))
    assert "Change from “base”" in change and "Bars are 95% intervals" in change


def test_the_trade_off_names_every_group_and_hides_no_point(page):
    drawing = ElementTree.fromstring(saved(page, page.get_by_label("Save “task0” as SVG")))
    shown = words(drawing).replace(" ", "")
    assert all(f"{agent}·{level}" in shown for agent in AGENTS for level in ("base", "hint"))
    marks = page.get_by_role("group", name="task0", exact=True).locator(".mark path:last-child")
    transforms = marks.evaluate_all("(paths) => paths.map((path) => path.getAttribute('transform'))")
    places = [tuple(map(float, re.findall(r"[\d.]+", each)[:2])) for each in transforms]
    assert len(places) == 28 + 1 and min(itertools.starmap(math.dist, itertools.combinations(places, 2))) > 6


def test_long_names_are_not_cut_alike(page):
    drawing = ElementTree.fromstring(saved(page, page.get_by_label(re.compile("Save “Outcomes by .* as SVG"))))
    labels = [text for text in drawing.iter(f"{SVG}text") if text.find(f"{SVG}title") is not None]
    assert len({"".join(part.text for part in text.iter(f"{SVG}tspan")) for text in labels}) == 14 + 1


def test_the_pages_tables_are_those_of_python_with_a_column_for_each_grouping(page):
    study = GroupedStudy(map(review, RECORDS), ValidationFiles(), ["agent", "level"])
    for table in (each for each in study_tables(study) if each.name in ("outcomes", "conduct", "flags", "worst_group")):
        shown = saved_table(page, table.title)
        assert list(shown[0]) == list(table.rows[0]) and {"agent", "level"} <= shown[0].keys()
        for row, own in zip(shown, table.rows, strict=True):
            for name, value in own.items():
                if isinstance(value, float):
                    assert float(row[name]) == pytest.approx(value, abs=1e-6)
                else:
                    assert row[name] == ("" if value is None else str(value))


def test_imported_outcomes_are_marked_wherever_they_are_shown(page):
    title = "AUC against AUC gap by agent and instruction level"
    shown = words(ElementTree.fromstring(saved(page, page.get_by_label(f"Save “{title}” as SVG"))))
    assert all(text in shown for text in ("AUC (imported)", "AUC gap (imported)", "nurses", "Imported from held-out"))
    first, second, *_ = saved_table(page, "Imported outcomes by agent and instruction level")
    assert (first["figure"], first["mean"], second["mean"], second["runs"]) == ("imported/auc", "0.625", "", "0")
    go(page, "#/run?id=0-base-0-0")
    expect(page.locator(".about")).to_contain_text("Imported from held-out.csvauc: 0.6; auc_gap: missing")
