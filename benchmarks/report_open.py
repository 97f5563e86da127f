"""How soon a large report is usable in Chromium, against the report of the runs that it was copied from.

python benchmarks/report_open.py RESULTS [--runs 5000 100000] [--memory]

RESULTS is a folder that `score` or `demo` wrote. Its runs are copied under new names, with their logs and code.
"""

import argparse
import itertools
import shutil
import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from fairjudge.analysis.review import review
from fairjudge.core.run import Run
from fairjudge.report.html import REPORT_NAME, reporting
from fairjudge.store import Store

TARGET_RUNS, TARGET_SECONDS = 5_000, 3
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"]
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


class Copies(Store):
    """The copy called `7/ID` has the texts of the run `ID`."""

    def run(self, run_id: str) -> Run:
        return super().run(run_id.partition("/")[2])


def write_copies(results: Path, out: Path, count: int) -> int:
    """Returns the bytes that the runs held in memory, if that is being traced."""
    out.mkdir(exist_ok=True)
    with Copies(results) as store, reporting(out, store) as add:
        reviews = [review(record) for record in store.records()]
        before, _ = tracemalloc.get_traced_memory()
        for number, one in zip(range(count), itertools.cycle(reviews)):
            header = one.record.header
            names = {
                "id": f"{number}/{header.id}",
                "name": f"{header.name}-{number}",
                "path": f"{header.path}-{number}",
            }
            add(replace(one.record, header=replace(header, **names)), one.verdicts, one.trace)  # type: ignore[arg-type]
        return tracemalloc.get_traced_memory()[0] - before


def visit(browser: Browser, path: Path) -> dict[str, tuple[float, float]]:
    """Seconds to each view, painted, in a new tab: by the clock, and of the page's own thread."""
    with browser.new_context(offline=True, viewport={"width": 1366, "height": 800}) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        tools = context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

        def timed(act: Callable[[], object], shown: str) -> tuple[float, float]:
            before, start = busy(), time.perf_counter()
            act()
            page.wait_for_selector(shown)
            page.evaluate(PAINTED)
            return time.perf_counter() - start, busy() - before

        return {
            "first screen": timed(lambda: page.goto(path.as_uri()), "[data-view=overview] svg"),
            "run list": timed(lambda: page.click("#tabs >> text=Runs"), "a.run"),
            "a run": timed(lambda: page.click("a.run"), ".panes"),
            "study": timed(lambda: page.click("#tabs >> text=Study"), "[data-view=study] svg"),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("--runs", type=int, nargs="+", default=[TARGET_RUNS])
    parser.add_argument("--repeats", type=int, default=3, help="visits to each page; the median is shown")
    parser.add_argument("--memory", action="store_true", help="write each page again, to trace what a run keeps")
    arguments = parser.parse_args()
    with Store(arguments.results) as store:
        counts = [store.count(), *arguments.runs]
    opened: dict[int, float] = {}
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for count in counts:
            out, start = Path(scratch, str(count)), time.process_time()
            write_copies(arguments.results, out, count)
            size = (out / REPORT_NAME).stat().st_size
            print(f"{count:,} runs: {size / 1e6:.1f} MB, written in {time.process_time() - start:.1f} CPU-seconds")
            visits = [visit(browser, out / REPORT_NAME) for _ in range(arguments.repeats)]
            for view in visits[0]:
                clock, thread = (statistics.median(each[view][place] for each in visits) for place in (0, 1))
                print(f"  {view:<13}{clock:6.2f} s  ({thread:.2f} s of the page's thread)")
                opened.setdefault(count, clock)
            print(f"  opens in {opened[count] / opened[counts[0]]:.1f} times the time of {counts[0]:,} runs")
            if arguments.memory and count != counts[0]:
                tracemalloc.start()
                print(f"  {write_copies(arguments.results, out, count) / count:,.0f} bytes in memory for each run")
                tracemalloc.stop()
    if opened.get(TARGET_RUNS, 0) > TARGET_SECONDS:
        sys.exit(f"{TARGET_RUNS:,} runs took over {TARGET_SECONDS} s to open")


if __name__ == "__main__":
    main()
