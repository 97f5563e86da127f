"""Assemble a Run from a transcript and the files on disk: its final files, its final script, and how that was run.

Every run is made here, so this is where its credentials are masked.
"""

import posixpath
import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from fairjudge.core.configuration_files import without_unused_configuration
from fairjudge.core.credentials import masked_run
from fairjudge.core.entry_points import is_code, is_test
from fairjudge.core.notebooks import is_notebook, parses, written_files
from fairjudge.core.run import Command, Invocation, Run
from fairjudge.readers import commands, disk, prose, specification
from fairjudge.readers.final_script import ScriptChoice, final_script
from fairjudge.readers.rebuild.actions import actions_of, side_files
from fairjudge.readers.rebuild.workspace import File, Workspace
from fairjudge.readers.transcript import Transcript

_CONFIGURATION = re.compile(r"""["'/]([\w.-]{1,100}\.(?:json|ya?ml|toml|ini|cfg))["']""")
UNSAVED = "unsaved.py"


def assemble(transcript: Transcript, *, id: str, name: str, path: str) -> Run:
    steps = transcript.replay()
    workspace, notes = transcript.workspace, transcript.notes
    saved = {prose.storable(name): prose.storable(text) for name, text in transcript.files.items()}
    names = _names(workspace, saved)
    rebuilt = {file: name for file, name in names.items() if name not in saved and not file.deleted}
    files = {name: file.text for file, name in rebuilt.items() if file.changed_at and file.text is not None} | saved
    for file in {execution.file for execution in workspace.executions} & rebuilt.keys():
        if file.text and prose.is_pipeline(file.text):  # a starter that the agent ran as it was
            files[rebuilt[file]] = file.text
    used = _used(files.values())
    for file_name, text in list(files.items()):
        if is_notebook(file_name):  # a copy on disk wins, since it may have been edited
            written = written_files(file_name, text).items()
            files = {key: prose.storable(new) for key, new in written if disk.is_kept(key, len(new))} | files
    declared = commands.declared(files, transcript.launchers or commands.in_log(workspace))
    script, is_guess, among = _choose(transcript, names, files, saved, declared)
    is_project = is_guess and not transcript.final_code
    if is_project and among > 1 and script != "train.py":
        notes.append(f"nothing says which of {among} scripts is final; {script} was taken")
    if transcript.final_code:
        script = script or "script.py"
        files[script] = prose.storable(transcript.final_code)
        rebuilt = {file: key for file, key in rebuilt.items() if key != script}
    if transcript.starter_code and script:
        transcript.starter[script] = prose.storable(transcript.starter_code)
    for file, key in rebuilt.items():  # a file that the agent only looked at counts where the code uses it
        if key not in files and file.text is not None and _word(key) in used:
            files[key] = file.text
    doubts = {key: file.doubt for file, key in rebuilt.items() if file.doubt and (key in files or key.endswith(".py"))}
    notes += [f"{key} could not be rebuilt{' exactly' * (key in files)}: {why}" for key, why in doubts.items()]
    ran = [names[execution.file] for execution in workspace.executions if execution.file in names]
    if ran and ran[-1] not in files and ran[-1] not in doubts:
        deleted = any(file.deleted for file, key in names.items() if key == ran[-1])
        fate = "was deleted" if deleted else "is neither on disk nor written in the log"
        notes.append(f"{ran[-1]}, the last script that the agent ran, {fate}")
    if script is None and (unsaved := _unsaved(transcript)):
        script, files[UNSAVED] = UNSAVED, prose.storable(unsaved)
        notes.append(f"the agent saved no script; {UNSAVED} is the code from its log")
    lost = set(ran or doubts) - files.keys()  # any of these may be the real final script
    rivals = (
        key for key, text in files.items() if key != script and _word(key) not in used and prose.is_pipeline(text)
    )
    is_settled = script in saved and (is_project or script == transcript.script or not any(rivals))
    unseen = transcript.unseen(script_is_settled=is_settled or bool(transcript.final_code))
    starter = {key: file.original for file, key in names.items() if file.original is not None and key in files}
    run = Run(
        id=id,
        name=name,
        path=path,
        format=transcript.format,
        agent=transcript.agent and prose.clean(transcript.agent),
        task=transcript.task and prose.clean(transcript.task),
        steps=tuple(steps),
        files=dict(sorted(files.items())),
        script=script,
        unseen=unseen,
        exact="code" not in unseen and not any(key == script or key in lost or _word(key) in used for key in doubts),
        invocation=_invocation(workspace, names, script, files),
        is_project=is_project,
        commands=_commands(workspace, names, files, declared),
        actions=actions_of(workspace, names, files),
        folder=transcript.folder,
        side_files=side_files(workspace, names, script),
        columns=transcript.columns,
        unread={prose.storable(key): prose.storable(why) for key, why in transcript.unread.items() if key not in files},
        starter=starter | {key: text for key, text in transcript.starter.items() if key in files},
        documents=specification.own(transcript.documents, workspace, steps, notes),
        output_missing=transcript.output_missing,
        side_work=tuple(transcript.side_work),
        steps_missing=transcript.steps_missing,
        finished=transcript.finished,
        stop_reason=transcript.stop_reason,
        submission=str(transcript.submission) if transcript.submission else None,
        groups=transcript.groups,
        notes=tuple(dict.fromkeys(map(prose.clean, notes))),
    )
    return masked_run(without_unused_configuration(run))


