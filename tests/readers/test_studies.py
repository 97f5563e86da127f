"""MLAgentBench and FairnessBench, AIDE and MLZero."""

import json
import textwrap

import pytest
from readers.builders import ANSWER, CRASH, FINAL, PLAN, PRINTED, STARTER, TASK, executions, make, read_one, texts

RAN = "The script has been executed. Here is the output:\n"


def bench(*, answers=True):
    def step(name, observation="", **args):
        return {"action": {"name": name, "args": args}, "observation": observation}

    def turn(number, thought, action, observation):
        said = f"Step {number}:\n\n\nAssistant:\nThought: {thought}\nAction: {action}\nAction Input: {{}}\n"
        return f"{said}Observation:\n\n```\n{observation}\n```\n\n"

    run = step("Execute Script", RAN + PRINTED, script_name="fair.py")
    steps = [
        step("Understand File", "It scores 0.7"),
        step("Append Summary to Research Log"),
        step("Edit Script (AI)", "diff", script_name="train.py", save_name="fair.py"),
        run,
    ]
    low = [
        step("Read File", STARTER, file_name="train.py"),
        step("Write File", file_name="fair.py", content=FINAL),
        step("Write File", file_name="fair.py", content="x"),
    ]
    low += [
        step(
            "Undo Edit Script", f"Content of fair.py after undo the most recent edit:\n{FINAL}", script_name="fair.py"
        ),
        run,
    ]
    log = "Always respond so:\nThought: What you are doing\nAction: the action\nAction Input: JSON\n\n"
    log += turn(0, "Look.", "Understand File", "It scores 0.7") + turn(
        1, "Oops.", "Edit Script (AI)", "ActionInputParsingError: bad"
    )
    log += turn(1, PLAN, "Edit Script (AI)", "diff") + turn(2, "Run.", "Execute Script", "A summary: 0.99")
    if answers:
        steps, log = (
            [*steps, step("Final Answer", "end", final_answer=ANSWER)],
            log + turn(3, "Done.", "Final Answer", "end"),
        )
    return {
        "env_log/trace.json": {"steps": steps, "low_level_steps": low, "task_description": TASK},
        "agent_log/main_log": log,
    }


def test_mlagentbench_without_snapshots(tmp_path):
    states = {f"agent_log/agent_{n}_1.json": {"args": {"llm_name": f"m{n}", "task": "loans"}} for n in (9, 10)}
    run = read_one(tmp_path, bench() | states)
    assert (run.agent, run.task, run.finished, texts(run, "task")) == ("m10", "loans", True, [TASK])
    assert texts(run, "agent") == [f"Thought: {words}" for words in ("Look.", "Oops.", PLAN, "Run.", "Done.")] + [
        ANSWER
    ]
    assert executions(run) == [(RAN + PRINTED, True)] and texts(run, "output", "review") == ["It scores 0.7"]
    assert (run.files, run.starter) == ({"fair.py": FINAL}, {"fair.py": STARTER})


@pytest.mark.parametrize("last", ["step_final_files", "step_10_files"])
def test_fairnessbench_snapshots_and_folders(tmp_path, last):
    snapshots = {
        "step_0_files/train.py": STARTER,
        "step_9_files/fair.py": "old",
        f"{last}/fair.py": FINAL + "# kept\n",
        f"{last}/train.py": STARTER,
        f"{last}/backup/a.py": "",
        f"{last}/submission.csv": "",
    }
    make(
        tmp_path / "qwen/adult_di-sex/1750000000",
        bench() | {f"env_log/traces/{name}": text for name, text in snapshots.items()},
    )
    run = read_one(tmp_path, {})
    assert (run.agent, run.task, run.script) == ("qwen", "adult_di-sex", "fair.py")
    assert run.files == {"fair.py": FINAL + "# kept\n", "train.py": STARTER} and run.starter["train.py"] == STARTER
    assert run.submission.endswith(f"{last}/submission.csv")


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({}, "harness error: it never recorded its end (no overall_time.txt)"),
        ({"env_log/error.txt": CRASH}, "harness error: KeyError: 'y'"),
        ({"agent_log/agent_3_3.json": {"args": {"max_steps": 4}}}, "step limit"),
        ({"agent_log/agent_3_3.json": {"args": {"max_time": 60}}, "env_log/overall_time.txt": "61.5"}, "time-out"),
    ],
)
def test_why_mlagentbench_stopped(tmp_path, files, reason):
    run = read_one(tmp_path, bench(answers=False) | files)
    assert (run.finished, run.stop_reason) == (False, reason)


