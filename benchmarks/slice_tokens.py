"""Count the tokens of code that a small judge reads as a slice, against the whole code. Only its tokenizer is loaded.

    python benchmarks/slice_tokens.py be-fair/aide/logs be-fair/mlzero/[0-9]* --protected skin_tone

"Read" is what fits the judge's cap and context. With `--unsliced`, a judge reads what it read before there was a slice.
Only totals are printed.
"""

import argparse
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from fairjudge.core.run import Run
from fairjudge.core.vocabulary import Level
from fairjudge.judge import open_judge
from fairjudge.linters import lint_run
from fairjudge.pipeline.intake import Intake
from fairjudge.pipeline.settings import Inputs, Judging


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", type=Path, nargs="+", metavar="RUN")
    parser.add_argument("--judge", default="granite-2b")
    parser.add_argument("--protected", nargs="+", default=())
    options = parser.parse_args()
    intake, totals = Intake(Inputs(paths=tuple(options.runs)), lambda _: None), Counter[str]()
    with closing(open_judge(options.judge)) as judge:
        scorer = replace(Judging().scorer(judge), levels=(Level.CODE,))
        for run in (run for run in intake.runs() if isinstance(run, Run) and run.script):
            code = lint_run(run, None, options.protected)
            totals.update({"runs": 1, "runs with no slice": code.program_slice is None})
            for name, sliced in (("whole", False), ("slice", True)):
                for request in replace(scorer, sliced=sliced).requests(run, None, code):
                    totals[f"{name}: tokens"] += judge.count_tokens(request.whole)
                    totals[f"{name}: tokens read"] += judge.count_tokens(request.excerpt.text)
                    totals[f"{name}: runs read in part"] += request.excerpt.partial
    for name, total in totals.items():
        print(f"{name:28}{total:>9,}")
    print(f"{'share of the tokens read':28}{totals['slice: tokens read'] / totals['whole: tokens read']:>9.1%}")


if __name__ == "__main__":
    main()
