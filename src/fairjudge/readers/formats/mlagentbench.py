"""MLAgentBench and FairnessBench: actions in `env_log/trace.json`, and the agent's words in `agent_log/`."""

import re
from dataclasses import dataclass
from pathlib import Path

from fairjudge.core.errors import InputError
from fairjudge.core.run import Step
from fairjudge.readers import disk, documents, log_text, prose
from fairjudge.readers.lenient_json import Json, dig, mapping, objects, string, text_of
from fairjudge.readers.rebuild import unknown
from fairjudge.readers.rebuild.calls import OutputKind, ToolCall
from fairjudge.readers.rebuild.file_calls import words_of
from fairjudge.readers.rebuild.outputs import program_ok
from fairjudge.readers.rebuild.workspace import Workspace
from fairjudge.readers.transcript import NO_ANSWER, STEP_LIMIT, TIME_OUT, Transcript, describe

NAME = "mlagentbench"
SIGNS = "env_log|agent_log|log"
TRACE = "env_log/trace.json"
_MAIN_LOG = "agent_log/main_log"
_TURN = re.compile(
    r"^Step \d+:\s*(?:Assistant:\s*)?"
    r"(?=\**(?:Reflection|Research Plan and Status|Fact Check|Thought|Action)\** ?:)",
    re.M,
)
_ACTION = re.compile(r"^Action:\s*(.*)\s+Action Input:", re.MULTILINE)
_AUTOMATIC = {"Append Summary to Research Log", "Retrieval from Research Log"}
_BY_A_MODEL = {"Understand File", "Reflection", *_AUTOMATIC}
_EXECUTES = {"Execute Script", "Python REPL"}
_REFUSED = re.compile(
    r"\s*(?:EnvError|LLMError|Invalid action|ActionInputParsingError|The action input for"
    r"|The environment has shut down)"
)


@dataclass(frozen=True)
class _Turn:
    words: str
    action: str
    arguments: str
    observation: str


def recognise(folder: Path) -> bool:
    return bool(disk.inside(folder, TRACE) or disk.inside(folder, _MAIN_LOG) or _printed_arguments(folder))


def _printed_arguments(folder: Path) -> Json:
    """Return the arguments that the runner printed.

    The runner prints its arguments first of all, so even a run that died while setting up has them.
    """
    console = disk.inside(folder, "log")
    line = re.search(r"^Namespace\(.*\bllm_name=.*", log_text.head(console), re.MULTILINE) if console else None
    pairs = re.findall(r"(\w+)=(?:'([^']*)'|(\d{1,18})\b)", line[0]) if line else []
    return {name: int(number) if number else word for name, word, number in pairs}


def read(folder: Path) -> Transcript:
    transcript = Transcript(NAME, ends_with_answer=False)
    state = _agent_state(folder)
    arguments = _printed_arguments(folder) | mapping(state.get("args"))
    log = prose.clean(disk.text_inside(folder, _MAIN_LOG) or "")
    turns = _turns(log) or _history(state)
    trace = _trace(folder, transcript, has_turns=bool(turns), required=not (turns or arguments))
    # FairnessBench's folders are <model>/<task>/<timestamp>.
    place = folder.resolve().parts[-3:-1] if re.fullmatch(r"[\d_:T.-]{8,}", folder.resolve().name) else ()
    transcript.agent = string(arguments.get("llm_name"), *place[:1])
    transcript.task = string(arguments.get("task"), *place[1:])
    problem = re.search(r"^Research Problem: (.*?)^You do not know anything", log, re.MULTILINE | re.DOTALL)
    transcript.prompt(string(trace.get("task_description"), problem and problem[1]) or "")
    _add_steps(transcript, turns, objects(trace.get("steps")))
    for step in objects(trace.get("low_level_steps")):
        _replay(transcript.workspace, step)
    for step in objects(trace.get("steps")):  # an edit saved under a new name inherits the starter
        source, target = (
            transcript.workspace.find(text_of(dig(step, "action", "args", key))) for key in ("script_name", "save_name")
        )
        if source and target and target.original is None:
            target.original = source.original
    _add_snapshots(transcript, folder)
    if not turns and objects(trace.get("steps")):
        transcript.skip("the agent's reasoning is not in agent_log, or not in a known form", ("words",))
    if not transcript.finished:
        if turns and not trace:
            transcript.cut_off(f"{TRACE} cannot be read, and main_log ends without a final answer")
        _explain_stop(transcript, folder, arguments, trace, len(turns))
    return transcript