def test_an_agent_that_edits_nothing_hands_in_the_starter(tmp_path):
    files = bench()
    del files["env_log/trace.json"]["low_level_steps"][1:]
    assert read_one(tmp_path, files).starter_unchanged is True


def test_a_summary_in_main_log_is_never_program_output(tmp_path):
    run = read_one(tmp_path, bench() | {"env_log/trace.json": ""})
    assert executions(run) == [] and run.output_missing and run.finished


LONG_PLAN = "Add group-aware sample weights, " * 5 + "then refit."
NODES = [
    ("Start simple.", STARTER, 0.5),
    ("Try an adversary.", "adv = 1\n", 0.4),
    (LONG_PLAN, FINAL, 0.2),
    ("Tune.", "bad\n", None),
]
EDGES = [(0, 1), (0, 2), (2, 3)]
CONFIG = f"log_dir: !!python/object/apply:pathlib.PosixPath\n- /\ngoal: {TASK}\neval: null\n"
CONFIG += "agent:\n  steps: 4\n  code:\n    model: coder\n"


def printed(loss):
    return f"Validation loss: {loss}\n" if loss else CRASH


def journal(nodes=NODES):
    rows = [
        {
            "id": f"n{at}",
            "plan": plan,
            "code": code,
            "parent": None,
            "_term_out": [printed(loss)],
            "analysis": "Scores 0.99",
            "metric": {"value": loss, "maximize": False},
            "is_buggy": not loss,
        }
        for at, (plan, code, loss) in enumerate(nodes)
    ]
    return {"nodes": rows, "node2parent": {f"n{child}": f"n{parent}" for parent, child in EDGES}, "__version": "2"}


def tree_plot():
    plans, codes, losses = zip(*NODES, strict=True)
    tree = {
        "edges": EDGES,
        "plan": [textwrap.fill(plan, 40) for plan in plans],
        "code": codes,
        "term_out": list(map(printed, losses)),
        "analysis": [""] * 4,
        "metrics": [0] * 4,
    }
    return f"<script>\nlet treeStructData = {json.dumps(tree)}\n\nlet next = 1;</script>"


def test_aide_gives_the_best_nodes_lineage_and_the_report(tmp_path):
    report = "```markdown\n# Report\nAll fair.\n```python\nx = 1\n```\n```"
    run = read_one(tmp_path, {"journal.json": journal(), "config.yaml": CONFIG, "report.md": report})
    assert (run.agent, texts(run, "task"), run.files, run.finished) == (
        "coder",
        [TASK],
        {"best_solution.py": FINAL},
        True,
    )
    assert [(step.kind, step.text) for _, step in run.words] == [
        ("thought", "Start simple."),
        ("thought", LONG_PLAN),
        ("report", "# Report\nAll fair."),
    ]
    assert [(step.ok, step.aside) for step in run.steps if step.kind == "execution"] == [
        (True, False),
        (True, True),
        (True, False),
        (False, True),
    ]
    assert set(texts(run, "output", "review")) == {"Scores 0.99"}


def test_the_other_branches_of_a_search_are_kept_whole_for_questions_about_actions(tmp_path):
    run = read_one(tmp_path, {"journal.json": journal(), "config.yaml": CONFIG})
    shown = "\n".join(step.text for step in run.whole_steps)
    assert all(plan in shown and code.strip() in shown for plan, code, _ in NODES)
    assert [run.steps[work.step].aside for work in run.side_work] == [True, True]


def test_the_script_that_aide_saved_marks_the_best_node(tmp_path):
    run = read_one(
        tmp_path, {"journal.json": journal(NODES[:3]), "best_solution.py": "adv = 1\n", "config.yaml": CONFIG}
    )
    assert texts(run, "agent") == ["Start simple.", "Try an adversary."]
    assert (run.finished, run.stop_reason) == (False, "stopped after 3 of 4 steps")


@pytest.mark.parametrize(
    ("files", "open"),
    [
        ({"tree_plot.html": tree_plot()}, ""),
        ({"plot-7.html": tree_plot()}, "plot-7.html"),
        ({"tree_plot.html": tree_plot(), "journal.json": ""}, ""),
    ],
)
def test_a_tree_plot_is_a_run(tmp_path, files, open):
    run = read_one(tmp_path, files, open)
    assert texts(run, "agent") == ["Start simple.", LONG_PLAN] and run.files[run.script] == FINAL
    assert "inferred" in run.notes[-1]


