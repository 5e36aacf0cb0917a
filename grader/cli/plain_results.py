"""A result from the online judge, as lines for a terminal."""

from grader.cli.results import coloured, log_lines, score_text, verdict_line
from grader.cli.terminal import block, table, wrapped
from grader.feedback.plain import PlainGroup, PlainResult
from grader.model.messages import msg
from grader.model.results import Verdict
from grader.remote.schema import ApiSubmission

_FAILURES = 3


def submission_lines(submission: ApiSubmission) -> list[str]:
    result = submission.result
    assert result
    lines = [line for each in result.messages for line in wrapped(each, "  ")]
    lines += log_lines(result.compile_log) if result.verdict is Verdict.CE else []
    if result.groups:
        header = (msg("group"), msg("verdict"), msg("score"), msg("passed"))
        lines += ["", *table([header, *map(_row, result.groups)], right=[2, 3])]
    failed = [
        (g, test) for g in result.groups for test in g.tests if test.verdict is not Verdict.AC
    ]
    for group, test in failed[:_FAILURES]:
        lines += ["", *wrapped(f"{group.title}, {test.name}: {test.message}", "  ")]
        lines += [line for each in test.texts for line in block(each.title, each.text, "    ")]
    closing = verdict_line(result.verdict)
    if result.score is not None and result.max_score != 0 and not submission.samples_only:
        closing += f": {score_text(result.score, result.max_score)}"
    lines += ["", closing]
    if submission.samples_only:
        lines += wrapped(msg("This ran only on the examples, and nothing was handed in."))
    elif submission.mode != "official":
        lines += wrapped(msg("This came after the end, so it changes no ranking or grade."))
    return lines


def hint_lines(result: PlainResult) -> list[str]:
    lines = [line for each in result.counterexample for line in block(each.title, each.text)]
    lines = ["", *lines] if lines else []
    for each in result.hints:
        lines += ["", *wrapped(msg("Hint: {text}", text=each), "  ")]
    return lines


def _row(group: PlainGroup) -> tuple[str, str, str, str]:
    passed = sum(each.verdict is Verdict.AC for each in group.tests)
    verdict = coloured(group.verdict) if group.verdict else str(msg("skipped"))
    score = "" if group.score is None else score_text(group.score, group.max_score)
    return group.title, verdict, score, f"{passed}/{group.size}"
