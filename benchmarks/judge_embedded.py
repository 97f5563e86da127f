"""Time the embedded judge on a run, against one bare forward pass over its code, its words and the questions.

    python benchmarks/judge_embedded.py RUN... --judge MODEL_OR_FOLDER [--tasks DIR]

The judge takes its default path, with an empty reply cache. The bare pass is plain transformers in the same precision,
with logits at the last token only, and no instructions, evidence, format lines or chat template. Each side is loaded
and warmed up before it is timed, so the judge has read its instructions, as it has for every run of a job but the
first. One copy of the weights is in memory at a time.
"""

import gc
import sys
import time
from collections.abc import Callable
from contextlib import closing

import torch
from judge_common import empty_cache, read_cases, run_parser

from fairjudge.judge import open_judge
from fairjudge.judge.embedded.backend import EmbeddedJudge
from fairjudge.judge.interface import Prefix, Question, Sampling
from fairjudge.judge.scoring import Request
from fairjudge.pipeline.settings import Judging


def timed(action: Callable[[], object]) -> tuple[float, float]:
    """Wall and CPU seconds."""

    def now() -> tuple[float, float]:
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        return time.perf_counter(), time.process_time()

    before = now()
    action()
    after = now()
    return after[0] - before[0], after[1] - before[1]


def bare_text(requests: list[Request]) -> str:
    """A template can put more than the question after the run; only its last line is counted."""
    questions = (question for each in requests for question in dict.fromkeys(each.questions.values()))
    return "\n".join([*(each.excerpt.text for each in requests), *(each.text.split("\n")[-1] for each in questions)])


@torch.inference_mode()
def time_bare(judge: EmbeddedJudge, texts: list[str]) -> tuple[int, float, float]:
    model = judge._files.load()
    rows = [torch.tensor([judge._codec.encode(text)], device=model.device) for text in texts]

    def read(some: list[torch.Tensor]) -> None:
        for row in some:
            model(row, use_cache=False, logits_to_keep=1)

    read(rows if model.device.type == "cuda" else [rows[0][:, :32]])
    return sum(row.numel() for row in rows), *timed(lambda: read(rows))


def main() -> None:
    options = run_parser(__doc__).parse_args()
    cases = read_cases(options)
    with empty_cache(), closing(open_judge(options.judge)) as judge:
        if not isinstance(judge, EmbeddedJudge):
            sys.exit("--judge must be an embedded model")
        scorer = Judging(mode="direct", repeats=options.repeats, items=tuple(options.items)).scorer(judge)
        requests = [scorer.requests(*case) for case in cases]
        bare = time_bare(judge, [bare_text(each) for each in requests])
        gc.collect()
        torch.cuda.empty_cache()

        warm_up = [Question(text=text, labels=("Yes", "No")) for text in ("Ready?", "Set?")]
        for instructions in {request.prefix.instructions for each in requests for request in each}:
            judge.ask(Prefix(instructions=instructions, artifact="-\n"), warm_up, Sampling())
        passes: list[int] = []
        embeddings = judge._engine.model.get_input_embeddings()
        embeddings.register_forward_hook(lambda _, inputs, output: passes.append(inputs[0].numel()))
        facts = []
        ours = timed(lambda: facts.extend(scorer.score(*case) for case in cases))
        identity, device = judge.identity, judge._engine.model.device

    items = [item for each in facts for reading in each.readings.values() for item in reading.items]
    questions = sum(len(set(request.questions.values())) for each in requests for request in each)
    print(f"{identity.model}, {identity.dtype}, {device}, {torch.get_num_threads()} threads")
    print(f"{len(cases)} runs, {len(items)} items x {options.repeats} repeats, from {questions} questions")
    print(f"missing scores: {sum(len(each.failures) for each in facts)}")
    print(f"{'':<10}{'passes':>8}{'tokens':>8}{'wall s':>9}{'CPU s':>9}")
    for name, count, (tokens, wall, cpu) in (
        ("bare", len(cases), bare),
        ("fairjudge", len(passes), (sum(passes), *ours)),
    ):
        print(f"{name:<10}{count:>8}{tokens:>8}{wall:>9.3f}{cpu:>9.3f}")
    print(f"ratio: {ours[0] / bare[1]:.2f} by wall time, {ours[1] / bare[2]:.2f} by CPU time (target: at most 1.5)")


if __name__ == "__main__":
    main()
