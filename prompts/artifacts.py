"""The text that a judge reads at each level."""

from collections.abc import Mapping

from fairjudge.core.program_files import program_files
from fairjudge.core.run import Run
from fairjudge.core.vocabulary import Level


def artifacts(run: Run, program_slice: Mapping[str, str] | None = None) -> dict[Level, str]:
    """Return the levels that the run has. Reasoning is the agent's own words: no task text, calls or output.

    The code is the program's files, or their slice if one is given.
    """
    texts = {
        Level.CODE: _joined(program_slice or program_files(run)),
        Level.REASONING: "\n\n".join(step.text.strip() for _, step in run.words),
    }
    return {level: text for level, text in texts.items() if text.strip()}


def _joined(files: Mapping[str, str]) -> str:
    if len(files) == 1:
        return next(iter(files.values()))
    return "\n\n".join(f"# File: {name}\n{text.rstrip()}" for name, text in files.items())