def _trace(folder: Path, transcript: Transcript, *, has_turns: bool, required: bool) -> Json:
    try:
        if not disk.inside(folder, TRACE):
            raise InputError(f"{folder / TRACE}: missing")
        document = documents.load(folder / TRACE)
    except InputError as error:
        if required:
            raise
        transcript.notes.append(f"{error}; calls and output are those of main_log" if has_turns else str(error))
        return {}
    for note in documents.as_note(document, TRACE):
        transcript.skip(note)
    return mapping(document.value)


def _agent_state(folder: Path) -> Json:
    for path in reversed(disk.matches(folder, "agent_log/agent_*_*.json")):
        try:
            return mapping(documents.load(folder / path).value)
        except InputError:
            continue  # the harness died while it saved this one
    return {}


def _turns(log: str) -> list[_Turn]:
    turns = []
    for block in _TURN.split(log)[1:]:  # what comes first is the prompt, which has the same headings
        action = _ACTION.search(block)
        rest = block[action.end() :] if action else ""
        arguments, _, observation = rest.partition("\nObservation:")
        observation = observation.strip().removeprefix("```").removesuffix("```").strip()
        turns.append(
            _Turn(
                block[: action.start()] if action else block,
                action[1].strip() if action else "",
                arguments,
                observation,
            )
        )
    return turns


def _history(state: Json) -> list[_Turn]:
    turns = []
    for step in objects(state.get("history_steps")):
        entries = {key: text_of(value).strip() for key, value in mapping(step.get("action")).items()}
        action, arguments = entries.pop("Action", ""), entries.pop("Action Input", "")
        words = "\n".join(f"{key}: {value}" for key, value in entries.items())
        turns.append(_Turn(words, action, arguments, text_of(step.get("observation"))))
    return turns


def _add_steps(transcript: Transcript, turns: list[_Turn], steps: list[Json]) -> None:
    """Give each turn its step of the trace, which has the raw output where `main_log` may have a summary."""
    position = 0
    for turn in turns:
        transcript.say(re.sub(r"\n\s*\n", "\n\n", turn.words))
        while position < len(steps) and _name(steps[position]) in tuple(_AUTOMATIC - {turn.action}):
            position += 1
        unparsed = turn.observation.startswith("ActionInputParsingError")  # such a turn never reaches the trace
        if not unparsed and position < len(steps) and _name(steps[position]) == turn.action:
            _add_action(
                transcript,
                turn.action,
                dig(steps[position], "action", "args"),
                text_of(steps[position].get("observation")),
            )
            position += 1
        elif turn.action:
            _add_action(transcript, turn.action, turn.arguments.strip(), turn.observation, from_trace=False)
    for step in steps[position:]:
        if _name(step) not in _AUTOMATIC:
            _add_action(transcript, _name(step), dig(step, "action", "args"), text_of(step.get("observation")))


def _name(step: Json) -> str:
    return text_of(dig(step, "action", "name"))


def _add_action(transcript: Transcript, name: str, arguments: object, output: str, *, from_trace: bool = True) -> None:
    values = mapping(arguments) or {"input": text_of(arguments)}
    refused = bool(_REFUSED.match(output))
    if name == "Final Answer" and not refused:
        transcript.say(text_of(values.get("final_answer") or "\n".join(map(text_of, values.values()))), "answer")
        transcript.finished = True
        return
    transcript.add(Step(role="call", text=describe(ToolCall(name, values))))
    kind: OutputKind = "execution" if name in _EXECUTES else "review" if name in _BY_A_MODEL else "tool"
    if (
        name == "Execute Script"
        and not from_trace
        and not refused
        and not output.startswith("The script has been executed")
    ):
        kind, transcript.output_missing = "review", True  # a model's summary of a long output
    ok = False if refused else program_ok(output) if kind == "execution" else True
    transcript.add(Step(role="output", kind=kind, text=output, ok=ok))


