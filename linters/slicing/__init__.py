"""The program slice: the code that reaches the delivered model, a reported figure or a check, and nothing else.

It starts from all the code, and leaves out only what is shown not to matter. So what could not be followed stays.
"""

import re

from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.entry_points import Modules
from fairjudge.core.program_files import program_files
from fairjudge.core.run import Run
from fairjudge.linters.flow.graph import upstream
from fairjudge.linters.flow.machine import contained
from fairjudge.linters.slicing.dataflow import Dataflow
from fairjudge.linters.slicing.folding import folded
from fairjudge.linters.slicing.printing import printed
from fairjudge.linters.slicing.selection import Selection
from fairjudge.linters.slicing.source import parsed
from fairjudge.linters.verdicts import Analysis

_CONFIGURATION = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".sql")
_CONFIGURATION_CHARACTERS = 2000  # a longer file is more likely data or results


def program_slice(run: Run, analysis: Analysis, facts: CodeFacts) -> dict[str, str] | None:
    """Return the slice of each file that has one, the final script first; None if it cannot be made."""
    names = dict.fromkeys([*program_files(run), *_contributing(run, analysis)])
    try:
        flow = Dataflow.of(analysis, facts, names)
        files = {name: folded(name, parsed(name, run.files[name]), flow) for name in names}
        kept = Selection(files, flow).kept()
        texts = {name: text for name, module in files.items() if (text := printed(module, kept))}
    except contained():
        return None
    return texts | _configuration(run, analysis, "\n".join(texts.values())) or None


def _contributing(run: Run, analysis: Analysis) -> list[str]:
    """Return the files that have a part in what is delivered or measured, with those that they import."""
    modules, graph = Modules(run.files), analysis.graph
    files = {node.at.file for node in upstream([*analysis.delivery.nodes, *(each.node for each in graph.measures)])}
    files.update(output.entry for output in analysis.delivery.outputs)
    return [name for file in sorted(files & graph.followed) for name in modules.reach(file) if name in graph.followed]


def _configuration(run: Run, analysis: Analysis, code: str) -> dict[str, str]:
    """Return the short files of settings that the code names and does not write, less their lines of comment."""
    written = {name for _, name in analysis.graph.files_written}
    return {
        name: re.sub(r"(?m)^\s*(?:#|-- ).*\n?", "", text).strip()
        for name, text in run.files.items()
        if name.lower().endswith(_CONFIGURATION) and len(text) <= _CONFIGURATION_CHARACTERS
        if (base := name.rpartition("/")[2]) not in written and re.search(rf"""['"/]{re.escape(base)}['"]""", code)
    }
