"""How often each flag is right, by reviewers' marks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from fairjudge.analysis.estimates import share
from fairjudge.analysis.validation_results import FlagPrecision
from fairjudge.validation.labels import FLAG, Labels
from fairjudge.validation.observations import RunInfo


def flag_precision(labels: Labels, runs: Sequence[RunInfo], warn: Callable[[str], None]) -> list[FlagPrecision]:
    """Return each flag's precision. A flag on a run is right or wrong as most of its raters say."""
    by_id = {run.id: run for run in runs}
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    stale = []
    for (run_id, level, flag), marks in labels.ratings.items():
        if level != FLAG:
            continue
        if (raised := by_id[run_id].flags) is not None and flag not in raised:
            stale.append(f"{flag} on {by_id[run_id].name}")
            continue
        lead = 2 * sum(marks.values()) - len(marks)
        tallies[flag]["right" if lead > 0 else "wrong" if lead < 0 else "disputed"] += 1
    if stale:
        warn(f"marks on flags that these results do not raise are left out: {len(stale)}, such as {stale[0]}")
    known = [run.flags for run in runs if run.flags is not None]
    return [
        FlagPrecision(
            flag=flag,
            precision=share(tally["right"], tally["right"] + tally["wrong"], "the raters are split on every mark"),
            right=tally["right"],
            wrong=tally["wrong"],
            disputed=tally["disputed"],
            raised=sum(flag in flags for flags in known) if known else None,
        )
        for flag, tally in sorted(tallies.items())
    ]
