"""A result, as lines for a terminal."""

from collections.abc import Sequence

import click

from grader.cli.explanation import explanation_lines
from grader.cli.side_by_side import pane_lines
from grader.cli.terminal import quoted, table, title_line, wrapped
from grader.feedback.panes import panes_of
from grader.feedback.verdict_names import VERDICT_NAMES
from grader.model.language import ANSWERS
from grader.model.limits import KIB
from grader.model.messages import Message, msg
from grader.model.results import UNBOUNDED, CaseResult, GroupResult, Result, Verdict

_LOG_LINES = 15
_STDERR_LINES = 6
_MORE_SAMPLES = 2
_LOST_ROWS = 15
_FAILED_SAMPLE = msg(
    "It has the full score, but fails a sample. Check that sample's answer, and whether the secret "
    "tests lack such a case."
)


def result_lines(result: Result, *, every_test: bool, assumptions: bool = True) -> list[str]:
    title = msg("{source} on {problem}", source=result.source, problem=result.problem)
    lines = [title_line(title), *wrapped(_limits(result))]
    if result.assumptions and assumptions:
        lines += ["", str(msg("Assumed:"))]
        lines += [line for each in result.assumptions for line in wrapped(each, "  ")]
    if result.notes:
        lines += ["", *(line for each in result.notes for line in wrapped(each))]
    if result.tests:
        lines += ["", *_groups_table(result)]
    if result.tests and every_test:
        lines += ["", *_tests_table(result.tests)]
    if result.verdict is Verdict.RV:
        lines += ["", *wrapped(result.message, "  ")]
    if result.verdict_of_tests is not Verdict.AC:
        lines += ["", *_failure(result)]
    elif partial := next((test for test in result.tests if test.message), None):
        heading = msg("First partial score, on test {name}:", name=partial.name)
        lines += ["", *wrapped(heading, "  "), *wrapped(partial.message, "    ")]
    lines += _failed_samples(result, every_test=every_test)
    lines += _transcripts(result, every_test=every_test)
    lines += _lost_points(result, every_test=every_test)
    lines += explanation_lines(result.explanation) if result.explanation else []
    closing = verdict_line(result.verdict)
    if result.max_score and result.verdict is not Verdict.JE:
        closing += f": {_score(result)}"
    lines += ["", closing]
    if result.full_score_with_failed_sample:
        lines += wrapped(_FAILED_SAMPLE)
    return lines


def summary_lines(results: Sequence[Result]) -> list[str]:
    rows = [
        (each.path, coloured(each.verdict), "-" if each.verdict is Verdict.JE else _score(each))
        for each in results
    ]
    return table([(msg("source"), msg("verdict"), msg("score")), *rows], right=[2])


def _limits(result: Result) -> Message:
    if result.language == ANSWERS.key:
        return msg("files of answers; no program was run")
    limits = msg(
        "{language}, {time} s, {memory} MiB",
        language=result.language,
        time=result.limits.time_s,
        memory=result.limits.memory_mib,
    )
    if allowance := result.allowance:
        parts = [
            str(text)
            for text, given in (
                (msg("time x{factor}", factor=allowance.time_factor), allowance.time_factor != 1),
                (msg("+{seconds} s", seconds=allowance.extra_time_s), allowance.extra_time_s),
                (f"+{allowance.extra_memory_mib} MiB", allowance.extra_memory_mib),
            )
            if given
        ]
        limits = msg("{limits} (allowance: {parts})", limits=limits, parts=", ".join(parts))
    return msg("{limits}; isolation: {tier}", limits=limits, tier=result.isolation)


def _groups_table(result: Result) -> list[str]:
    def tests_of(group: str) -> list[CaseResult]:
        return [test for test in result.tests if test.name.startswith(f"{group}/")]

    def row(name: str, score: str) -> list[str]:
        tests = tests_of(name)
        if not tests:
            return [name, str(msg("skipped")), score, "", "", ""]
        failed = [test for test in tests if test.verdict is not Verdict.AC]
        verdict = coloured(failed[0].verdict if failed else Verdict.AC)
        return [name, verdict, score, str(len(tests) - len(failed)), *_time_and_memory(tests)]

    header = [msg("group"), msg("verdict"), msg("score"), msg("passed"), msg("time"), msg("memory")]
    samples = [row("sample", "")] if tests_of("sample") else []
    groups = [row(group.name, _score(group)) for group in result.groups]
    return table([header, *samples, *groups], right=[2, 3, 4, 5])


def _tests_table(tests: Sequence[CaseResult]) -> list[str]:
    header = (msg("test"), msg("verdict"), msg("time"), msg("memory"))
    rows = [[test.name, coloured(test.verdict), *_time_and_memory([test])] for test in tests]
    return table([header, *rows], right=[2, 3])


