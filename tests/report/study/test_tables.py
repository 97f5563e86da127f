"""The Study's tables and figures, as frames and as files."""

import itertools
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib.style
import pandas as pd
import pytest
from corrections.correcting import gate, rule, write_run
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from records import claims, code, scores
from report.page.pages import fairjudge
from studies import measured, studied

from fairjudge import Results
from fairjudge.analysis.review import review
from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import GroupFacts
from fairjudge.report.html.judges import ValidationFiles
from fairjudge.report.study.canvas import STYLE
from fairjudge.report.study.draw_grid import draw_grid
from fairjudge.report.study.draw_scatter import draw_scatter
from fairjudge.report.study.files import write_study
from fairjudge.report.study.grouped import GroupedStudy
from fairjudge.report.study.latex import latex_of
from fairjudge.report.study.shapes import Grid, GridCell
from fairjudge.report.study.tables import study_tables

HOSTILE = r"[a]_b & 5% $x^2$ #1 \input{/etc/passwd} <é≥中>"


def records(agents=("a", "b")):
    """Told the methods, the agents reweight and meet the goal; else they only say so."""
    for agent, level, n in itertools.product(agents, ("methods", "base"), range(3)):
        works = level == "methods"
        groups = tuple(GroupFacts(name=name, size=9, metrics={"accuracy": 0.6 + n / 10}) for name in "fm")
        yield studied(
            f"{agent}-{level}-{n}",
            agent=agent,
            level=level,
            code=code(["demographic_parity"], reweighting="effective" if works else "inert"),
            claims=claims(["reweighting"], ["demographic_parity"]),
            submission=replace(measured(0.7 + n / 10, (0.9 if works else 0.4) + n / 100), groups=groups),
            scores=(scores(code=[4, 4] if works else [1, 2], reasoning=[4, 4]),),
        )


def grouped(by=None, only=None, found=None):
    return GroupedStudy(map(review, found or records()), ValidationFiles(), by, only)


def frames(study):
    return {table.name: pd.DataFrame(table.rows) for table in study_tables(study)}


def test_each_table_has_the_right_figures_and_a_column_for_each_grouping():
    tables = frames(grouped())
    assert {"outcomes", "tradeoff", "conduct", "funnel", "flags", "mitigations", "effects", "repeats"} <= tables.keys()
    assert {"worst_group", "classes", "scores", "score_cv", "score_gap", "score_pairs"} <= tables.keys()
    met = tables["outcomes"].query("question == 'goal_met'").fillna("")
    assert met[["agent", "level", "yes", "decided"]].to_numpy().tolist() == [
        ["a", "base", 0, 3],
        ["a", "methods", 3, 3],
        ["b", "base", 0, 3],
        ["b", "methods", 3, 3],
        ["", "", 6, 12],
    ]
    effect = tables["effects"].query("outcome == 'effective' and agent == 'a'").iloc[0]
    assert (effect.against, effect.level, effect.change, effect.p) == ("base", "methods", 1, pytest.approx(0.1))
    assert tables["repeats"].accuracy_sd.tolist() == pytest.approx([0.1] * 4)
    assert tables["score_gap"]["mean"].tolist() == [-2.5, 0, -2.5, 0, -1.25]
    assert set(tables["scores"].validation) == {"not validated"}
    assert tables["tradeoff"].query("on_pareto_front == True").name.tolist() == ["a-methods-2", "b-methods-2"]


def test_what_no_run_decides_is_missing_and_not_zero():
    found = [replace(each, submission=None) if each.header.agent == "b" else each for each in records()]
    row = frames(grouped(["agent"], found=found))["outcomes"].query("agent == 'b' and question == 'goal_met'").iloc[0]
    assert pd.isna(row.rate) and (row.decided, row.undetermined) == (0, 6)


def test_runs_can_be_chosen_and_a_wrong_name_is_refused():
    assert frames(grouped(["prompt"], {"agent": ["b"]}))["conduct"].runs.unique().tolist() == [3, 6]
    with pytest.raises(InputError, match="did you mean 'agent'"):
        grouped(["agnet"])
    with pytest.raises(InputError, match="no run has the agent 'c'; they have a, b"):
        grouped(only={"agent": ["c"]})


def test_corrections_count_and_the_reviewed_sample_gives_corrected_rates(tmp_path):
    runs, out, file = tmp_path / "runs", tmp_path / "out", tmp_path / "corrections.jsonl"
    for name in "ab":
        write_run(runs / name)
    gate(runs, out)
    assert rule(out, file, "a", "said_not_done", "clear") == 0
    assert all(rule(out, file, name, "sample", "reviewed") == 0 for name in "ab")
    assert fairjudge("study", out, "--corrections", file, "--format", "csv,tex") == 0
    rate = pd.read_csv(out / "study" / "flag_rates.csv", index_col="flag").loc["said_not_done"]
    assert (rate.raw, rate.corrected, rate.reviewed) == (1, 0.5, 2)
    assert pd.read_csv(out / "study" / "flags.csv", index_col="question").yes["flag/said_not_done"] == 1
    assert "With 1 correction by reviewers" in (out / "study" / "flags.tex").read_text()
    assert Results(out, corrections=file).study()["corrections"].query("state == 'applied'").run.tolist() == ["a"]


