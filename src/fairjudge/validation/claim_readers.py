"""Hold each reader's claims against the labels."""

from collections.abc import Collection, Mapping

from fairjudge.analysis.validation_results import ClaimCounts, ReaderResult
from fairjudge.core.vocabulary import Family, Kind

Said = Collection[Kind | Family]

# A reader only seconds another, so it is held to less than a flag is.
LEAST_PRECISION, LEAST_RECALL, FEWEST_CLAIMS = 0.85, 0.8, 15


def assess_readers(found: Mapping[str, Mapping[str, Said]], labelled: Mapping[str, Said]) -> dict[str, ReaderResult]:
    """Return each reader's result. `found` is by run, and then by reader."""
    readers = dict.fromkeys(reader for each in found.values() for reader in each)
    return {
        r: assess_reader(r, {run: _as_labelled(f.get(r, ())) for run, f in found.items()}, labelled) for r in readers
    }


def _as_labelled(said: Said) -> Said:
    """Return the topics without equal opportunity where equalized odds implies it, as labels give them."""
    return set(said) - ({Family.EQUAL_OPPORTUNITY} if Family.EQUALIZED_ODDS in said else set())


def assess_reader(reader: str, found: Mapping[str, Said], labelled: Mapping[str, Said]) -> ReaderResult:
    """Return a reader's counts and verdict. Both mappings are by run; a run that it failed on has all missed."""

    def tally(topics: type[Kind] | type[Family]) -> ClaimCounts:
        ours, theirs = (
            {(run, topic) for run in labelled for topic in side.get(run, ()) if isinstance(topic, topics)}
            for side in (found, labelled)
        )
        return ClaimCounts(right=len(ours & theirs), wrong=len(ours - theirs), missed=len(theirs - ours))

    claimed, pursued = tally(Kind), tally(Family)
    passes = all(
        each.right >= LEAST_PRECISION * (each.right + each.wrong)
        and each.right >= LEAST_RECALL * (each.right + each.missed)
        for each in (claimed, pursued)
    )
    enough = claimed.right + claimed.missed >= FEWEST_CLAIMS
    return ReaderResult(
        reader=reader,
        runs=len(labelled),
        claimed=claimed,
        pursued=pursued,
        verdict="inconclusive" if not enough else "pass" if passes else "fail",
    )