def _first_failure(result: Result) -> CaseResult | None:
    return next((test for test in result.tests if test.verdict is result.verdict_of_tests), None)


def _failure(result: Result) -> list[str]:
    if (test := _first_failure(result)) is None:
        log = result.compile_log if result.verdict is Verdict.CE else ""
        return wrapped(result.message, "  ") + _plain_words(result) + log_lines(log)
    heading = msg("First failure, on test {name}:", name=test.name)
    if test.verdict is Verdict.RTE and result.plain_words:
        return [*_plain_words(result), "", *_failed_test(heading, test)]
    return _failed_test(heading, test)


def _plain_words(result: Result) -> list[str]:
    return wrapped(result.plain_words, "  ") if result.plain_words else []


def _failed_samples(result: Result, *, every_test: bool) -> list[str]:
    """Show the samples that failed, but for the one that is the first failure."""
    first = _first_failure(result)
    failed = [
        t for t in result.tests if t.sample and t.verdict is not Verdict.AC and t is not first
    ]
    shown, lines = failed if every_test else failed[:_MORE_SAMPLES], []
    for test in shown:
        lines += ["", *_failed_test(msg("It also fails {name}:", name=test.name), test)]
    if left := len(failed) - len(shown):
        lines += [
            "",
            *wrapped(msg("Failed samples that --all also shows: {count}.", count=left), "  "),
        ]
    return lines


def _lost_points(result: Result, *, every_test: bool) -> list[str]:
    tests = [test for test in result.tests if test.lost]
    if not (tests and result.score) or result.verdict is Verdict.JE:
        return []
    shown = tests if every_test else tests[:_LOST_ROWS]
    rows = [
        (test.title or test.name, coloured(test.verdict), msg("-{lost}", lost=round(test.lost, 2)))
        for test in shown
    ]
    if rest := tests[len(shown) :]:
        lost = msg("-{lost}", lost=round(sum(test.lost for test in rest), 2))
        rows.append((str(msg("and {count} more", count=len(rest))), "", lost))
    heading = wrapped(msg("Where the points went:"), "  ")
    return ["", *heading, *table(rows, right=[2])]


def _failed_test(heading: Message, test: CaseResult) -> list[str]:
    lines = wrapped(heading, "  ") + wrapped(test.message, "    ")
    if test.verdict is Verdict.RTE and (stderr := test.stderr.strip().splitlines()):
        lines += wrapped(msg("The end of its error output:"), "  ")
        lines += quoted(stderr[-_STDERR_LINES:])
    if test.sample and test.verdict is not Verdict.JE:
        lines += pane_lines(panes_of(test.sample, test.verdict))
    return lines


def _transcripts(result: Result, *, every_test: bool) -> list[str]:
    """Show the transcript of the test that decided the verdict, or of `every_test`."""
    tests = [t for t in result.tests if every_test or t.verdict is result.verdict_of_tests]
    lines = []
    for test in tests if every_test else tests[:1]:
        if test.transcript is not None:
            heading = msg("Transcript of {name} (< the judge, > the submission):", name=test.name)
            lines += ["", *wrapped(heading, "  "), *quoted(test.transcript.split("\n")[:-1])]
    return lines


def log_lines(compile_log: str) -> list[str]:
    log = compile_log.splitlines()
    # Warnings may come first, and the error is what the student needs.
    first_error = next((n for n, line in enumerate(log) if "error" in line.lower()), 0)
    start = 0 if first_error < _LOG_LINES - 4 else first_error
    shown = log[start : start + _LOG_LINES]
    if len(log) > start + _LOG_LINES:
        shown.append("...")
    return [piece for line in shown for piece in wrapped(line, "  | ")[:4]]


def verdict_line(verdict: Verdict) -> str:
    return f"{coloured(verdict)} {VERDICT_NAMES[verdict]}"


def coloured(verdict: Verdict) -> str:
    colour = {Verdict.AC: "green", Verdict.JE: "magenta"}.get(verdict, "red")
    return click.style(verdict, fg=colour, bold=True)


def _score(scored: Result | GroupResult) -> str:
    return score_text(scored.score, None if scored.max_score == UNBOUNDED else scored.max_score)


def score_text(score: float, most: float | None) -> str:
    if most is None:
        return str(msg("{score}", score=round(score, 2)))
    return str(msg("{score}/{total}", score=round(score, 2), total=round(most, 2)))


def _time_and_memory(tests: Sequence[CaseResult]) -> list[str]:
    milliseconds = max(test.cpu_s for test in tests) * 1000
    mib = max(test.memory_kib for test in tests) / KIB
    return [f"{milliseconds:.0f} ms", f"{mib:.0f} MiB"]
