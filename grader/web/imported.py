"""Reading what an imported list keeps in place of problems in the workspace."""

import msgspec

from grader.app.serving.downloads import BundledProblem, column_for
from grader.grading.gradebook import Column
from grader.model.messages import Message
from grader.web.models import Contest, ContestKind, ImportedDownload

WithheldGrades = dict[int, list[tuple[str, Message]]]  # By account: each problem, with a reason.


def columns_in(contest: Contest) -> list[Column]:
    stored = ImportedDownload.objects.get(contest=contest).columns
    return [*map(column_for, msgspec.msgpack.decode(stored, type=list[BundledProblem]))]


def withheld_in(contest: Contest) -> WithheldGrades:
    if contest.kind != ContestKind.IMPORTED:
        return {}
    stored = ImportedDownload.objects.get(contest=contest).withheld
    return msgspec.msgpack.decode(stored, type=WithheldGrades)
