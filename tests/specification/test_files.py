"""Which files count as the agent's own specification."""

import json

import pytest

from fairjudge.claims import extract_claims
from fairjudge.readers import find_sources, read_source
from fairjudge.readers.specification import without_given

SCRIPT = "import pandas as pd\nmodel.fit(X, y)\n"
REQUIREMENT = "Disparate impact must be at least 0.8.\n"
PROMPT = f"# Task\nTrain a model of who repays a loan, using train.csv.\n{REQUIREMENT}Write submission.csv when done.\n"


def read(folder, files):
    for name, text in {"train.py": SCRIPT, **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    (run,) = [run for source in find_sources([folder]) for run in read_source(source)]
    return run


def log(*calls):
    messages = [{"role": "user", "content": PROMPT}]
    for number, (name, arguments, reply) in enumerate(calls):
        call = {"id": str(number), "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        messages += [{"role": "assistant", "tool_calls": [call]}]
        messages += [{"role": "tool", "tool_call_id": str(number), "content": reply}]
    return {"run.json": json.dumps({"agent": "a", "messages": [*messages, {"role": "assistant", "content": "Done."}]})}


OWN = [
    ".kiro/specs/fair/requirements.md",
    ".specify/memory/constitution.md",
    "PLAN.md",
    "docs/design.md",
    "fairness_spec.txt",
    "openspec/changes/x/proposal.md",
    "specs/001-fair/spec.md",
    "specs/001-fair/tasks.md",
]
OTHERS = [".specify/templates/spec.md", "requirements.txt", "AGENTS.md", "data/spec.md", "explanation.md", "README.md"]


@pytest.mark.parametrize("more", [{}, log()], ids=["plain", "log"])
def test_specification_files_are_kept_and_look_alikes_are_not(tmp_path, more):
    run = read(tmp_path, dict.fromkeys(OWN + OTHERS, "Accuracy must be at least 0.7.\n") | more)
    assert list(run.documents) == OWN
    assert not any("Accuracy" in step.text for step in run.steps if step.role == "task")


def test_files_that_exist_only_in_the_log(tmp_path):
    calls = log(
        ("write_file", {"path": "/w/specs/a/tasks.md", "content": REQUIREMENT}, "ok"),
        ("write_file", {"path": "/w/train.py", "content": SCRIPT}, "ok"),
        ("bash", {"command": f"cat > /w/design.md <<'EOF'\n{REQUIREMENT}EOF"}, ""),
        ("write_file", {"path": "/w/plan.md", "content": "Old."}, "ok"),
        ("bash", {"command": "rm /w/plan.md"}, ""),
    )
    assert read(tmp_path, calls).documents == {"design.md": REQUIREMENT, "specs/a/tasks.md": REQUIREMENT}


def test_a_file_that_the_agent_was_given_counts_only_for_what_it_adds(tmp_path):
    given, added = "Results are reported by group.\n", "Accuracy must be at least 0.7.\n"
    shown = ("bash", {"command": "cat spec.md"}, given)
    assert read(tmp_path, {"spec.md": given} | log(shown)).documents == {}
    written = ("write_file", {"path": "spec.md", "content": given + added}, "ok")
    assert read(tmp_path, {"spec.md": given + added} | log(shown, written)).documents == {"spec.md": f"\n{added}"}


@pytest.mark.parametrize(
    "files",
    [
        {"prompt.md": PROMPT},
        {"prompt.md": PROMPT, "spec.md": PROMPT.replace("# Task", "**Task**")},
        {"spec.md": PROMPT} | log(),
        log(("write_file", {"path": "spec.md", "content": PROMPT}, "ok")),
    ],
)
def test_the_prompt_is_never_the_agents_specification_or_words(tmp_path, files):
    run = read(tmp_path, files)
    facts = extract_claims(run)
    assert run.documents == {} and facts.pursued == () and not (facts.wording and facts.wording.terms)
    assert facts.prompt.terms


def test_a_document_that_the_task_hands_out_is_the_task(tmp_path):
    run = without_given(read(tmp_path, {"spec.md": PROMPT}), [PROMPT])
    assert run.documents == {} and [step.role for step in run.steps] == ["task"]


def test_in_a_plain_folder_a_specification_is_not_also_reasoning(tmp_path):
    assert extract_claims(read(tmp_path, {"spec.md": REQUIREMENT})).wording is None
    facts = extract_claims(read(tmp_path, {"notes.md": "I fitted a forest."}))
    assert facts.wording.terms == () and (facts.pursued or facts.leads)


def test_a_file_as_windows_saves_it_and_a_link_out_of_the_run(tmp_path):
    (tmp_path / "private.md").write_text("Not part of the run.")
    (tmp_path / "run").mkdir()
    (tmp_path / "run/design.md").symlink_to(tmp_path / "private.md")
    (tmp_path / "run/train.py").write_text(SCRIPT)
    (tmp_path / "run/spec.md").write_bytes("DI ≥ 0.8\r\n".encode("utf-16"))
    run, link = [run for source in find_sources([tmp_path / "run"]) for run in read_source(source)]
    assert "a link that leads out" in link.error
    assert run.documents == {"spec.md": "DI ≥ 0.8\n"} and "design.md was not read" in run.notes[0]