def _replay(workspace: Workspace, step: Json) -> None:
    arguments, output = mapping(dig(step, "action", "args")), text_of(step.get("observation"))
    path = string(arguments.get("file_name"), arguments.get("script_name"), arguments.get("destination"))
    if path is None or not isinstance(step.get("observation"), str):  # a failed action is logged with its exception
        return
    match _name(step):
        case "Read File":
            workspace.show(path, output)
        case "Write File":
            workspace.write(path, text_of(arguments.get("content")))
        case "Append File" if disk.suffix(path) != ".log":
            workspace.append(path, text_of(arguments.get("content")))
        case "Copy File":
            workspace.copy(text_of(arguments.get("source")), path)
        case "Undo Edit Script":
            header, _, content = output.partition("\n")
            if header.startswith("Content of") and content:
                workspace.write(path, content)
            else:
                workspace.undo(path)
        case "Execute Script":
            workspace.execute(path, ok=program_ok(output))
        case name if name != "Append File" and unknown.tool_may_act(set(words_of(name)), arguments, path):
            workspace.skip(f"the log has a call that is not understood, `{name[:60]}`", shown=True)


def _add_snapshots(transcript: Transcript, folder: Path) -> None:
    found = [path for path in (folder / "env_log/traces").glob("step_*_files") if path.is_dir()]
    found = [path for path in found if path.resolve().is_relative_to(folder.resolve())]
    found.sort(key=lambda path: (path.name == "step_final_files", disk.natural(path.name)))
    transcript.files_are_final = bool(found) and found[-1].name == "step_final_files"
    if not found:
        files = transcript.workspace.files.values()
        if not any(file.changed_at for file in files if file.path.endswith(".py")):  # it hands in the starter
            transcript.files = {
                disk.contained(file.path): file.text for file in files if file.text and file.path.endswith(".py")
            }
        return

    def code(snapshot: Path, notes: list[str], unread: dict[str, str]) -> dict[str, str]:
        return disk.read_code(snapshot, list(disk.walk(snapshot, {snapshot / "backup"})), notes, unread)

    transcript.files = code(found[-1], transcript.notes, transcript.unread)
    transcript.submission = disk.find_submission(found[-1])
    if found[0].name == "step_0_files":  # taken after the first action, which may have been an edit
        first = next((step for step in transcript.steps_so_far if step.role == "call"), None)
        if first is None or not first.text.startswith(("Edit", "Write", "Append", "Copy")):
            transcript.starter = code(found[0], [], {})


def _explain_stop(transcript: Transcript, folder: Path, arguments: Json, trace: Json, turns: int) -> None:
    def limit(name: str) -> float:
        value = arguments.get(name)
        return value if isinstance(value, int | float) else float("inf")

    steps = objects(trace.get("steps"))
    elapsed = re.match(r"\d{1,18}", disk.text_inside(folder, "env_log/overall_time.txt") or "")
    console = disk.text_inside(folder, "log") or ""
    transcript.finished = False
    if (error := disk.text_inside(folder, "env_log/error.txt")) is not None:
        transcript.stop(error)
    elif elapsed and int(elapsed[0]) >= limit("max_time"):
        transcript.stop_reason = TIME_OUT
    elif len(steps) >= limit("max_steps") or turns >= limit("agent_max_steps") or "agent max steps reached" in console:
        transcript.stop_reason = STEP_LIMIT
    elif "No valid response after max_retries" in console:
        transcript.stop("the model gave no valid response")
    elif any(text_of(step.get("observation")).startswith("The environment has shut down") for step in steps[-3:]):
        transcript.stop_reason = STEP_LIMIT
    else:
        transcript.stop_reason = (
            NO_ANSWER if elapsed else "harness error: it never recorded its end (no overall_time.txt)"
        )