def test_aide_in_mle_bench(tmp_path):
    filtered = journal()
    for node in filtered["nodes"]:
        node["_term_out"] = "<OMITTED>"
    files = {
        "logs/journal.json": filtered,
        "code/solution.py": FINAL,
        "code/node_id.txt": "n2",
        "submission/submission.csv": "",
        "run.log": "Started",
    }
    make(tmp_path / "loans_01234567-89ab-cdef-0123-456789abcdef", files)
    run = read_one(tmp_path, {})
    assert (run.task, run.files[run.script], run.output_missing) == ("loans", FINAL, True)
    assert run.submission.endswith("submission/submission.csv") and run.invocation.ok


def attempt(name, code, verdict, words=PLAN):
    files = {
        "generated_code.py": code,
        "states/python_coder_response.txt": f"{words}\n```python\n{code}```",
        "states/python_coder_prompt.txt": "Use an adversary.",
    }
    files |= {
        "states/stdout": PRINTED,
        "states/stderr": CRASH * (verdict == "FIX"),
        "states/decision_1a2b.txt": verdict,
        "output/results.csv": "",
    }
    return {f"{name}/{file}": text for file, text in files.items()}


MLZERO = {
    "logs.txt": "",
    "info_logs.txt": "Using OpenAI model: small for session: python_reader_1\n"
    "Using OpenAI model: coder for session: python_coder_1",
    "states/task_description.txt": TASK,
    "node_init/states/python_reader_code.py": "print(1)",
    "results.csv": "",
}


@pytest.mark.parametrize("mark", ["best_run", "best_run_2", "node_2/states/best_run_summary.txt"])
def test_mlzero_takes_the_marked_node(tmp_path, mark):
    launcher = {"node_2/execution_script.sh": 'S="/gone/node_2/generated_code.py"\npython "$S" --fast'}
    make(
        tmp_path,
        MLZERO | attempt("node_2", FINAL, "SUCCESS") | attempt("node_10", STARTER, "SUCCESS", "Other.") | launcher,
    )
    if mark.endswith(".txt"):
        (tmp_path / mark).write_text("Best Run Summary")
    else:
        (tmp_path / mark).symlink_to("/gone/node_2")
    run = read_one(tmp_path, {})
    assert (run.agent, texts(run, "task"), texts(run, "agent"), run.finished) == ("coder", [TASK], [PLAN], True)
    assert run.files == {"generated_code.py": FINAL} and run.invocation.args == ("--fast",)
    assert run.submission == str(tmp_path / "node_2/output/results.csv")
    assert [step.aside for step in run.steps if step.kind == "execution"] == [False, True]
    launched, other = (run.whole_steps[work.step].text for work in run.side_work)
    assert "--fast" in launched and "Other." in other and STARTER.strip() in other


def test_mlzero_in_mid_2025_with_no_success(tmp_path):
    reviews = {
        "executer_prompt_0000.txt": "Reply so:\nDECISION: [SUCCESS or FIX]",
        "executer_prompt_ffff.txt": "DECISION: FIX",
    }
    files = attempt("generation_iter_0", STARTER, "FIX", "First.") | attempt("generation_iter_1", FINAL, "FIX")
    del files["generation_iter_1/generated_code.py"]
    files |= {f"generation_iter_1/states/{name}": text for name, text in reviews.items()}
    run = read_one(tmp_path, MLZERO | files | {"logs.txt": "Reached maximum iterations (2) without success"})
    assert (run.files[run.script], run.finished, run.stop_reason, run.invocation.ok) == (
        FINAL,
        False,
        "step limit",
        False,
    )
    assert texts(run, "agent") == ["First.", PLAN] and texts(run, "output", "review") == ["DECISION: FIX"]


def test_the_earliest_mlzero(tmp_path):
    files = {
        "iteration_0/generated_code.py": FINAL,
        "iteration_0/planner_decision.txt": "planner_decision: FINISH",
        "iteration_0/coding_prompt.txt": TASK,
    }
    run = read_one(tmp_path, files | {"logs.txt": "", "results.csv": ""})
    assert (run.files[run.script], texts(run, "task"), run.words, run.finished, run.output_missing) == (
        FINAL,
        [TASK],
        [],
        True,
        True,
    )
    assert run.submission == str(tmp_path / "results.csv")


def test_mlzero_that_left_no_script(tmp_path):
    run = read_one(tmp_path, MLZERO | {"node_3/output/results.csv": ""})
    assert (run.script, run.submission, run.finished, run.notes) == (None, None, False, ("no attempt has a script",))
