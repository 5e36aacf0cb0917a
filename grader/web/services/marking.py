"""Rubrics, marks, comments, and releasing them. Each change is logged."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from django.db.models import F
from django.utils import timezone
from msgspec import Struct

from grader.grading.gradebook import Column
from grader.grading.reviews import CommentOnLine, Review, RubricLine
from grader.model.results import Verdict
from grader.web import log
from grader.web.access import ContestAccess
from grader.web.log import FieldChange
from grader.web.models import (
    Contest,
    Course,
    Criterion,
    LineComment,
    ReviewRecord,
    SavedComment,
    SubmissionRecord,
)
from grader.web.site import Site


class CommentEdits(Struct, frozen=True):
    changed: Mapping[int, str] = {}  # By key. An empty text removes the comment.
    new: Sequence[CommentOnLine] = ()


def save_review(
    access: ContestAccess, column: Column, student: int, review: Review, edits: CommentEdits
) -> None:
    """Store a student's mark on a problem, in the transaction in which its form was checked."""
    whose = {"contest": access.contest, "problem": column.name, "account_id": student}
    record = ReviewRecord.objects.filter(**whose).first() or ReviewRecord(**whose)
    changes = [
        FieldChange("marked", bool(record.pk) and record.last_seen >= review.last_seen, True)
    ]
    for line in column.rubric:
        before, after = (_points(column, line, each.shares) for each in (record, review))
        changes.append(FieldChange("criterion", before, after, line.title))
    for name in ("adjustment", "points", "reason", "comment"):
        changes.append(FieldChange(name, getattr(record, name), getattr(review, name)))
        setattr(record, name, getattr(review, name))
    record.shares, record.last_seen = dict(review.shares), max(record.last_seen, review.last_seen)
    record.save()
    changes += _save_comments(edits)
    log.record(access.course_access, changes, access.contest, column.name, student)


def _points(column: Column, line: RubricLine, shares: Mapping[str, float]) -> float | None:
    share = shares.get(line.key)
    return None if share is None else round(share * line.worth * column.max_score / 100, 3)


def _save_comments(edits: CommentEdits) -> Iterator[FieldChange]:
    for each in LineComment.objects.filter(pk__in=edits.changed):
        yield FieldChange("line", each.text, edits.changed[each.pk], f"{each.file}:{each.line}")
        each.text = edits.changed[each.pk]
        if each.text:
            each.save()
        else:
            each.delete()
    for new in edits.new:
        place = {"submission_id": int(new.attempt), "file": new.file, "line": new.line}
        LineComment.objects.create(**place, text=new.text)
        yield FieldChange("line", "", new.text, f"{new.file}:{new.line}")


def keep_comments(course: Course, texts: Iterable[str]) -> None:
    """Save comments for reuse, in the caller's transaction."""
    for text in filter(None, texts):
        if not SavedComment.objects.filter(course=course, text=text).exists():
            SavedComment.objects.create(course=course, text=text)


def forget_comment(site: Site, course: Course, number: int) -> None:
    with site.changes.writing():
        SavedComment.objects.filter(course=course, pk=number).delete()


def save_rubric(access: ContestAccess, problem: str, lines: Sequence[RubricLine]) -> None:
    """Replace a problem's rubric, in the transaction in which its form was checked. A line that
    keeps its key keeps what students earned of it."""
    stored = Criterion.objects.filter(contest=access.contest, problem=problem)
    old, changes = {str(each.pk): each for each in stored}, []
    for line in lines:
        new = Criterion(contest=access.contest, problem=problem, title=line.title, worth=0)
        criterion = old.pop(line.key, new)
        changes.append(FieldChange("title", criterion.title, line.title))
        changes.append(FieldChange("worth", criterion.worth or None, line.worth, line.title))
        criterion.title, criterion.worth = line.title, line.worth
        criterion.save()
    for criterion in old.values():
        changes.append(FieldChange("worth", criterion.worth, None, criterion.title))
        criterion.delete()
    log.record(access.course_access, changes, access.contest, problem)


def set_released(site: Site, access: ContestAccess, is_released: bool) -> None:
    with site.changes.writing():
        contest = Contest.objects.filter(pk=access.contest.pk)
        change = FieldChange("released", contest.get().marks_released, is_released)
        contest.update(marks_released=is_released)
        log.record(access.course_access, [change], access.contest)


def ask_for_repairs(site: Site, keys: Sequence[int]) -> None:
    """Queue an explanation, with a repair, for each of these that falls short and has none."""
    found = SubmissionRecord.objects.filter(
        pk__in=keys, waiting=None, explanation_wanted=None, details__explanation=b""
    )
    short = found.exclude(verdict=Verdict.JE.value).exclude(
        verdict=Verdict.AC.value, score__gte=F("max_score")
    )
    with site.changes.writing():
        short.update(explanation_wanted=timezone.now())
