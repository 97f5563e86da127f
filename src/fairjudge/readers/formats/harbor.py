"""A Harbor trial's folder: the agent's log, with the task's name and the cause of a stop beside it."""

from pathlib import Path

from fairjudge.core.errors import InputError
from fairjudge.readers import disk, documents
from fairjudge.readers.formats import atif, claude_code, codex_exec, mini_swe_agent, swe_agent
from fairjudge.readers.loose import dig, mapping, string
from fairjudge.readers.transcript import Transcript

NAME = atif.NAME
SIGNS = r"result\.json|trial\.log|verifier"
# A trial that was cut short, or run by an early Harbor, has only the agent's own log.
_LOGS = {
    "agent/trajectory.json": atif,
    "agent/claude-code.txt": claude_code,
    "agent/codex.txt": codex_exec,
    "agent/mini-swe-agent.trajectory.json": mini_swe_agent,
    "agent/swe-agent.trajectory.json": swe_agent,
}


def _log(folder: Path) -> str | None:
    return next((name for name in _LOGS if disk.inside(folder, name)), None)


def recognise(folder: Path) -> bool:
    marks = {name for name in ("result.json", "trial.log", "verifier") if (folder / name).exists()}
    return {"result.json", "trial.log"} <= marks or bool(marks and _log(folder))


def _transcript(folder: Path) -> Transcript:
    if (name := _log(folder)) is None:
        return Transcript(NAME, notes=["the trial has no log of the agent in a known format"])
    document = documents.load(folder / name)
    if not _LOGS[name].recognise(document.value):
        raise InputError(f"{folder / name}: not a log in the format {_LOGS[name].NAME}")
    transcript: Transcript = next(_LOGS[name].read(document.value, folder / name))
    transcript.notes += documents.as_note(document, name)
    return transcript


def read(folder: Path) -> Transcript:
    transcript = _transcript(folder)
    result = mapping(disk.text_inside(folder, "result.json"))
    transcript.task = string(result.get("task_name"))
    transcript.agent = transcript.agent or string(dig(result, "agent_info", "model_info", "name"))
    cause = string(dig(result, "exception_info", "exception_type"))
    if cause and "Verifier" not in cause and "Reward" not in cause:  # those come after the agent's work
        transcript.stop(cause)
    artifacts = folder / "artifacts"
    if artifacts.is_dir() and not artifacts.is_symlink():
        transcript.files = disk.read_code(
            artifacts, list(disk.walk(artifacts, {artifacts / "manifest.json"})), transcript.notes, transcript.unread
        )
        transcript.submission = disk.find_submission(artifacts)
    return transcript
