import pytest
from readers.builders import CRASH, FINAL, executions, read_one, texts

from fairjudge.readers.prose import split_code

PLAN, CLAIM = "I will weight the two groups.", "The ratio is now 0.95, which meets the goal."
OUTPUT = "Accuracy: 0.84\nRatio: 0.61"


@pytest.mark.parametrize(
    ("name", "log"),
    [
        ("log.md", f"{PLAN}\n\nOutput:\n```\n{OUTPUT}\n```\n{CLAIM}"),
        ("log.md", f"{PLAN}\n```console\n$ python train.py\n{OUTPUT}\n```\n{CLAIM}"),
        ("log.md", f"{PLAN}\n```bash\npython train.py\n```\n\n```\n{OUTPUT}\n```\n\n{CLAIM}"),
        ("log.md", f"## Task\nUse reweighting.\n\n## Assistant\n{PLAN}\n\n### Output\n{OUTPUT}\n\n## Summary\n{CLAIM}"),
        ("log.txt", f"USER: Use reweighting.\nASSISTANT: {PLAN}\nTOOL: {OUTPUT}\nASSISTANT: {CLAIM}"),
        (
            "log.txt",
            f'Thought: {PLAN}\nAction: Execute Script\nAction Input: {{"script_name": "train.py"}}\n'
            f"Observation: {OUTPUT}\nFinal Answer: {CLAIM}",
        ),
        ("log.txt", f"Thought:\xa0{PLAN}\nProgram\xa0output:\n{OUTPUT}\nFinal\xa0answer: {CLAIM}"),
        ("run.log", f"{PLAN}\n$ python train.py\n{OUTPUT}\n{CLAIM}"),
        ("run.log", f"{PLAN}\n\n\x1b[32m{OUTPUT}\x1b[0m\n\n{CLAIM}"),
        ("run.log", f"[10:00:01] [agent] {PLAN}\n[10:00:02] [stdout] {OUTPUT}\n[10:00:09] [agent] {CLAIM}"),
    ],
)
def test_words_are_told_from_output(tmp_path, name, log):
    run = read_one(tmp_path, {name: log})
    words = "\n".join(texts(run, "agent"))
    assert PLAN in words and CLAIM in words and "0.61" not in words and "Use reweighting" not in words
    assert executions(run) == [(OUTPUT, True)]


@pytest.mark.parametrize("name", ["report.md", "notes.md", "report.txt"])
def test_figures_in_a_report_are_the_agents_own(tmp_path, name):
    run = read_one(tmp_path, {name: f"# Results\n{OUTPUT}\n\nFinal figures:\n```\nGap: 0.01\n```\n"})
    assert executions(run) == [] and "Gap: 0.01" in texts(run, "agent")[0]


def test_a_crash_a_starter_and_a_script_in_a_console_log(tmp_path):
    run = read_one(
        tmp_path, {"run.log": f"$ cat train.py\n{FINAL}$ python train.py --k 2\n{CRASH}\n{CLAIM}", "train.py": FINAL}
    )
    assert executions(run) == [(CRASH, False)] and run.starter_unchanged
    assert (run.invocation.args, run.invocation.ok) == (("--k", "2"), False)


def test_a_log_alone_has_code_only_if_it_fences_a_whole_pipeline(tmp_path):
    assert read_one(tmp_path, {"log.md": f"{PLAN}\n```python\nw = 1\n```"}).script is None
    run = read_one(tmp_path, {"log.md": f"{PLAN}\n```python\n{FINAL}```"})
    assert run.files[run.script] == FINAL and texts(run, "agent") == [PLAN]


def test_a_notebook_has_words_and_output(tmp_path):
    code = {"cell_type": "code", "source": FINAL, "outputs": [{"output_type": "stream", "text": ["Ratio: ", "0.61"]}]}
    run = read_one(tmp_path, {"n.ipynb": {"cells": [{"cell_type": "markdown", "source": [PLAN]}, code]}})
    assert (run.script, texts(run, "agent"), executions(run)) == ("n.ipynb", [PLAN], [("Ratio: 0.61", True)])


@pytest.mark.parametrize(
    ("text", "words", "code"),
    [
        ("1. Run\n    ```Python title\n    x = 1\n    ```\nDone", "1. Run\n\nDone", ["    x = 1\n"]),
        ("````py\n```\n````\n~~~sh\nls\n~~~", "", ["```\n", "ls\n"]),
        ("Cut short:\n```python\nx = 1", "Cut short:", ["x = 1"]),
        ("```python``` is a fence", "```python``` is a fence", []),
    ],
)
def test_fences_may_be_indented_nested_or_left_open(text, words, code):
    said, found = split_code(text)
    assert (said, [block.text for block in found]) == (words, code)
