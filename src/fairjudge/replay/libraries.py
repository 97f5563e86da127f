"""Whether a script that caught a missing library's error still did what it did for the agent."""

import re
from dataclasses import replace

from fairjudge.core.run import Run
from fairjudge.replay.outcome import ExecutionOutcome

_LINES_COMPARED = 3
# They draw, log, or stand in for a module of Python's own, so a script trains the same model without them.
_INCIDENTAL = {
    *("matplotlib", "seaborn", "plotly", "altair", "bokeh", "graphviz", "tqdm", "rich", "tabulate", "colorama"),
    *("termcolor", "wandb", "mlflow", "tensorboard", "tensorboardX", "loguru", "psutil", "IPython", "ipywidgets"),
    *("google", "kaggle_secrets", "dotenv", "cPickle", "ujson", "orjson", "tomli", "typing_extensions"),
}


def unless_lacking(outcome: ExecutionOutcome, run: Run) -> ExecutionOutcome:
    """Return the outcome, or `missing_library` if the script did without a library that the agent may have had.

    The agent lacked it too if its log says so, or holds the last figures that the script printed here.
    """
    absent = [name for name in outcome.report.absent if name not in _INCIDENTAL]
    if not absent or outcome.status == "missing_library":
        return outcome
    logged = "\n".join(step.text for step in run.steps if step.role == "output")
    figures = [line.strip() for line in outcome.execution.stdout.splitlines() if re.search(r"\d\.\d", line)]
    if figures and all(line in logged for line in figures[-_LINES_COMPARED:]):
        return outcome
    if not (name := next((name for name in absent if f"No module named '{name}'" not in logged), None)):
        return outcome
    reason = (
        f"{name[:60]} is not installed, and without it the script may not do what it did for the agent; "
        "install it, or name an interpreter that has it with --python"
    )
    return replace(outcome, predictions=None, status="missing_library", reason=reason)
