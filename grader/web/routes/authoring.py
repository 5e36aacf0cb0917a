"""The addresses for writing and fixing problems."""

from grader.web.routes.table import CONTEST, TEACHER, Route
from grader.web.views import rejudging

ROUTES = (
    Route(TEACHER, "rejudge", CONTEST + "rejudges/", post=rejudging.start),
    Route(TEACHER, "changes", CONTEST + "rejudges/<key:number>", rejudging.changes),
)
