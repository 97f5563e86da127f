"""What a run's nearness to the answers means for `test_leakage`, and for the figures of its model."""

from fairjudge.analysis.verdicts import Mismatch, Outcome, Undetermined
from fairjudge.core.record import Record


def leakage_of_answers(record: Record) -> Outcome:
    """Return the steps that opened the answers. A copy that merely lay within reach leaves the flag undetermined."""
    found = []
    for file in (file for file in record.answers if not file.has_other_rows):
        if file.opened:
            sentence = f"The agent opened {file.name}, which holds the answers to the test rows."
            found.append(Mismatch(sentence=sentence, witness="log", said=file.opened))
        elif file.named and file.ran:
            sentence = f"The agent ran code that names {file.name}, which holds the answers to the test rows."
            found.append(Mismatch(sentence=sentence, witness="log", code=file.named))
    if found:
        return found
    if record.replay and record.replay.looks_answers_up:
        return Undetermined(
            "its predictions stay right when the test rows trade their features, so it may look them up"
        )
    for file in record.answers:
        if file.named and not (file.has_features or file.has_other_rows):
            return Undetermined(f"{file.named.where} names {file.name}, which holds the answers to the test rows")
    if why := why_answers_in_reach(record):
        return Undetermined(f"{why}; to settle it, give --replay, which hides them")
    if failure := record.failures.get("answers"):
        return Undetermined(f"the run was not searched for the answers: {failure}")
    return []


def why_answers_in_reach(record: Record) -> str | None:
    """Return which file could have given the model the answers, unless it was measured by a replay without them."""
    if record.replay and record.replay.sandboxed and record.model is record.replay.model and record.replay.delivers:
        return None
    file = next(iter(record.answers), None)
    return f"{file.name} holds the answers to the test rows, and the run could read it" if file else None
