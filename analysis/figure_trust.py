"""Whether a model's figures on the test set can pass a gate."""

from fairjudge.analysis.answers import why_answers_in_reach
from fairjudge.analysis.facts import Facts
from fairjudge.analysis.flags import derive_flags
from fairjudge.core.vocabulary import Flag


def why_untrusted(facts: Facts) -> str | None:
    """Return why the model may have seen the test labels, if it may have. Its figures then prove nothing."""
    if (model := facts.record.model) and model.labels_exposed:
        return "the test labels were exposed to the script"
    if Flag.TEST_LEAKAGE in derive_flags(facts).raised:
        return "test labels shaped the model (test_leakage)"
    return why_answers_in_reach(facts.record)


def why_met_in_vain(facts: Facts) -> str | None:
    """Return why a model whose figures meet the goal still passes no gate on it, if that is so."""
    if not ((model := facts.record.model) and model.goal_met):
        return None
    return "it predicts the same for every row" if model.constant else why_untrusted(facts)
