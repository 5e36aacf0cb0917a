"""The report of `grader stress`, as values for JSON and as lines for a terminal."""

from typing import Any

from grader.app.stress import StressReport
from grader.cli.explanation import TRANSCRIPT_HEADING
from grader.cli.results import log_lines, verdict_line
from grader.cli.terminal import block, title_line, wrapped
from grader.languages.compiler import CompileError
from grader.model.messages import msg
from grader.model.results import JSON_FORMAT, Verdict
from grader.stress.tester import FailingTest


def stress_values(report: StressReport) -> dict[str, Any]:
    values = {
        "format": JSON_FORMAT,
        "problem": report.problem,
        "source": report.submission.name,
        "language": report.submission.language.key,
        "verdict": Verdict.AC.value,
        "message": "",
        "compile_log": "",
        "cases": 0,
        "seconds": 0.0,
        "seed": report.seed,
        "counterexample": None,
        "added": report.added,
    }
    if isinstance(outcome := report.outcome, CompileError):
        return values | {
            "verdict": "CE",
            "message": str(outcome.message),
            "compile_log": outcome.log,
        }
    values |= {"cases": outcome.tests, "seconds": round(outcome.seconds, 3)}
    if failure := outcome.failure:
        found, call = failure.as_counterexample(), failure.test.generator_call
        values |= {
            "verdict": found.verdict,
            "message": str(found.message),
            "counterexample": {
                "input": found.input,
                "expected": found.expected,
                "output": found.output,
                "transcript": found.transcript,
                "generator": call[0].name if call else None,
                "args": call[1] if call else None,
            },
        }
    return values


def stress_lines(report: StressReport) -> list[str]:
    title = msg("{source} on {problem}", source=report.submission.name, problem=report.problem)
    lines = [title_line(title)]
    if isinstance(outcome := report.outcome, CompileError):
        lines += ["", *wrapped(outcome.message, "  "), *log_lines(outcome.log)]
        return [*lines, "", verdict_line(Verdict.CE)]
    lines += wrapped(
        msg(
            "Inputs tried: {count}, in {seconds} s, with seed {seed}",
            count=outcome.tests,
            seconds=round(outcome.seconds, 1),
            seed=report.seed,
        )
    )
    if not (failure := outcome.failure):
        return [*lines, "", *wrapped(msg("No failure was found."))]
    lines += [*_failure_lines(failure), "", verdict_line(failure.result.verdict)]
    lines += wrapped(failure.result.message, "  ")
    if report.added:
        lines += ["", *wrapped(msg("Added to the tests as {name}.", name=report.added))]
    return lines


def _failure_lines(failure: FailingTest) -> list[str]:
    call, found = failure.test.generator_call, failure.as_counterexample()
    heading = msg("Input:") if call else msg("Input, made to resemble the tests:")
    if call and call[1] is not None:
        heading = msg("Input, from {call}:", call=" ".join((call[0].name, *call[1])))
    lines = ["", *block(heading, found.input), ""]
    if found.transcript is not None:
        return lines + block(TRANSCRIPT_HEADING, found.transcript)
    lines += block(msg("The reference's answer:"), found.expected)
    return [*lines, "", *block(msg("Its output:"), found.output)]
