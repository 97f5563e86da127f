"""Other layouts to try after a failure. A path that the script builds as it runs shows only when the script fails."""

import errno
import posixpath
from dataclasses import replace
from pathlib import PurePosixPath

from fairjudge.core.run import Run
from fairjudge.replay.layout import SandboxLayout, found_its_files
from fairjudge.replay.outcome import ExecutionOutcome


def next_layout(layout: SandboxLayout, outcome: ExecutionOutcome, run: Run) -> SandboxLayout | None:
    """Return a layout in which this failure may not happen, if there is one."""
    error, step = outcome.report.error, layout.steps[outcome.step]
    failed_for_agent = run.invocation and run.invocation.ok is False and not run.invocation.edited_after
    if outcome.status == "no_submission":
        return None if failed_for_agent else _with_all_steps(layout)
    if outcome.execution.limit:
        return _without_step(layout, outcome.step) if step.is_ours else None
    if outcome.status not in ("crashed", "no_network", "missing_library"):
        return None
    if error and error.path and outcome.status == "crashed":
        place = PurePosixPath(posixpath.normpath(posixpath.join(step.folder, error.path)))
        if error.errno in (errno.EEXIST, errno.EISDIR):
            return _without_folder(layout, place)
        if error.errno == errno.ENOENT and found_its_files(run):
            return (
                _from_other_folder(layout, error.path, outcome.step)
                or _with_data_at(layout, place)
                or _with_all_steps(layout)
                or _with_old_outputs(layout, place.name)
                or _with_folder(layout, place.parent)
                or (_without_step(layout, outcome.step) if step.is_ours else None)
            )
    if failed_for_agent:
        return None
    if step.is_ours or outcome.status == "no_network":
        return _without_step(layout, outcome.step) if step.is_ours else _with_old_outputs(layout)
    said = error.message if error else outcome.execution.stderr[-500:]
    if folder := said.partition("non-existent directory: '")[2].rpartition("'")[0]:  # pandas gives no path
        return _with_folder(layout, PurePosixPath(posixpath.normpath(posixpath.join(step.folder, folder))))
    missed = next((name for name in layout.copy.old_outputs if PurePosixPath(name).name in said), None)
    return _with_old_outputs(layout, PurePosixPath(missed).name) if missed else None


def _with_data_at(layout: SandboxLayout, place: PurePosixPath) -> SandboxLayout | None:
    """Put the task's data beside a path that the script missed, if that names some of the data."""
    sources = dict.fromkeys(layout.data.values())
    named = next((path for path in (place, *place.parents) if any(one.name == path.name for one in sources)), None)
    if named is None or str(named) in layout.data:
        return None
    alike = [source for source in sources if source.name == named.name]
    meant = [source for source in alike if len(alike) == 1 or source.parent.name == named.parent.name]
    if not meant:
        return None
    beside = {str(named.with_name(one.name)): one for one in (*sources, meant[0])}
    taken = {f"{layout.root}/{name}" for name in layout.copy.files}
    return replace(layout, data={path: one for path, one in beside.items() if path not in taken} | layout.data)


def _from_other_folder(layout: SandboxLayout, missed: str, at: int) -> SandboxLayout | None:
    """Start a script in its own folder or in the run's, if the path that it missed is right from there."""
    step, copy = layout.steps[at], layout.copy
    for folder in (posixpath.dirname(step.script), layout.root) if step.script else ():
        name = posixpath.relpath(posixpath.join(folder, missed), layout.root)
        if folder != step.folder and name in {*layout.files, *copy.files, *copy.tables}:
            return replace(layout, steps=(*layout.steps[:at], step.started_in(folder), *layout.steps[at + 1 :]))
    return None


def _with_all_steps(layout: SandboxLayout) -> SandboxLayout | None:
    return replace(layout, steps=layout.all_steps, all_steps=()) if layout.all_steps else None


def _without_step(layout: SandboxLayout, at: int) -> SandboxLayout | None:
    """Use the files that an earlier step left for the agent, where that step cannot run here."""
    if layout.steps[at].delivers or not (restored := _with_old_outputs(layout)):
        return None
    return replace(restored, steps=(*layout.steps[:at], *layout.steps[at + 1 :]), all_steps=())


def _with_old_outputs(layout: SandboxLayout, base: str | None = None) -> SandboxLayout | None:
    """Put back the old outputs that have this name, or all of them. A submission is never among them."""
    copy = layout.copy
    back = {name: one for name, one in copy.old_outputs.items() if base in (None, PurePosixPath(name).name)}
    if not back:
        return None
    left = {name: one for name, one in copy.old_outputs.items() if name not in back}
    return replace(
        layout, copy=replace(copy, files=copy.files | back, old_outputs=left), reused=(*layout.reused, *back)
    )


def _with_folder(layout: SandboxLayout, folder: PurePosixPath) -> SandboxLayout | None:
    """Make a folder that the agent may have had. Version control and logs keep no empty ones."""
    places = (*layout.folders, *layout.data, *(f"{layout.root}/{name}" for name in layout.files))
    is_there = any(PurePosixPath(place).is_relative_to(folder) for place in places)
    return None if is_there else replace(layout, folders=(*layout.folders, str(folder)))


def _without_folder(layout: SandboxLayout, place: PurePosixPath) -> SandboxLayout | None:
    """Remove a folder that was made on a guess, or for old outputs, and is in the script's way."""
    data = {path: source for path, source in layout.data.items() if PurePosixPath(path).parent != place}
    folders = tuple(folder for folder in layout.folders if not PurePosixPath(folder).is_relative_to(place))
    if (layout.data and not data) or (data, folders) == (layout.data, layout.folders):
        return None
    return replace(layout, data=data, folders=(*folders, str(place.parent)))
