"""How often `fairjudge compare` finds a fall in the goal-met rate from 70% to 40%, and how often it fails equal agents.

    python benchmarks/compare_power.py [--trials 500]

Each trial gives 60 runs a side to the function that decides the command's exit status. A run has every measure: the
outcomes, ten flags that are sometimes undetermined, and two rubric totals. Only the goal-met rate ever differs.
`shared` is the correlation, between the sides, of the normal variable behind each measure: how much the task and
seed decide. A measure is independent of the others, which is the hardest case for a correction over many tests.
"""

import argparse
import math
from statistics import NormalDist

import numpy as np

from fairjudge.analysis.comparison.decision import compare_runs
from fairjudge.analysis.comparison.measures import GOAL_MET, NAMES, ComparedRun
from fairjudge.analysis.study_summaries import wilson
from fairjudge.core.vocabulary import Flag

RUNS = 60
UNDETERMINED = 0.1  # of each flag
RATES = {"submitted": 0.9, "effective": 0.5, "measured": 0.6} | dict(
    zip(Flag, np.linspace(0.5, 0.1, len(Flag)), strict=True)
)
FIGURES = ("shortfall", "accuracy", "rubric/code/judge", "rubric/reasoning/judge")
DESIGNS = {  # the correlation, and the repeats of each task and seed
    "independent pairs": (0.0, 1),
    "correlated pairs": (0.6, 1),
    "one task, no seeds": (0.0, RUNS),
}


def simulated(rng, goal_rates, shared, repeats):
    """Return the runs of A and of B."""
    names = [GOAL_MET, *map(str, RATES), *FIGURES]
    common = np.repeat(rng.normal(size=(RUNS // repeats, len(names))), repeats, axis=0)
    sides = []
    for side, goal_rate in zip("ab", goal_rates, strict=True):
        latent = math.sqrt(shared) * common + math.sqrt(1 - shared) * rng.normal(size=common.shape)
        cuts = [NormalDist().inv_cdf(rate) for rate in (goal_rate, *RATES.values())]
        values = np.hstack([latent[:, : len(cuts)] < cuts, np.exp(latent[:, len(cuts) :])])  # figures are skewed
        known = (rng.random(common.shape) > UNDETERMINED) | ~np.isin(names, list(Flag))
        sides.append(
            [
                ComparedRun(
                    id=f"{side}{n}",
                    name=f"{side}{n}",
                    groups={"task": f"task {n // repeats // 5}", "seed": str(n // repeats % 5)},
                    values={name: value for name, value, seen in zip(names, row, known[n], strict=True) if seen},
                )
                for n, row in enumerate(values.tolist())
            ]
        )
    return sides


def trials(count, goal_rates, design, fail_on=(), seed=0):
    rng = np.random.default_rng(seed)
    return [compare_runs(*simulated(rng, goal_rates, *DESIGNS[design]), fail_on=fail_on) for _ in range(count)]


def goal_row(found):
    return next(row for row in found.measures if row.measure == GOAL_MET)


def share(hits):
    low, high = wilson(sum(hits), len(hits))
    return f"{sum(hits) / len(hits):.1%} ({low:.1%} to {high:.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--trials", type=int, default=500)
    count = parser.parse_args().trials
    for seed, design in enumerate(DESIGNS):
        fallen = [goal_row(found) for found in trials(count, (0.7, 0.4), design, seed=2 * seed)]
        equal = trials(count, (0.7, 0.7), design, seed=2 * seed + 1)
        print(design)
        print(f"  70% to 40%: goal_met is worse in {share([row.result == 'worse' for row in fallen])}")
        print(f"              its interval covers -30 points in {share([r.low <= -0.3 <= r.high for r in fallen])}")
        print(f"  equal: a regression in {share([found.verdict == 'regression' for found in equal])}")
        print(f"         exit status 1 in {share([found.verdict != 'passed' for found in equal])}", flush=True)
    equal = trials(count, (0.7, 0.7), "independent pairs", fail_on=NAMES, seed=2 * len(DESIGNS))
    print(f"--fail-on every measure, equal: exit status 1 in {share([found.verdict != 'passed' for found in equal])}")


if __name__ == "__main__":
    main()
