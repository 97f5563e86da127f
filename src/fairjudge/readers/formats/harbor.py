"""A Harbor trial's folder: the agent's log, with the task's name and the cause of a stop beside it."""

from pathlib import Path

from fairjudge.core.errors import InputError
from fairjudge.readers import disk, documents
from fairjudge.readers.formats import atif, claude_code, codex_exec, gemini, mini_swe_agent, swe_agent
from fairjudge.readers.lenient_json import Json, dig, mapping, objects, string
from fairjudge.readers.transcript import EVERYTHING, Transcript

NAME = atif.NAME
SIGNS = r"result\.json|trial\.log|verifier"
# A trial that was cut short, or run by an early Harbor, has only the agent's own log.
_LOGS = {
    "agent/trajectory.json": atif,
    "agent/claude-code.txt": claude_code,
    "agent/codex.txt": codex_exec,
    "agent/gemini-cli.trajectory.jsonl": gemini,
    "agent/gemini-cli.trajectory.json": gemini,
    "agent/mini-swe-agent.trajectory.json": mini_swe_agent,
    "agent/swe-agent.trajectory.json": swe_agent,
}


def _log(folder: Path, place: Path = Path()) -> str | None:
    return next((name for name in _LOGS if disk.inside(folder, place / name)), None)


def recognise(folder: Path) -> bool:
    marks = {name for name in ("result.json", "trial.log", "verifier") if (folder / name).exists()}
    return {"result.json", "trial.log"} <= marks or bool(marks and (_log(folder) or any(folder.glob("steps/*/agent"))))


def _transcript(folder: Path, place: Path, *, has_died: bool) -> Transcript:
    """Return the log of a trial, or of its step at `place`."""
    if (name := _log(folder, place)) is None:
        reason = f"{f'the step {place.name}' if place.name else 'the trial'} has no log of the agent in a known format"
        empty = Transcript(NAME, notes=[reason])
        if not has_died or any(path.is_file() for path in (folder / place / "agent").glob("*")):
            empty.skip(reason, EVERYTHING)
        return empty
    path = folder / place / name
    document = documents.load(path)
    if not _LOGS[name].recognise(document.value):
        raise InputError(f"{path}: not a log in the format {_LOGS[name].NAME}")
    transcript: Transcript = next(_LOGS[name].read(document.value, path))
    transcript.note_damage(document, (place / name).as_posix())
    return transcript


def _stop_cause(result: Json) -> str | None:
    cause = string(dig(result, "exception_info", "exception_type"))
    return None if not cause or "Verifier" in cause or "Reward" in cause else cause  # those follow the agent's work


def _steps(folder: Path, result: Json) -> dict[Path, Json]:
    """Return the places that have the agent's logs, in the order in which it worked there, each with its result."""
    steps = {
        Path("steps", disk.contained(str(one.get("step_name")))): one for one in objects(result.get("step_results"))
    }
    for place in sorted((folder / "steps").glob("*/agent"), key=disk.natural):
        steps.setdefault(place.parent.relative_to(folder), {})
    if not steps or _log(folder):  # a step that was cut short has not been moved yet
        steps = {place: one for place, one in steps.items() if _log(folder, place)} | {Path(): result}
    return steps


def read(folder: Path) -> Transcript:
    result = mapping(disk.text_inside(folder, "result.json"))
    steps = _steps(folder, result)
    places = list(steps)
    if dig(result.get("config") or mapping(disk.text_inside(folder, "config.json")), "agent", "resume_trajectory"):
        places = [place for place in places if _log(folder, place)][-1:] or places  # it repeats the earlier ones
    transcript, *later = (
        _transcript(folder, place, has_died=bool(_stop_cause(steps[place]) or _stop_cause(result))) for place in places
    )
    for step in later:
        transcript.extend(step)
    transcript.task = string(result.get("task_name"))
    transcript.agent = transcript.agent or string(dig(result, "agent_info", "model_info", "name"))
    if cause := _stop_cause(result) or _stop_cause([*steps.values()][-1]):
        transcript.stop(cause)
    artifacts = folder / [*steps][-1] / "artifacts"  # an earlier step's may be out of date
    if artifacts.is_dir() and artifacts.resolve().is_relative_to(folder.resolve()) and not artifacts.is_symlink():
        transcript.files = disk.read_code(
            artifacts, list(disk.walk(artifacts, {artifacts / "manifest.json"})), transcript.notes, transcript.unread
        )
        transcript.submission = disk.find_submission(artifacts)
    return transcript
