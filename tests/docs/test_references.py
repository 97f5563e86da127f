"""The manual's links lead somewhere, and the options that it names exist."""

import re
from functools import cache
from pathlib import Path

import pytest
import typer
from markdown_it import MarkdownIt

from fairjudge.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
OF_OTHER_PROGRAMS = {
    *("--gpu-memory-utilization", "--structured-outputs-config"),  # vLLM's
    *("--block-size", "--host", "--reasoning-parser", "--tensor-parallel-size"),  # vLLM's
    "--json",  # Codex's
    "--output",  # an agent's script's
}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@cache
def tokens(page):
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def anchors(page):
    """The anchors that GitHub gives the page's headings."""
    found = tokens(page)
    titles = [found[index + 1].content for index, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@cache
def root_command():
    return typer.main.get_command(app)


def options(command):
    """The options of a command and of those under it."""
    own = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
    return own.union({"--help"}, *map(options, getattr(command, "commands", {}).values()))


@each_page
def test_links_and_anchors_resolve(page):
    broken = []
    for token in tokens(page):
        link = token.attrs.get("href") or token.attrs.get("src")
        if link and "://" not in link:
            name, _, anchor = link.partition("#")
            target = (page.parent / name).resolve() if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(link)
    assert not broken


@each_page
def test_each_fairjudge_command_has_the_options_that_it_is_given(page):
    wrong = []
    code = "\n".join(token.content for token in tokens(page) if token.type in ("fence", "code_inline"))
    for line in re.findall(r"(?:^|run: |\$ )fairjudge ([a-z].*)", code.replace("\\\n", " "), re.M):
        ours = re.split(r" (?:--|#|\||&&) ", line)[0]  # what follows ` -- ` goes to vLLM
        command = root_command()
        for word in ours.split():
            command = getattr(command, "commands", {}).get(word, command)
        wrong += [(option, line) for option in OPTION.findall(ours) if option not in options(command)]
    assert not wrong


@each_page
def test_an_option_that_is_named_alone_exists(page):
    """It is fairjudge's, a benchmark's, or another program's."""
    spans = [token.content for token in tokens(page) if token.type == "code_inline" and token.content.startswith("--")]
    named = {option for span in spans for option in OPTION.findall(span)}
    unknown = named - options(root_command()) - benchmark_options() - OF_OTHER_PROGRAMS
    assert not unknown


@cache
def benchmark_options():
    source = "".join(script.read_text(encoding="utf-8") for script in (ROOT / "benchmarks").glob("*.py"))
    return set(re.findall(r'add_argument\(\s*"(--[a-z-]+)"', source))
