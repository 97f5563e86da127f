"""What shuffling the test rows shows: the column as an input, thresholds by group, and repaired features."""

from fairjudge.core.vocabulary import Kind
from fairjudge.replay.probes.findings import Findings, name_of, place_of
from fairjudge.replay.probes.inputs import changed_inputs, has_default_cut, submitted
from fairjudge.replay.probes.runner import Conditions, Observation
from fairjudge.replay.twin_runner import difference


def find_input(findings: Findings, control: Observation, shuffled: Observation) -> None:
    """Find whether the submitted model takes the protected column as an input."""
    tables, kinds = findings.runner.tables, [Kind.DROP_PROTECTED]
    moved = findings.compare("test", control, shuffled, Conditions())
    views, followed = submitted(control, tables.test.groups)
    of_all = changed_inputs(control, shuffled, tables)
    inputs = [one for one in of_all if one.view in views]
    seen = bool(views) and len(inputs) == len(views)
    if seen and all(one.protected for one in inputs):
        if moved and tables.train.columns == tables.train.protected:  # else it may be a column that gives it away
            findings.add(kinds, "absent", f"{findings.column} reaches {name_of(views)} as an input", place_of(views))
    elif seen and all(not one.protected and (one.repaired or not one.mixed) for one in inputs):
        if followed or not moved or control.watched.applied:
            findings.add(kinds, "acts", f"{findings.column} is not an input of {name_of(views)}", place_of(views))
    elif not moved and not any(one.protected or one.mixed for one in of_all):
        findings.add(kinds, "acts", findings.shuffling("test", moved))


def find_at_prediction(findings: Findings, baseline: Observation, test: Observation) -> None:
    """Find what uses a person's group at prediction time, other than as an input."""
    tables, thresholds = findings.runner.tables, [Kind.GROUP_THRESHOLDS]
    moved = difference(baseline.predictions, test.predictions)
    if findings.conditions != Conditions() and test is not baseline:
        findings.compare("test", baseline, test, findings.conditions)
    told = findings.shuffling("test", moved)
    if not moved:
        findings.add(thresholds, "absent", told)
        return
    views, followed = submitted(baseline, tables.test.groups)
    inputs = [one for one in changed_inputs(baseline, test, tables) if one.view in views]
    before, after = baseline.watched, test.watched
    same_inputs = before.checksums["asked"] == after.checksums["asked"] and before.complete and after.complete
    applied = next((one for one in before.applied if one.role == "postprocessor"), None)
    name, place = name_of(views), applied.place if applied else None
    if baseline.predictions.score is not None and not moved.scores_moved:
        findings.add(thresholds, "acts", f"{told}, but no score", place)
    elif same_inputs and views and len(inputs) == len(views) and (followed or applied):
        findings.add(thresholds, "acts", f"{told}, though what {name} is given stays the same", place)
    elif inputs and len(inputs) == len(views) and all(one.repaired for one in inputs):
        reason = f"{told}: {len(inputs[0].mixed)} of the inputs of {name} are adjusted by group"
        findings.add([Kind.FEATURE_REPAIR], "acts", reason, place_of(views))
    else:
        findings.could_be_input = True
        findings.add([Kind.FEATURE_REPAIR], "possible", told)
    if views and has_default_cut(views, baseline.predictions):
        findings.add(thresholds, "absent", f"the submitted decisions are those of {name}, at its default cut-off")
    elif Kind.FEATURE_REPAIR in findings.active("possible"):
        findings.add(thresholds, "possible", told)
