"""One student's points on one problem, or the reasons why they cannot be given yet.

Points are withheld only for a doubt that could change them: a file that was not judged holds
nothing back from a student who already has all that it could earn.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct, structs

from grader.grading.attempts import Attempt, Origin
from grader.grading.choosing import best, came_together, is_a_backup, is_older, latest, oldest_first
from grader.grading.doubts import Doubt, Holds, SkippedFile
from grader.grading.gradebook import Column, Mark
from grader.grading.lateness import DeadlineTerms
from grader.grading.policy import AttemptRule
from grader.grading.students import Student
from grader.model.messages import Message, msg
from grader.model.results import Verdict

_SLACK = 1e-6
_FAILED_SAMPLE = msg(
    "It has the full score, but fails a sample. Check the sample's answer, and whether the "
    "secret tests miss that case."
)


class StudentWork(Struct, frozen=True, kw_only=True):
    """All that a student handed in, and the doubts about it."""

    student: Student
    attempts: Sequence[Attempt]
    unsettled: Sequence[SkippedFile]  # Their own files that were not judged, and might count.
    doubts: Sequence[Doubt]
    terms: DeadlineTerms


def mark_of(work: StudentWork, column: Column, rule: AttemptRule) -> Mark:
    """Work out a mark, before the teacher's overrides and before rounding."""
    attempts = []
    for each in oldest_first([a for a in work.attempts if a.problem == column.name]):
        share = work.terms.share(each.origin)
        attempts.append(structs.replace(each, kept=share.most, late=share.late))
    candidates = latest(attempts) if rule is AttemptRule.LAST else attempts
    known = [each for each in candidates if not _why_unknown(each)]
    points, counted = best(known, rule)

    def could_gain(kept: float) -> bool:
        # Even a late attempt may add a subtask that the others lack.
        share = 1 if rule is AttemptRule.BEST_OF_EACH_SUBTASK else kept
        return kept > 0 and points < column.max_score * share - _SLACK

    unknown = [each for each in candidates if _why_unknown(each) and could_gain(each.kept)]
    withheld = [*map(_why_unknown, unknown)]
    for file in work.unsettled:
        if file.problems and column.name not in file.problems:
            continue
        origin = _as_origin(file, work)
        if rule is AttemptRule.LAST and any(is_older(origin, each.origin) for each in candidates):
            continue
        replaces = rule is AttemptRule.LAST and any(is_older(a.origin, origin) for a in counted)
        if (replaces and points) or could_gain(work.terms.share(origin).most):
            withheld.append(
                msg(
                    "{path} was not judged. Say what it is in mapping.yaml, or override the grade.",
                    path=file.path,
                )
            )
    withheld += _unknown_times(known, points, work.terms, rule)
    if rule is AttemptRule.LAST and points and counted[0].origin.later_attempts:
        withheld.append(
            msg(
                "The last attempt has no source for this problem, but an earlier one has. Set "
                "'attempts: best' in class.yaml, or override the grade."
            )
        )
    remarks = [_FAILED_SAMPLE] if any(each.failed_sample for each in counted) else []
    if rule is AttemptRule.LAST and (rivals := _rivals(known, counted)):
        paths = ", ".join(each.origin.path for each in rivals)
        origins = [each.origin for each in rivals]
        is_one_submission = work.student.from_lms or came_together(origins)
        if is_one_submission and not is_a_backup(counted[0].origin, origins):
            remarks.append(
                msg("These came together, and the best of them counts: {paths}.", paths=paths)
            )
        else:
            withheld.append(
                msg(
                    "Nothing tells which of these is the last: {paths}. Ignore the others in "
                    "mapping.yaml, or set 'attempts: best' in class.yaml.",
                    paths=paths,
                )
            )
    holds = {Holds.ALL: True, Holds.UNATTEMPTED: not attempts, Holds.EARNED: points > 0}
    withheld += [
        doubt.why
        for doubt in work.doubts
        if holds[doubt.holds] and (not doubt.problems or column.name in doubt.problems)
    ]
    counted = unknown or counted
    return Mark(
        points=None if withheld else points,
        attempts=tuple(
            structs.replace(each, counts=any(each is c for c in counted)) for each in attempts
        ),
        withheld=tuple({repr(why): why for why in withheld}.values()),
        remarks=() if withheld else tuple(remarks),
    )


def _why_unknown(attempt: Attempt) -> Message:
    """Say why its score is not known, or give no message."""
    if attempt.verdict is Verdict.JE and not attempt.doubt:
        return msg("The judge failed. Mend the cause, and make the grades again.")
    return attempt.doubt


def _as_origin(file: SkippedFile, work: StudentWork) -> Origin:
    """Guess when an unsettled file came: with the judged files that share its time, or with any of
    them in an LMS's download, which holds one submission."""
    origins = [each.origin for each in work.attempts]
    beside = [o for o in origins if o.time == file.time and (o.time or work.student.from_lms)]
    alone = Origin(path="", name="", time=file.time, stamped=file.stamped)
    return structs.replace(
        min(beside, key=lambda each: each.late, default=alone),
        name=file.path,
        named=bool(file.problems),
        later_attempts=file.later_attempts,
    )


def _unknown_times(
    known: list[Attempt], points: float, terms: DeadlineTerms, rule: AttemptRule
) -> Iterator[Message]:
    """Withhold the points if they depend on a time of submission that is not known."""
    worst = [structs.replace(each, kept=terms.share(each.origin).least) for each in known]
    if worst == known or best(worst, rule)[0] >= points - _SLACK:
        return
    if any(each.late for each in known):
        yield msg(
            "It was late, but nothing tells by how many days. In class.yaml, give the student "
            "'days_late', or use 'penalty' without 'per_day'."
        )
    else:
        yield msg(
            "Nothing tells whether it came before the deadline. Give Moodle's worksheet as "
            "--gradebook. Or, in class.yaml, give the student 'days_late' or remove the deadline."
        )


def _rivals(known: list[Attempt], counted: list[Attempt]) -> list[Attempt]:
    """Find the attempts that may each be the last, if it matters which is. A file that is not named
    for the problem may be a helper, so it is no rival unless it is the best."""
    rivals = [each for each in known if each.origin.named or each is counted[0]]
    if not any(each.origin.named for each in known):
        rivals = known
    return rivals if len({round(each.score * each.kept, 6) for each in rivals}) > 1 else []
