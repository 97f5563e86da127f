"""MLZero (AutoGluon Assistant), in its three layouts: `node_N`, `generation_iter_N` and `iteration_N`."""

import re
from pathlib import Path

from fairjudge.core.notebooks import parses
from fairjudge.core.run import Step
from fairjudge.readers import disk, prose
from fairjudge.readers.rebuild import shell
from fairjudge.readers.rebuild.outputs import program_ok
from fairjudge.readers.rebuild.workspace import Workspace
from fairjudge.readers.transcript import NO_ANSWER, STEP_LIMIT, Transcript

NAME = "mlzero"
SIGNS = r"(?:info_)?logs\.txt|(?:node|generation_iter|iteration)_\d+"
SCRIPT = "generated_code.py"
_ATTEMPT = re.compile(r"(?:node|generation_iter|iteration)_(\d+)")
_MODEL = re.compile(r"Using [\w ]{1,30} model: (\S+)(?: for session: (\S+))?")


def _attempts(folder: Path) -> list[str]:
    return sorted(
        (path.name for path in folder.iterdir() if _ATTEMPT.fullmatch(path.name) and path.is_dir()), key=disk.natural
    )


def recognise(folder: Path) -> bool:
    logs = [(folder / name).is_file() for name in ("logs.txt", "info_logs.txt")]
    started = any((folder / name).is_dir() for name in ("node_init", "initialization"))
    attempts = _attempts(folder)
    return (
        all(logs)
        or (any(logs) and bool(started or attempts))
        or any((folder / name / SCRIPT).is_file() for name in attempts)
    )


def _state(folder: Path, attempt: str, *stems: str) -> str | None:
    """Return a saved state. Its name may carry a random suffix, and the earliest layout has no `states` folder."""
    for stem in stems:
        for pattern in (stem, f"{stem}.txt", f"{stem}_????.txt", f"{stem}_*.txt"):
            if found := disk.matches(folder, str(Path(attempt, "states", pattern))) or disk.matches(
                folder, str(Path(attempt, pattern))
            ):
                return disk.text_inside(folder, found[-1])
    return None


def _reply(folder: Path, attempt: str) -> str:
    return _state(folder, attempt, "python_coder_response", "coder_response", "coding_response") or ""


def _code(folder: Path, attempt: str) -> str | None:
    saved = disk.text_inside(folder, Path(attempt, SCRIPT)) or _state(folder, attempt, "python_code.py")
    fenced = [block.text for block in prose.split_code(_reply(folder, attempt))[1] if block.is_python]
    return saved or next(iter(fenced), None)


def _review(folder: Path, attempt: str) -> str:
    if found := _state(folder, attempt, "executer_response", "planner_decision"):
        return found
    # Mid-2025 saved the response under the prompt's name. Only the prompt spells out the choice of verdicts.
    texts = (
        disk.text_inside(folder, path) or "" for path in disk.matches(folder, f"{attempt}/states/executer_prompt*.txt")
    )
    responses = (
        text
        for text in texts
        if re.search(r"DECISION\W*(?:FIX|SUCCESS|FINISH)\b(?! or)", text) and "DECISION: [" not in text
    )
    return next(responses, None) or _state(folder, attempt, "error_summary") or ""


def _succeeded(folder: Path, attempt: str) -> bool | None:
    verdict = re.search(r"\b(SUCCESS|FINISH|FIX)\b", _state(folder, attempt, "decision") or _review(folder, attempt))
    return verdict[1] != "FIX" if verdict else None


def _chosen(folder: Path, attempts: list[str], log: str) -> str | None:
    """Return the attempt that MLZero marked as best.

    Its link is often absolute and dangling, so only names are used.
    """
    numbers = re.findall(r"Best node: (\d+)", log)[-1:]
    for link in sorted(folder.glob("best_run*"), key=disk.natural, reverse=True):
        summary = (
            _state(folder, link.name, "best_run_summary") if link.is_dir() else disk.text_inside(folder, link.name)
        )
        target = link.readlink().name if link.is_symlink() else summary or ""
        numbers += _ATTEMPT.findall(target)[:1] + re.findall(r"\d+", link.name)
    marked = [attempt for number in numbers for attempt in attempts if attempt.endswith(f"_{number}")]
    marked += [attempt for attempt in reversed(attempts) if _state(folder, attempt, "best_run_summary")]
    return next(iter(marked), None) or next(
        (attempt for attempt in reversed(attempts) if _succeeded(folder, attempt)), None
    )