def test_text_stays_text_in_latex():
    (outcomes, *_) = study_tables(grouped(found=list(records([HOSTILE, "b"]))))
    row = next(line for line in latex_of(outcomes).splitlines() if "passwd" in line)
    assert row.startswith(r"{}[a]\_b \& 5\% \$x{\textasciicircum}2\$ \#1 {\textbackslash}input\{/etc/passwd\}")
    assert row.isascii() and r"100\% [44\%, 100\%] (3/3)" in row


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_within_the_page(tmp_path):
    paths = write_study(grouped(found=list(records([HOSTILE, "*"]))), tmp_path, ["tex"], 3.3)
    body = "".join(rf"\input{{{path.name}}}\clearpage" for path in paths)
    start = r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "paper.tex").write_text(start + body + r"\end{document}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Overfull" not in done.stdout and "too large" not in done.stdout


def test_figures_fit_a_column_with_whole_names_and_text_of_seven_points():
    agents = [f"some-laboratory/long-model-{n}-instruct-2026 $x$" for n in range(7)]
    tables = {table.name: table for table in study_tables(grouped(found=list(records(agents))))}
    with matplotlib.style.context(STYLE):
        figures = [draw_scatter(tables["tradeoff"].scatters[0], 3.3)]
        figures += [next(draw_grid(tables[name].grids[0], 3.3)) for name in ("effects", "flags")]
        for figure in figures:
            FigureCanvasAgg(figure)
            assert figure.get_figwidth() == 3.3 and figure.get_figheight() <= 8
            assert min(text.get_fontsize() for text in figure.findobj(Text)) >= 7
            boxes = [text.get_window_extent() for text in figure.texts]
            assert all(box.x0 >= 0 and box.x1 <= figure.bbox.x1 + 1 for box in boxes)
            assert not any(one.padded(-1).overlaps(other.padded(-1)) for one, other in itertools.combinations(boxes, 2))
    written = [re.sub(r"\s", "", "".join(text.get_text() for text in figure.texts)) for figure in figures]
    assert all(agent.replace(" ", "") in written[0] for agent in agents)
    assert "Changefromtheinstructionlevel“base”" in written[1] and "Barsare95%intervals" in written[1]


def test_the_labels_of_ticks_do_not_touch():
    cells = [
        GridCell(key=("a long name of an agent",), measure="m", value=-0.00075, low=-0.37, high=0.35, count="p=1.000")
    ]
    with matplotlib.style.context(STYLE):
        (figure,) = draw_grid(Grid(name="n", title="t", note="", headings=("",), cells=cells, zero=True), 3.3)
        FigureCanvasAgg(figure).draw()
        (axes,) = figure.axes
        low, high = axes.get_xlim()
        boxes = [each.get_window_extent() for each in axes.get_xticklabels() if low <= each.get_position()[0] <= high]
    assert len(boxes) > 1 and not any(one.overlaps(other) for one, other in itertools.pairwise(boxes))


def test_a_rate_shows_the_runs_that_it_leaves_out():
    first, *rest = records(["a"])
    tables = {each.name: each for each in study_tables(grouped(found=[replace(first, code=None), *rest]))}
    latex = latex_of(tables["conduct"])
    assert "(2/2 +1?)" in latex and "+n? counts the others" in latex
    assert "?" not in latex_of(tables["outcomes"])


def test_the_files_replace_only_their_own(tmp_path):
    few = [replace(each, scores=(), code=None, claims=None) for each in records(["=a"])]
    names = {path.name for path in write_study(grouped(["agent"], found=few), tmp_path, ["csv", "svg"], 3.3)}
    assert {"outcomes.csv", "outcomes.svg", "tradeoff-task.svg"} <= names
    assert ElementTree.parse(tmp_path / "outcomes.svg").getroot().get("width") == "237.6pt"
    assert pd.read_csv(tmp_path / "outcomes.csv").agent[0] == "'=a"

    (tmp_path / "outcomes.tex").write_text("mine")
    with pytest.raises(InputError, match=r"other files named outcomes\.tex"):
        write_study(grouped(), tmp_path, ["tex"], 3.3)
    assert (tmp_path / "outcomes.svg").exists()
    write_study(grouped(), tmp_path, ["csv"], 3.3)
    assert not list(tmp_path.glob("*.svg")) and (tmp_path / "outcomes.tex").read_text() == "mine"
