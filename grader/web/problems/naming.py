"""Naming a course's new problems."""

import re
import unicodedata
from itertools import count
from pathlib import Path

from django.db.models import Q

from grader.web.models import Course, ProblemOwner, ProblemRecord, SubmissionRecord
from grader.web.problems.ownership import entry_of
from grader.web.problems.uses import lists_by_problem

_LONGEST_STEM = 40


def new_name(course: Course, title: str, problems: Path) -> str:
    """Make a name that nothing has ever had, in the transaction that claims it.

    It ends in the course's number, so that it never tells what another course has."""
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall(r"[a-z0-9]+", re.sub(r"-c\d+$", "", letters)))
    stem = stem[:_LONGEST_STEM].strip("-") or "exercise"
    taken = {path.name.lower().partition(".")[0] for path in problems.glob("*")}
    taken |= {*map(entry_of, lists_by_problem())}
    names = (f"{stem}{f'-{number}' * (number > 1)}-c{course.pk}" for number in count(1))
    return next(name for name in names if name not in taken and not _has_a_past(name))


def _has_a_past(name: str) -> bool:
    member = f"{name}:"
    return (
        ProblemOwner.objects.filter(name=name).exists()
        or ProblemRecord.objects.filter(Q(name=name) | Q(name__startswith=member)).exists()
        or SubmissionRecord.objects.filter(Q(problem=name) | Q(problem__startswith=member)).exists()
    )