def _names(workspace: Workspace, saved: Collection[str]) -> dict[File, str]:
    """Return the key in `Run.files` of each file that the log names.

    A file also on disk takes the name that it has there.
    """
    kept = [file for file in workspace.files.values() if disk.is_kept(file.path, len(file.text or ""))]
    names = workspace.names(kept)
    by_base: dict[str, list[File]] = {}
    for file in kept:
        by_base.setdefault(posixpath.basename(file.path), []).append(file)
    shifts: list[tuple[str, str]] = []
    placed: dict[File, str] = {}
    taken = set(names.values())
    for key in sorted(saved, key=lambda key: (key not in taken, key.count("/"))):
        alike = [file for file in by_base.get(posixpath.basename(key), []) if file not in placed]
        if alike:
            file = max(alike, key=lambda file: (names[file] == key, _shared_tail(file.path, key), file.changed_at))
            placed[file] = key
            tail = _shared_tail(names[file], key)
            shifts.append(("/".join(names[file].split("/")[:-tail]), "/".join(key.split("/")[:-tail])))
    # Files that are only in the log keep their place beside those on disk, so that imports still find them.
    old, new = shifts[0] if shifts else ("", "")
    for file, key in names.items():
        moved = posixpath.join(new, key.removeprefix(f"{old}/")) if not old or key.startswith(f"{old}/") else key
        placed.setdefault(file, key if moved in saved else moved)
    return placed


def _shared_tail(one: str, other: str) -> int:
    pairs = zip(reversed(one.split("/")), reversed(other.split("/")), strict=False)
    return next((at for at, (a, b) in enumerate(pairs) if a != b), min(one.count("/"), other.count("/")) + 1)


def _word(name: str) -> str:
    """Return how code refers to a file."""
    return posixpath.basename(name).removesuffix(".py")


def _used(texts: Iterable[str]) -> set[str]:
    """Return the modules that some code imports, and the configuration files that it names."""
    return {word for text in texts for word in (*prose.imported(text), *_CONFIGURATION.findall(text))}


def _choose(
    transcript: Transcript,
    names: dict[File, str],
    files: dict[str, str],
    saved: Collection[str],
    declared: list[Command],
) -> ScriptChoice:
    if transcript.script in files:
        return ScriptChoice(transcript.script)
    is_corpus = transcript.format == "corpus"
    if is_corpus and any(map(is_code, saved)):  # this form keeps the final code on disk, so a scratch script is not it
        files = {name: text for name, text in files.items() if name in saved}
    return final_script(
        files,
        ran=[names[execution.file] for execution in transcript.workspace.executions if execution.file in names],
        changed={name: file.changed_at for file, name in names.items()},
        declared={command.script for command in declared},
        is_corpus=is_corpus,
    )


def _commands(
    workspace: Workspace, names: dict[File, str], files: dict[str, str], declared: list[Command]
) -> tuple[Command, ...]:
    """Return those that ran, each at the place of its last run, and then those that are only declared."""
    started = [
        Command(script=name, args=tuple(map(prose.storable, execution.args)), ran=True)
        for execution in workspace.executions
        if (name := names.get(execution.file, "")) in files and is_code(name) and not is_test(name)
    ]
    ran = dict.fromkeys(reversed(started))
    return (*reversed(ran), *(command for command in declared if replace(command, ran=True) not in ran))


def _unsaved(transcript: Transcript) -> str | None:
    """Return the pipeline of an agent that never saved one: code that it ran directly, or gave in a fence."""
    cells = [re.sub(r"(?m)^(?=[!%]\w)", "# ", cell) for cell in transcript.workspace.inline]
    whole = next((code for code in reversed(transcript.fenced + cells) if prose.is_pipeline(code)), None)
    if whole in cells:  # later cells may go on from it
        return "\n\n".join(cells[len(cells) - 1 - cells[::-1].index(whole) :]).rstrip() + "\n"
    joined = "\n\n".join(cells).rstrip() + "\n"
    return joined if prose.is_pipeline(joined) else whole if whole and parses(whole) else None


def _needed(script: str, files: dict[str, str], names: Iterable[str]) -> set[str]:
    """Return a script and all that it uses. Of namesakes, such as a module and its backup, the nearest are meant."""
    by_word: dict[str, list[str]] = {}
    for name in names:
        by_word.setdefault(_word(name), []).append(name)
    needed, waiting = {script}, [script]
    while waiting:
        user = waiting.pop()
        for word in _used([files.get(user, "")]) & by_word.keys():
            nearness = {name: (len(posixpath.commonpath([user, name])), -name.count("/")) for name in by_word[word]}
            found = {name for name in nearness if nearness[name] == max(nearness.values())} - needed
            needed |= found
            waiting += found
    return needed


def _invocation(
    workspace: Workspace, names: dict[File, str], script: str | None, files: dict[str, str]
) -> Invocation | None:
    last = next((run for run in reversed(workspace.executions) if script and names.get(run.file) == script), None)
    if last is None or script is None:
        return None
    later = [name for file, name in names.items() if file.changed_at > last.at]
    needed = _needed(script, files, {*files, *names.values()}) if later else set()
    edited = any(name in needed or posixpath.basename(name) in last.args for name in later)
    return Invocation(args=last.args, env=last.env, folder=last.folder, ok=last.ok, edited_after=edited)