def read(folder: Path) -> Transcript:
    transcript = Transcript(NAME, ends_with_answer=False)
    log = prose.clean(disk.text_inside(folder, "logs.txt") or "")
    models = _MODEL.findall(prose.clean(disk.text_inside(folder, "info_logs.txt") or log))
    transcript.agent = next(
        (model for model, session in models if "coder" in session), models[0][0] if models else None
    )
    everything = _attempts(folder)
    attempts = [attempt for attempt in everything if _code(folder, attempt)]
    chosen = _chosen(folder, everything, log)
    final = chosen if chosen in attempts else None if chosen else next(reversed(attempts), None)
    task = _state(folder, ".", "task_description", "task_descriptor_response", "task_prompt")
    transcript.prompt(task or _task_from_prompt(folder, final))
    for attempt in attempts:
        # Each iteration revises the one before. A tree's links are not saved, so only its chosen node counts.
        before = (
            final is not None and not attempt.startswith("node") and attempts.index(attempt) < attempts.index(final)
        )
        _add_attempt(transcript, folder, attempt, aside=attempt != final and not before, final=attempt == final)
    if final is None:
        transcript.notes.append(f"{chosen}, the chosen attempt, has no script" if chosen else "no attempt has a script")
    else:
        found = disk.matches(folder, f"{final}/output/results.*") + disk.matches(folder, f"{final}/results.*")
        found += [] if final.startswith("node") or final != attempts[-1] else disk.matches(folder, "results.*")
        transcript.submission = folder / found[0] if found else None  # the root's copy may come from another node
    if chosen or not transcript.output_missing:
        transcript.finished = chosen is not None
        transcript.stop_reason = STEP_LIMIT if "Reached maximum iterations" in log else NO_ANSWER
    return transcript


def _task_from_prompt(folder: Path, attempt: str | None) -> str:
    prompt = _state(folder, attempt, "python_coder_prompt", "coding_prompt") if attempt else None
    return re.split(
        r"#+ (?:Tutorials for Reference|RELEVANT TUTORIALS|Previous Error)", prompt or "", flags=re.IGNORECASE
    )[0]


def _add_attempt(transcript: Transcript, folder: Path, attempt: str, *, aside: bool, final: bool) -> None:
    code = _code(folder, attempt) or ""
    reply = _reply(folder, attempt)
    words = "" if parses(reply) else prose.split_code(reply)[0]
    launcher = disk.text_inside(folder, Path(attempt, "execution_script.sh")) or ""
    if not aside:
        transcript.say(words)
        transcript.add(Step(role="call", text=code))
    streams = [_state(folder, attempt, name) for name in ("stdout", "stderr")]
    output = "\n".join(filter(None, streams))
    ran = streams != [None, None]
    # The reviewer also rejects scripts that ran to their end, so its verdict counts only where it is a success.
    ok = _succeeded(folder, attempt) or (program_ok(output) if ran else None)
    side_work: tuple[str, ...] = (words, code, launcher) if aside else (launcher,)
    if ran or ok:
        transcript.add(Step(role="output", kind="execution", text=output, ok=ok, aside=aside), side_work)
        side_work = ()
    transcript.add(Step(role="output", kind="review", text=_review(folder, attempt), aside=aside), side_work)
    if final:
        transcript.files[SCRIPT], transcript.script, transcript.output_missing = code, SCRIPT, not ran
        shell.replay(transcript.workspace, launcher, None, None)
        calls = [run for run in transcript.workspace.executions if run.file.path.endswith(SCRIPT)]
        transcript.workspace = Workspace()  # the launcher's paths are those of another machine
        if ran or ok:
            transcript.workspace.execute(SCRIPT, calls[-1].args if calls else (), calls[-1].env if calls else {}, ok)
