"""What the database holds."""

from grader.web.models.contests import (
    Announcement,
    Category,
    Contest,
    ContestKind,
    ExtraTime,
    ImportedDownload,
)
from grader.web.models.jury import Balloon, Clarification, JuryAct, Participation
from grader.web.models.lti import LtiContext, LtiLaunch, LtiLink, LtiPlatform, LtiScore, LtiUser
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
from grader.web.models.submissions import (
    Change,
    Details,
    Mode,
    Rejudge,
    RejudgeState,
    SubmissionRecord,
    Waiting,
)
from grader.web.models.tokens import ApiToken

__all__ = [
    "Account",
    "Announcement",
    "ApiToken",
    "Balloon",
    "Category",
    "Change",
    "Clarification",
    "Contest",
    "ContestKind",
    "Course",
    "Criterion",
    "Details",
    "Draft",
    "ExtraTime",
    "Group",
    "ImportedDownload",
    "JuryAct",
    "LineComment",
    "LogEntry",
    "LtiContext",
    "LtiLaunch",
    "LtiLink",
    "LtiPlatform",
    "LtiScore",
    "LtiUser",
    "Membership",
    "Mode",
    "Participation",
    "ProblemOwner",
    "ProblemRecord",
    "Receipt",
    "Rejudge",
    "RejudgeState",
    "ReviewRecord",
    "Role",
    "RosterImport",
    "SavedComment",
    "SubmissionRecord",
    "TotalOverride",
    "Waiting",
]
