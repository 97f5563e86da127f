"""Our rules inside pylint: `pylint --load-plugins fairjudge.linters.pylint_plugin train.py`."""

from pathlib import Path

from astroid import nodes
from pylint.checkers import BaseRawFileChecker
from pylint.lint import PyLinter

from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.entry_points import is_code
from fairjudge.core.run import Unreadable
from fairjudge.linters.lint import lint_run
from fairjudge.linters.rules import all_rules
from fairjudge.readers.enclosing_project import EnclosingProject, Focus

# pylint wants a checker's ids to share their first two digits: FJ102 is W7712.
_IDS = {rule.code: f"W77{rule.code[2]}{rule.code[4]}" for rule in all_rules()}


class FairjudgeChecker(BaseRawFileChecker):
    name = "fairjudge"
    msgs = {  # noqa: RUF012 - pylint declares it so
        **{_IDS[rule.code]: ("%s", rule.name, rule.summary) for rule in all_rules()},
        "W7700": ("%s", "not-analysed", "fairjudge could not analyse the file."),
    }
    options = (
        ("fairjudge-protected", {"type": "csv", "default": (), "metavar": "<columns>", "help": "Protected columns."}),
    )

    def open(self) -> None:
        self._surroundings = EnclosingProject()
        self._facts: dict[str, CodeFacts] = {}  # by run: a project is linted once for all its modules

    def process_module(self, node: nodes.Module) -> None:
        if not node.file or not (path := Path(node.file).absolute()).is_file() or not is_code(path.name):
            return
        for focus in self._surroundings.read([path]):
            if isinstance(focus, Unreadable):
                self.add_message("W7700", line=1, args=(focus.error,))
            else:
                self._report(focus)

    def _report(self, focus: Focus) -> None:
        run = focus.run
        if run.id not in self._facts:
            self._facts[run.id] = lint_run(run, protected=self.linter.config.fairjudge_protected)
        facts = self._facts[run.id]
        if problem := facts.error or facts.protected_missing:
            self.add_message("W7700", line=1, args=(problem,))
        for finding in facts.findings:
            span, own = finding.span, finding.span.file in (focus.only or {run.script})
            if own or focus.only is None:
                message = f"{'' if own else f'{span.where}: '}{finding.message}. {finding.fix}"
                line, column = (span.line, span.column) if own else (1, 0)
                self.add_message(_IDS[finding.code], line, args=(message,), col_offset=column)


def register(linter: PyLinter) -> None:
    linter.register_checker(FairjudgeChecker(linter))
