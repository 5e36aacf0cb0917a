"""The addresses for reading problems, and submitting to them."""

from grader.web.routes.table import CONTEST, STUDENT, Route
from grader.web.views import drafts, problems, runs, submissions

_PROBLEM, _SUBMISSION = CONTEST + "problems/<name>", CONTEST + "submissions/<key:number>"
ROUTES = (
    Route(STUDENT, "problem", _PROBLEM, problems.problem, problems.submit),
    Route(STUDENT, "file", _PROBLEM + "/files/<path:file>", problems.download),
    Route(STUDENT, "conditions", _PROBLEM + "/conditions", problems.conditions),
    Route(STUDENT, "draft", _PROBLEM + "/draft", drafts.read, drafts.save),
    Route(STUDENT, "run", _PROBLEM + "/runs/<token>", runs.one),
    Route(STUDENT, "submissions", CONTEST + "submissions/", submissions.listing),
    Route(STUDENT, "submission", _SUBMISSION, submissions.one),
    Route(STUDENT, "reopen", _SUBMISSION + "/edit", submissions.reopen),
    Route(STUDENT, "sent", _SUBMISSION + "/download", submissions.download),
    Route(STUDENT, "explain", _SUBMISSION + "/explain", post=submissions.explain),
)
