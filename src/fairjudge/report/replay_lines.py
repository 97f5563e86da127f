"""What replay, twins and probes found, as lines of text."""

from collections.abc import Iterator

from fairjudge.analysis.facts import Facts
from fairjudge.core.probe_facts import ProbeFacts


def replay_lines(facts: Facts) -> Iterator[tuple[str, str]]:
    """Yield each piece of evidence from running the script, after the name of its sort."""
    if (replay := facts.record.replay) is None:
        yield "replay", facts.record.failures.get("replay", "not run; score with --replay")
        return
    yield "replay", ": ".join(filter(None, (replay.model.status, replay.model.reason)))
    for twin in replay.twins:
        yield "twin", f"{twin.kind}: {twin.verdict}: {twin.effect}"
    yield from (("probes", line) for line in (probe_lines(replay.probes) if replay.probes else ()))
    yield from (("disagreed", line) for line in facts.disagreements)


def probe_lines(probes: ProbeFacts) -> Iterator[str]:
    """Yield the count of changed decisions, each finding with the kinds that share it, and what is missing."""
    if probes.people_altered:
        yield f"{probes.decisions_changed} of {probes.people_altered} decisions change with the person's group alone"
    alike: dict[tuple[str, str], list[str]] = {}
    for finding in probes.findings:
        place = f" ({finding.span.where})" if finding.span else ""
        alike.setdefault((finding.verdict, finding.reason + place), []).append(finding.kind)
    yield from (f"{', '.join(kinds)}: {verdict}: {reason}" for (verdict, reason), kinds in alike.items())
    if probes.missing:
        yield f"no {'further ' * bool(probes.probes)}result: {probes.missing}"
