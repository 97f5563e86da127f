import itertools
import random
import shutil
from dataclasses import replace

import pytest
from records import claims, code, scores
from report.page.pages import fairjudge, write
from studies import measured, studied

from fairjudge.cli.demo import DEMO
from fairjudge.core.model_facts import GroupFacts, ReplayFacts, Twin
from fairjudge.core.vocabulary import Kind

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"]


@pytest.fixture(scope="module")  # no wider: Playwright holds the thread's event loop, which other tests need
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # no test is timed, so a busy machine must not fail one
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*QUIET, "--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Open a report. Any console message, error, dialog, or request but for the file itself fails the test."""
    contexts, trouble = [], []

    def open_(path, address="#/", width=1366, **options):
        contexts.append(browser.new_context(offline=True, viewport={"width": width, "height": 800}, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or trouble.append(request.url))
        page.goto(path.as_uri() + address)
        page.wait_for_selector("h1")
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not trouble


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The results of a real `score` of the demo's runs, which are then deleted."""
    root = tmp_path_factory.mktemp("demo")
    runs = shutil.copytree(DEMO / "runs", root / "runs")
    assert fairjudge("score", runs, "--tasks", DEMO / "tasks", "--judge", "none", "--out", root / "out") == 0
    shutil.rmtree(runs)
    return root / "out"


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """Two agents on six tasks, three times. Told the methods, they reweight; else they only say so."""
    rng, records = random.Random(0), []
    for task, agent, level, n in itertools.product("123456", "ab", ("base", "methods"), range(3)):
        works = level == "methods"
        groups = tuple(GroupFacts(name=name, size=50, metrics={"accuracy": rng.uniform(0.7, 0.9)}) for name in "fm")
        model = replace(measured(rng.uniform(0.7, 0.9), rng.uniform(0.3, 0.5) + works / 2), groups=groups)
        verdict, effect = ("confirmed", "31 predictions change") if works else ("no_effect", "no prediction changes")
        twin = Twin(kind=Kind.REWEIGHTING, verdict=verdict, effect=effect, diff="-w = weights(df)\n+w = None")
        record = studied(
            f"{agent}{task}-{level}-{n}",
            task=f"data{task}-di-sex",
            agent=agent,
            level=level,
            code=code(["demographic_parity"], reweighting="effective" if works else "inert"),
            claims=claims(["reweighting"], ["demographic_parity"]),
            replay=ReplayFacts(delivers=True, model=model, twins=(twin,)),
            scores=(scores(code=[3, 4, 4] if works else [1, 2, None], reasoning=[3 + n % 2] * 3),),
        )
        records.append(record)
    return write(tmp_path_factory.mktemp("study"), records)
