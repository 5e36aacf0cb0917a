"""What an output validator's exit status and feedback mean. Nothing here does input or output."""

import re
from collections.abc import Mapping

from msgspec import structs

from grader.judging.checkers.base import CheckResult
from grader.model.messages import NO_MESSAGE, Message, msg, verbatim
from grader.model.patterns import lazy_pattern
from grader.model.results import UNBOUNDED, Verdict
from grader.problem.cases import SAMPLE, TestCase
from grader.storage.text import clean_text

RIGHT = 42
WRONG = 43
_JUDGE, _TEAM = "judgemessage.txt", "teammessage.txt"
_POINTS, _SHARE = "score.txt", "score_multiplier.txt"
SCORE_FILES = (_POINTS, _SHARE)
FEEDBACK_FILES = (_JUDGE, _TEAM, *SCORE_FILES)
_NUMBER = lazy_pattern(r"\+?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|-0\.?0*", re.ASCII)
_MESSAGE_CHARACTERS = 600
_ROUNDING = 1e-6  # A third of 100 points cannot be printed exactly.


def checker_failure(cause: Message) -> CheckResult:
    return CheckResult(Verdict.JE, msg("the output validator failed: {cause}", cause=cause))


def check_result_from(
    case: TestCase, status: int, feedback: Mapping[str, bytes], stderr: bytes
) -> CheckResult:
    """Read an output validator's verdict from its files and its `status`, RIGHT or WRONG."""
    texts = {name: clean_text(data).strip() for name, data in feedback.items()}
    judge, team = texts.get(_JUDGE, ""), texts.get(_TEAM, "")
    scores = {name: texts[name] for name in SCORE_FILES if name in texts}
    unscored = case.worth is None and case.name.startswith(f"{SAMPLE}/")
    score = None if unscored else _score(case, status, scores)
    if isinstance(score, Message):
        return structs.replace(checker_failure(score), judge_message=judge)
    partial = score is not None and score < (case.worth or 0) < UNBOUNDED
    if (
        status == RIGHT
        and case.needs_full_score
        and (partial or _is_a_fraction(scores.get(_SHARE, "")))
    ):
        why = _words(judge or team) or msg("it earns only part of the score")
        return CheckResult(Verdict.WA, why, None, judge, team)
    if status == RIGHT:
        said = (judge or team) if partial else ""
        return CheckResult(Verdict.AC, _words(said), score, judge, team)
    said = judge or team or clean_text(stderr).strip()[-_MESSAGE_CHARACTERS:]
    message = _words(said) or msg("the output validator rejected the output")
    return CheckResult(Verdict.WA, message, None, judge, team)


def _is_a_fraction(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text)) and float(text) < 1 - _ROUNDING


def _words(text: str) -> Message:
    more = "..." if len(text) > _MESSAGE_CHARACTERS else ""
    return verbatim(text[:_MESSAGE_CHARACTERS] + more) if text else NO_MESSAGE


def _score(case: TestCase, status: int, files: Mapping[str, str]) -> float | Message | None:
    """Read the test's points, or say what is wrong. A file that repeats the verdict is forgiven."""
    if len(files) > 1:
        return msg("it wrote both score.txt and score_multiplier.txt")
    if (
        status == RIGHT
        and case.worth == UNBOUNDED
        and _POINTS not in files
        and (files or not case.allows_any_score)
    ):
        return msg("the score is unbounded, so it must write score.txt")
    if not files:
        return None
    [(name, text)] = files.items()
    sign = -1 if case.allows_any_score and text.startswith("-") else 1
    if not _NUMBER.fullmatch(text[sign < 0 :]) or (value := abs(float(text))) == UNBOUNDED:
        return msg("{file} must hold a number from 0 up, not '{found}'", file=name, found=text[:40])
    if status == WRONG:
        return msg("it rejected the output, but wrote {file}", file=name) if value else None
    if case.worth is None:
        if name == _SHARE and value == 1:
            return None
        return msg(
            "it wrote {file} for a test that only passes or fails. Partial scores need "
            "'type: scoring', and a 'score_aggregation' of sum or min",
            file=name,
        )
    most = 1 if name == _SHARE else case.worth
    if value > most + _ROUNDING:
        return msg("{file} holds {found}, and the most is {most}", file=name, found=text, most=most)
    return sign * min(value, most) * (case.worth if name == _SHARE else 1)
