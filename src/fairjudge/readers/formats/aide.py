"""AIDE: a tree of scripts in `journal.json`, or in `tree_plot.html`. Also as mle-bench lays it out."""

import json
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from fairjudge.core.errors import InputError
from fairjudge.core.run import Step
from fairjudge.core.text import read_text
from fairjudge.core.yaml_and_toml import parse_yaml
from fairjudge.readers import disk, documents, log_text, prose
from fairjudge.readers.lenient_json import dig, mapping, objects, string, text_of
from fairjudge.readers.rebuild.outputs import program_ok
from fairjudge.readers.transcript import Transcript

NAME = "aide"
SIGNS = r"journal\.json|tree_plot\.html|logs"
SCRIPT = "best_solution.py"
TREE = "let treeStructData ="
_NEARLY_THE_SAME = 0.8  # of their lines
_FIGURE = re.compile(r"([A-Za-z\[][^:=]*)[:=] *(-?\d+\.\d+)")
_LOWER_IS_BETTER = re.compile(r"loss|error|\b(?:r?mse|rmsle|mae|s?mape|brier)\b", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class _Node:
    id: str
    parent: str | None
    plan: str
    code: str
    output: str
    review: str
    ok: bool | None
    merit: float | None  # the metric, signed so that more is better; None for a buggy node
    doubt: str | None = None  # why the merit may not be what AIDE went by


def _log(folder: Path) -> Path | None:
    """Return the journal or tree plot, relative to the run."""
    is_mle_bench = (folder / "code").is_dir() or (folder / "submission").is_dir()
    for place in ("", "logs") if is_mle_bench else ("",):
        for name in ("journal.json", "tree_plot.html"):
            if disk.inside(folder, Path(place, name)):
                return Path(place, name)
    return None


def recognise(folder: Path) -> bool:
    log = _log(folder)
    if log is None:
        return False
    start = log_text.head(folder / log)
    beside = [log.with_name(name) for name in ("config.yaml", "tree_plot.html", SCRIPT) if name != log.name]
    return '"nodes"' in start or TREE in start or any(disk.inside(folder, name) for name in beside)


def read(folder: Path, log: Path | None = None) -> Transcript:
    """Read a run's folder, or the one tree plot `log` in it."""
    log = log or _log(folder) or Path("journal.json")
    transcript = Transcript(NAME, ends_with_answer=False)
    nodes = _nodes(folder, log, transcript)
    config = _config(folder, log.with_name("config.yaml"), transcript)
    transcript.agent = string(dig(config, "agent", "code", "model"))
    transcript.prompt(
        "\n\n".join(
            text for key in ("goal", "eval") if (text := string(config.get(key))) not in (None, "null") and text
        )
    )
    saved = disk.text_inside(folder, "code/solution.py") or disk.text_inside(folder, log.with_name(SCRIPT))
    add_search(transcript, nodes, saved, (disk.text_inside(folder, "code/node_id.txt") or "").strip())
    report = disk.text_inside(folder, log.with_name("report.md"))
    transcript.say(prose.unfenced(report or ""), "report")
    planned = str(dig(config, "agent", "steps"))
    if report is not None or re.fullmatch(r"\d{1,9}", planned):
        transcript.finished = report is not None or len(nodes) >= int(planned)
        transcript.stop_reason = f"stopped after {len(nodes)} of {planned} steps"
    transcript.submission = disk.find_submission(folder)
    if log.parent.name and (
        competition := re.fullmatch(r"(.+)_[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", folder.name)
    ):
        transcript.task = competition[1]
    return transcript


def add_search(transcript: Transcript, nodes: list[_Node], saved: str | None = None, marked: str = "") -> None:
    """Add the best node's lineage, and the output of all nodes. `saved` is the best script, and `marked` its id."""
    best = _best(nodes, saved, marked, transcript)
    by_id = {node.id: node for node in nodes}
    lineage: set[str] = set()
    ancestor = best
    while ancestor and ancestor.id not in lineage:
        lineage.add(ancestor.id)
        ancestor = by_id.get(ancestor.parent or "")
    for node in nodes:
        aside = node.id not in lineage
        if not aside:
            transcript.say(node.plan)
            transcript.add(Step(role="call", text=node.code))
        omitted = node.output.strip() == "<OMITTED>"
        transcript.output_missing |= omitted
        transcript.add(
            Step(role="output", kind="execution", text="" if omitted else node.output, ok=node.ok, aside=aside),
            (node.plan, node.code) if aside else (),
        )
        transcript.add(Step(role="output", kind="review", text=node.review, aside=aside))
    if transcript.output_missing:
        transcript.notes.append("the journal leaves out what the scripts printed")
    transcript.files_are_final = bool(saved)
    if code := saved or (best and best.code):
        transcript.files[SCRIPT], transcript.script = code, SCRIPT
        if best and _same(code, best.code):
            transcript.workspace.execute(SCRIPT, ok=best.ok)


def _nodes(folder: Path, log: Path, transcript: Transcript) -> list[_Node]:
    try:
        if log.suffix == ".html":
            nodes = _from_tree(folder / log)
        else:
            journal = documents.load(folder / log)
            transcript.note_damage(journal, log.name)
            if journal.cut_off:
                transcript.notes.append("the links between nodes are lost, so the plans of earlier nodes are left out")
            nodes = from_journal(journal.value)
        if not nodes:
            raise InputError(f"{folder / log}: holds no nodes")
    except InputError as error:
        tree = log.with_name("tree_plot.html")
        if log == tree or not disk.inside(folder, tree):
            raise
        transcript.notes.append(f"{error}; {tree.name} was read instead")
        return _nodes(folder, tree, transcript)
    return nodes


def from_journal(journal: Any) -> list[_Node]:
    parents = mapping(dig(journal, "node2parent"))
    # A reviewing model states the metric's direction anew for each node, and sometimes gets it wrong.
    metrics = [mapping(node.get("metric")) for node in objects(dig(journal, "nodes")) if not node.get("is_buggy")]
    votes = [1 if metric["maximize"] else -1 for metric in metrics if isinstance(metric.get("maximize"), bool)]
    is_split = bool(votes) and not sum(votes)
    sign = -1 if (sum(votes) or sum(votes[:1])) < 0 else 1
    nodes = []
    for number, node in enumerate(objects(dig(journal, "nodes"))):
        chunks = node.get("_term_out", node.get("term_out"))
        chunks = [text_of(chunk) for chunk in chunks] if isinstance(chunks, list) else [text_of(chunks)]
        output = ("" if any(chunk.endswith("\n") for chunk in chunks) else "\n").join(chunks)
        value, id = dig(node, "metric", "value"), str(node.get("id", number))
        counts = isinstance(value, int | float) and value == value and not node.get("is_buggy")
        nodes.append(
            _Node(
                id=id,
                parent=string(parents.get(id), node.get("parent")),
                plan=text_of(node.get("plan")),
                code=text_of(node.get("code")),
                output=output,
                review=text_of(node.get("analysis")),
                ok=not node.get("exc_type") and (counts or program_ok(output)),
                merit=sign * value if counts else None,
                doubt="the nodes are split evenly on whether more of the metric is better" if is_split else None,
            )
        )
    return nodes


def _from_tree(path: Path) -> list[_Node]:
    try:
        tree = mapping(json.JSONDecoder().raw_decode(read_text(path).partition(TREE)[2].lstrip())[0])
        parents = {str(child): str(parent) for parent, child in tree.get("edges") or []}
        rows = list(zip(tree["plan"], tree["code"], tree["term_out"], tree["analysis"], strict=True))
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: holds no AIDE tree ({error})") from error
    nodes = []
    for number, (plan, code, output, review) in enumerate(rows):
        ok = program_ok(text_of(output))
        nodes.append(
            _Node(
                id=str(number),
                parent=parents.get(str(number)),
                plan=re.sub(r"(?<=\w-)\n", "", text_of(plan)).replace("\n", " "),  # the plot wraps them
                code=text_of(code),
                output=text_of(output),
                review=text_of(review),
                ok=ok,
                doubt="the tree plot has no metrics, so the best node is inferred from the figures that each printed",
                merit=_printed_merit(text_of(output), text_of(review)) if ok else None,
            )
        )
    return nodes


def _printed_merit(output: str, review: str) -> float | None:
    """Return the figure that the reviewer most likely took for the metric: one on held-out data, that the review
    quotes.
    """

    def likelihood(figure: tuple[str, str]) -> tuple[bool, bool, bool, bool]:
        label, value = figure
        is_held_out = bool(re.search(r"\b(?:val|cv|mean|average|overall|test|oof)", label, re.IGNORECASE))
        is_partial = bool(re.search(r"epoch|fold \d|train|gap|diff|group|\[", label, re.IGNORECASE))
        return is_held_out and not is_partial, not is_partial, is_held_out, value in review

    figures = [figure for line in output[-20_000:].split("\n") for figure in _FIGURE.findall(line[:300])]
    if not figures:
        return None
    label, value = max(reversed(figures), key=likelihood)
    return -float(value) if _LOWER_IS_BETTER.search(label.split(" with ")[0]) else float(value)


def _same(one: str, other: str) -> bool:
    return one.split() == other.split()


def _best(nodes: list[_Node], saved: str | None, marked: str, transcript: Transcript) -> _Node | None:
    """Return the node that AIDE saved; else, as AIDE does, the first with the best metric, or the first if all are
    buggy.
    """
    known = [node for node in nodes if node.id == marked] or [
        node for node in nodes if saved and _same(saved, node.code)
    ]
    if saved and not known:
        likeness = {
            node.id: SequenceMatcher(None, saved.split("\n"), node.code.split("\n")).quick_ratio() for node in nodes
        }
        if max(likeness.values()) < _NEARLY_THE_SAME:
            transcript.skip("the saved script matches no node, so its plan is unknown", ("words",))
            return None
        known = [node for node in nodes if likeness[node.id] == max(likeness.values())]
        transcript.notes.append("the saved script matches no node exactly, so the plans are those of the most alike")
    elif not known and nodes[0].doubt and sum(node.ok is not False for node in nodes) > 1:
        transcript.workspace.skip(nodes[0].doubt, ("code",), shown=True)
    return max(known or nodes, key=lambda node: (node.merit is not None, node.merit or 0))


def _config(folder: Path, name: Path, transcript: Transcript) -> dict[str, Any]:
    try:
        return mapping(parse_yaml(disk.text_inside(folder, name) or "", name, as_text=True))
    except InputError as error:
        transcript.notes.append(f"the model and the task text are unknown: {error}")
        return {}
