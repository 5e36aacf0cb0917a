"""Storing programs, results and explanations in the database, and reading them back."""

from collections.abc import Mapping

import msgspec

from grader.app.serving.admission import Admitted
from grader.app.serving.advice import for_browser
from grader.app.serving.judges import StoredProgram
from grader.model.explanation import Explanation
from grader.model.results import GroupResult, Judgement, Result, Verdict
from grader.storage.files import digest
from grader.web.models import Change, Details, SubmissionRecord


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
    result = judgement.result
    same = SubmissionRecord.objects.filter(pk=submission.pk, round=submission.round)
    if not same.exclude(waiting=None).update(
        waiting=None,
        **result_fields(result, edition),
        kept_for="",
        worker=judgement.worker,
        explanation_wanted=None,
    ):
        return False
    Details.objects.filter(pk=submission.pk).update(
        result=msgspec.msgpack.encode(result), explanation=b""
    )
    if submission.verdict:
        Change.objects.filter(submission=submission, verdict_after="").update(
            verdict_after=result.verdict.value, score_after=result.score
        )
    return True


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
    result = msgspec.msgpack.decode(details.result, type=Result)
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
