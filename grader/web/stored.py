"""Storing programs, results and explanations in the database, and reading them back."""

from collections.abc import Mapping

import msgspec
from django.db.models import F

from grader.app.serving.admission import Admitted
from grader.app.serving.advice import for_browser
from grader.app.serving.judges import StoredProgram
from grader.model.explanation import Explanation
from grader.model.results import GroupResult, Judgement, Result, Verdict
from grader.storage.files import digest
from grader.web.models import Change, Details, RejudgeState, SubmissionRecord


def store_program(submission: SubmissionRecord, admitted: Admitted, uploaded: bytes) -> None:
    """Store what was sent, in the transaction that saves its record."""
    source = admitted.text.encode()
    details = Details(submission=submission, source=source)
    if admitted.files:
        details.files = msgspec.msgpack.encode(admitted.files)
        details.texts = msgspec.msgpack.encode(admitted.texts)
    elif uploaded != source:
        details.uploaded = uploaded
    details.save(force_insert=True)


def store_judgement(submission: SubmissionRecord, judgement: Judgement, edition: str) -> bool:
    """Store a result, in a transaction. Return False if it is no longer wanted."""
    same = SubmissionRecord.objects.filter(pk=submission.pk, round=submission.round)
    if not same.exclude(waiting=None).update(worker=judgement.worker):
        return False
    replace_result(submission.pk, judgement.result, edition)
    if submission.verdict:
        verdict, score = same.values_list("verdict", "score").get()
        waiting = Change.objects.filter(submission=submission, verdict_after="")
        applied = waiting.filter(rejudge__state=RejudgeState.APPLIED)
        applied.update(verdict_after=verdict, score_after=score)
    return True


def replace_result(number: int, result: Result, edition: str) -> None:
    """Make this the judge's result for a submission, in a transaction. A judging that is under way
    is then no longer wanted. A verdict that the jury set stands."""
    row, fields = SubmissionRecord.objects.filter(pk=number), result_fields(result, edition)
    if row.filter(is_ruled=True).exists():
        fields = {name: fields[name] for name in ("language", "edition")}
    row.update(**fields, waiting=None, kept_for="", explanation_wanted=None)
    Details.objects.filter(pk=number).update(result=msgspec.msgpack.encode(result), explanation=b"")


def store_preview(change: int, result: Result, edition: str) -> None:
    """Store what a rejudge would give, in a transaction."""
    row = Change.objects.filter(pk=change, rejudge__state=RejudgeState.PREVIEW)
    row.update(
        result_after=msgspec.msgpack.encode(result),
        edition_after=edition,
        verdict_after=result.verdict.value,
        score_after=result.score,
    )
    ruled = row.filter(submission__is_ruled=True)
    ruled.update(verdict_after=F("verdict_before"), score_after=F("score_before"))


def set_ruling(number: int, ruling: tuple[Verdict, float, float] | None) -> None:
    """Set a verdict, a score and its maximum, or go back to the judge's, in a transaction."""
    row = SubmissionRecord.objects.filter(pk=number)
    if ruling:
        verdict, score, most = ruling
        # With a group of its own, it is not mixed with other submissions' subtasks.
        whole = GroupResult(name="", verdict=verdict, score=score, max_score=most, ran=True)
        groups = msgspec.msgpack.encode((whole,))
        row.update(is_ruled=True, verdict=verdict.value, score=score, max_score=most, groups=groups)
        row.update(failed_sample=False, failure="")
    elif result := result_in(Details.objects.get(pk=number)):
        row.update(is_ruled=False, **result_fields(result, row.get().edition))
    else:
        row.update(is_ruled=False, verdict="", score=0, groups=b"")


def decoded_result(encoded: bytes | memoryview) -> Result:
    return msgspec.msgpack.decode(encoded, type=Result)


def result_fields(result: Result, edition: str) -> dict[str, object]:
    """Return what a submission's own row holds of its result."""
    return {
        "language": result.language,  # Files may have come before their problem could tell it.
        "verdict": result.verdict.value,
        "score": result.score,
        "max_score": result.max_score,
        "groups": msgspec.msgpack.encode(result.groups),
        "failed_sample": result.full_score_with_failed_sample,
        "edition": edition,
        "failure": _failure_of(result, edition),
    }


def _failure_of(result: Result, edition: str) -> str:
    """Return what is equal for programs that fail the same tests with the same outputs."""
    if result.is_right or result.verdict is Verdict.JE:
        return ""
    tests = [(each.name, each.verdict.value, each.output_digest) for each in result.tests]
    return digest(edition, result.verdict.value, repr((result.score, tests)))[:24]


def store_explanation(submission: SubmissionRecord, explanation: Explanation) -> None:
    """Store an explanation, in a transaction, unless the submission is being judged again."""
    same = SubmissionRecord.objects.filter(pk=submission.pk, round=submission.round, waiting=None)
    if same.update(explanation_wanted=None):
        encoded = msgspec.msgpack.encode(explanation)
        Details.objects.filter(pk=submission.pk).update(explanation=encoded)


def result_in(details: Details) -> Result | None:
    """Decode the stored result, with its explanation if it has one."""
    if not details.result:
        return None
    result = decoded_result(details.result)
    if result.verdict is Verdict.JE:
        result = msgspec.structs.replace(result, message=for_browser(result.message))
    if not details.explanation:
        return result
    explanation = msgspec.msgpack.decode(details.explanation, type=Explanation)
    return msgspec.structs.replace(result, explanation=explanation)


def program_in(submission: SubmissionRecord) -> StoredProgram:
    return StoredProgram(
        name=submission.file_name,
        data=bytes(submission.details.uploaded or submission.details.source),
        files=files_in(submission.details),
        language=submission.language,
        samples_only=submission.trial,
    )


def groups_of(submission: SubmissionRecord) -> tuple[GroupResult, ...]:
    if not submission.groups:
        return ()
    return msgspec.msgpack.decode(submission.groups, type=tuple[GroupResult, ...])


def text_in(details: Details) -> str:
    return bytes(details.source).decode()


def files_in(details: Details) -> dict[str, bytes]:
    """Return the files as they were sent. One file of code, or a pasted text, has none."""
    return msgspec.msgpack.decode(details.files, type=dict[str, bytes]) if details.files else {}


def texts_in(details: Details, file_name: str) -> dict[str, str]:
    """Return each file of code as text, the entry first."""
    if not details.texts:
        return {file_name: text_in(details)}
    return msgspec.msgpack.decode(details.texts, type=dict[str, str])


def fingerprint_of(text: str, files: Mapping[str, bytes]) -> str:
    """Return what is equal for two submissions only if the same code was sent."""
    return digest(msgspec.msgpack.encode(sorted(files.items()))) if files else text


def fingerprint_in(details: Details) -> str:
    return fingerprint_of(text_in(details), files_in(details))
