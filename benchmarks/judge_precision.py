"""Show how far an embedded judge's scores in bfloat16 lie from those in float32.

    python benchmarks/judge_precision.py RUN... --judge PROFILE [--tasks DIR] [--items ITEM...]

It compares expected scores, which no sampling moves. The reply cache is used, so an interrupted comparison resumes.
"""

import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
import tomlkit
from judge_common import read_cases, run_parser

from fairjudge.judge import open_judge
from fairjudge.pipeline.settings import Judging


def expected_scores(options, cases, dtype):
    with tempfile.TemporaryDirectory() as folder:
        profiles = Path(folder) / "profiles.toml"
        profiles.write_text(tomlkit.dumps({"profiles": {options.judge: {"dtype": dtype}}}))
        with closing(open_judge(options.judge, profiles=profiles)) as judge:
            scorer = Judging(repeats=options.repeats, items=tuple(options.items)).scorer(judge)
            readings = [reading for case in cases for reading in scorer.score(*case).readings.values()]
    return np.array([item.expected for reading in readings for item in reading.items], dtype=float)


def main():
    options = run_parser(__doc__).parse_args()
    cases = read_cases(options)
    low, full = (expected_scores(options, cases, dtype) for dtype in ("bfloat16", "float32"))
    gap = abs(low - full)
    print(
        f"{len(cases)} runs, {len(gap)} scores: the gap is {gap.mean():.3f} levels on average, at most {gap.max():.3f}"
    )
    print(f"{(low.round() != full.round()).sum()} round to another level")


if __name__ == "__main__":
    main()
