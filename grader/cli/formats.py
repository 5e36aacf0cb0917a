"""The forms in which `grader judge` prints its results. Each loads only its own modules."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from grader.cli.terminal import show, show_json
from grader.model.results import Result, Verdict

if TYPE_CHECKING:
    from grader.feedback.plain import PlainResult
    from grader.judging.snapshot import ProblemSnapshot


def exit_status_of(verdicts: Iterable[Verdict]) -> int:
    found = {*verdicts}
    return 3 if Verdict.JE in found else 0 if found == {Verdict.AC} else 1


class ResultPrinter:
    takes_many = True

    def __init__(self, *, every_test: bool) -> None:
        self._every_test = every_test
        self.results: list[Result] = []

    def start(self, snapshot: "ProblemSnapshot") -> None:
        self._snapshot = snapshot

    def add(self, result: Result) -> None:
        self.results.append(result)

    def finish(self) -> None:
        """Print what needs all the results."""


class _TextPrinter(ResultPrinter):
    def add(self, result: Result) -> None:
        from grader.cli.results import result_lines

        lines = result_lines(result, every_test=self._every_test, assumptions=not self.results)
        show(["", *lines] if self.results else lines)
        super().add(result)

    def finish(self) -> None:
        from grader.cli.results import summary_lines

        if len(self.results) > 1:
            show(["", *summary_lines(self.results)])


class _JsonPrinter(ResultPrinter):
    def add(self, result: Result) -> None:
        show_json(result.as_dict())
        super().add(result)


class _JunitPrinter(ResultPrinter):
    def finish(self) -> None:
        from grader.feedback.tool_reports import junit_xml

        named = [(f"{e.problem}: {e.path}", _for_student(e, self._snapshot)) for e in self.results]
        click.echo(junit_xml(named))


class _GradescopePrinter(ResultPrinter):
    takes_many = False

    def finish(self) -> None:
        from grader.feedback.tool_reports import gradescope_json

        click.echo(gradescope_json(_for_student(self.results[0], self._snapshot)))


def _for_student(result: Result, snapshot: "ProblemSnapshot") -> "PlainResult":
    """Leave out what is secret, since both tools show their reports to the program's author."""
    from grader.feedback.disclosure import for_student
    from grader.feedback.plain import plain_result

    shown = for_student(result, snapshot.suite, hides_input=snapshot.problem.task.hides_input)
    return plain_result(result.verdict, result.score, result.max_score, shown)


PRINTERS: dict[str, type[ResultPrinter]] = {
    "text": _TextPrinter,
    "json": _JsonPrinter,
    "junit": _JunitPrinter,
    "gradescope": _GradescopePrinter,
}
