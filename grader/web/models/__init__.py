"""What the database holds."""

from grader.web.models.contests import (
    Announcement,
    Category,
    Contest,
    ContestKind,
    ExtraTime,
    ImportedDownload,
)
from grader.web.models.marking import (
    Criterion,
    LineComment,
    LogEntry,
    ReviewRecord,
    SavedComment,
    TotalOverride,
)
from grader.web.models.people import Account, Course, Group, Membership, Role, RosterImport
from grader.web.models.problems import ProblemOwner, ProblemRecord
from grader.web.models.receipts import Receipt
from grader.web.models.solving import Draft
from grader.web.models.submissions import Change, Details, Rejudge, SubmissionRecord, Waiting

__all__ = [
    "Account",
    "Announcement",
    "Category",
    "Change",
    "Contest",
    "ContestKind",
    "Course",
    "Criterion",
    "Details",
    "Draft",
    "ExtraTime",
    "Group",
    "ImportedDownload",
    "LineComment",
    "LogEntry",
    "Membership",
    "ProblemOwner",
    "ProblemRecord",
    "Receipt",
    "Rejudge",
    "ReviewRecord",
    "Role",
    "RosterImport",
    "SavedComment",
    "SubmissionRecord",
    "TotalOverride",
    "Waiting",
]
