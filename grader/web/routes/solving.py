"""The addresses for reading problems, and submitting to them."""

from grader.web.routes.table import CONTEST, STUDENT, Route
from grader.web.views import problems, submissions

_PROBLEM, _SUBMISSION = CONTEST + "problems/<name>", CONTEST + "submissions/<key:number>"
ROUTES = (
    Route(STUDENT, "problem", _PROBLEM, problems.problem, problems.submit),
    Route(STUDENT, "file", _PROBLEM + "/files/<path:file>", problems.download),
    Route(STUDENT, "submissions", CONTEST + "submissions/", submissions.listing),
    Route(STUDENT, "submission", _SUBMISSION, submissions.one),
    Route(STUDENT, "sent", _SUBMISSION + "/download", submissions.download),
    Route(STUDENT, "explain", _SUBMISSION + "/explain", post=submissions.explain),
)
