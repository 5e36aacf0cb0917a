"""The rules of who may see what of a result. Nothing here does input or output."""

from msgspec import structs

from grader.feedback.shown import Shown, ShownTest, by_group, shown_group
from grader.model.language import ANSWERS
from grader.model.limits import RunLimits
from grader.model.messages import NO_MESSAGE, Message, msg, verbatim
from grader.model.results import CaseResult, Result, Verdict
from grader.problem.cases import SAMPLE
from grader.problem.groups import Suite

# A message is our own words but for its blanks. These are filled from the limits, the
# language's settings and the compiler's log, or hold other messages, which are checked in turn.
# Any other, even one that is added later, is taken to carry data.
_HARMLESS_BLANKS = frozenset(
    ["limit", "how", "code", "fault", "remark", "warned_line", "required_file", "interface_name"]
)
_EXPLANATIONS = {
    Verdict.WA: msg("the output is not a right answer. Check the edge cases and the output format"),
    Verdict.RTE: msg(
        "it ended with an error: an uncaught exception, or an exit status other than 0"
    ),
}


def for_student(
    result: Result, suite: Suite, *, hides_input: bool = False, shares_repair: bool = False
) -> Shown:
    """Keep what a student may see. If a test ran, Result.message goes: it repeats that test's."""
    if result.verdict is Verdict.JE:
        return Shown(verdict=result.verdict, limits=_limits(result))
    explanation = result.explanation and result.explanation.for_student(shares_repair=shares_repair)
    if result.verdict is Verdict.CE:
        return Shown(
            verdict=result.verdict,
            limits=_limits(result),
            message=result.message,
            compile_log=result.compile_log,
            notes=result.notes,
            plain_words=result.plain_words,
            explanation=explanation,
        )
    secret = [group.name for group in suite.groups if group.name != SAMPLE]
    groups = []
    for group, scored, ran in by_group(result, suite):
        if group.name == SAMPLE:
            title, tests = msg("Samples"), [_sample(*each, hides_input) for each in ran]
        else:
            # A group's name can give the trick away, as a test's can.
            number = secret.index(group.name) + 1
            title = msg("Group {number}", number=number) if len(secret) > 1 else msg("Secret tests")
            title = msg("Tests") if any(test.is_visible for _, test in ran) else title
            tests = [_sample(n, t, False) if t.is_visible else _secret(n, t) for n, t in ran]
        groups.append(shown_group(title, group, scored, tests))
    return Shown(
        verdict=result.verdict,
        limits=_limits(result),
        message=result.message if result.verdict is Verdict.RV else NO_MESSAGE,
        groups=tuple(groups),
        explanation=explanation,
        notes=result.notes,
        plain_words=result.plain_words,
    )


def for_contestant(
    result: Result,
    suite: Suite,
    *,
    hides_input: bool,
    secret_tests: bool,
    explained: bool,
    shares_repair: bool = False,
) -> Shown:
    """Like `for_student`, for a contest that may hide the secret tests or the explanation."""
    shown = for_student(result, suite, hides_input=hides_input, shares_repair=shares_repair)
    groups = [group for group in shown.groups if group.samples or secret_tests]
    if not secret_tests and (visible := [test for test in result.tests if test.is_visible]):
        tests = [_sample(number, test, False) for number, test in enumerate(visible, 1)]
        whole = shown_group(msg("Tests"), suite.groups[-1], None, tests)
        groups += [structs.replace(whole, size=len(tests))] if shown.groups else []
    # The plain words are those of the first test that crashed.
    crashed = next((test for test in result.tests if test.verdict is Verdict.RTE), None)
    is_secret = crashed and not (crashed.is_visible or crashed.name.startswith(f"{SAMPLE}/"))
    return structs.replace(
        shown,
        plain_words=NO_MESSAGE if is_secret and not secret_tests else shown.plain_words,
        groups=tuple(groups),
        explanation=shown.explanation if explained else None,
    )


def for_teacher(result: Result, suite: Suite) -> Shown:
    repeats_a_test = any(test.message == result.message for test in result.tests)
    return Shown(
        verdict=result.verdict,
        limits=_limits(result),
        message=NO_MESSAGE if repeats_a_test else result.message,
        compile_log=result.compile_log,
        notes=result.notes,
        plain_words=result.plain_words,
        explanation=result.explanation,
        groups=tuple(
            shown_group(
                verbatim(group.name), group, scored, [_in_full(*each, group.name) for each in ran]
            )
            for group, scored, ran in by_group(result, suite)
        ),
    )


def _limits(result: Result) -> RunLimits | None:
    return None if result.language == ANSWERS.key else result.limits


def _in_full(number: int, test: CaseResult, group: str) -> ShownTest:
    message = test.message or (verbatim(test.judge_message) if test.judge_message else NO_MESSAGE)
    return _test(
        number, test, message, name=test.name.removeprefix(f"{group}/"), stderr=test.stderr
    )


def _sample(number: int, test: CaseResult, hides_input: bool) -> ShownTest:
    # Where only the validator reads the input, its message may give that input away.
    from_validator = hides_input and test.verdict in (Verdict.AC, Verdict.WA)
    message = _explanation(test) if from_validator else test.message
    shown = _test(number, test, message, stderr=test.stderr)
    return structs.replace(shown, sample=None) if hides_input else shown


def _secret(number: int, test: CaseResult) -> ShownTest:
    """Show a secret test without its time, memory or output. A program can encode its input in any
    of the three, and a checker's message may quote the output."""
    return ShownTest(
        number=number,
        verdict=test.verdict,
        message=_explanation(test),
        title=test.title,
        lost=round(test.lost, 2),
    )


def _test(
    number: int, test: CaseResult, message: Message, name: str = "", stderr: str = ""
) -> ShownTest:
    return ShownTest(
        number=number,
        verdict=test.verdict,
        cpu_s=test.cpu_s,
        memory_kib=test.memory_kib,
        name=name,
        message=message,
        team_message="" if message.arguments == {"text": test.team_message} else test.team_message,
        stderr=stderr,
        title=test.title,
        lost=test.lost,
        sample=test.sample,
    )


def _explanation(test: CaseResult) -> Message:
    """Choose what may be said of a test whose data is hidden: its message, or a remark in it."""
    for message in (test.message, test.message.arguments.get("remark")):
        if isinstance(message, Message) and message and _carries_no_data(message):
            return message
    return _EXPLANATIONS.get(test.verdict, NO_MESSAGE)


def _carries_no_data(message: Message) -> bool:
    return all(
        blank in _HARMLESS_BLANKS and (not isinstance(value, Message) or _carries_no_data(value))
        for blank, value in message.arguments.items()
    )
