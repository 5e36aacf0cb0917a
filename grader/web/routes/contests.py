"""The addresses for following and running a list or contest."""

from grader.web.routes.table import CONTEST, COURSE, STUDENT, TEACHER, Route
from grader.web.views import contests, managing

# fmt: off
ROUTES = (
    Route(STUDENT, "contest", CONTEST, contests.overview),
    Route(STUDENT, "news", CONTEST + "news", contests.news),

    Route(TEACHER, "new_contest", COURSE + "contests/new", managing.create, managing.create),
    Route(TEACHER, "new_contest_in_newest", "contests/new", managing.create, managing.create),
    Route(TEACHER, "settings", CONTEST + "settings", managing.edit, managing.edit),
    Route(TEACHER, "delete", CONTEST + "delete", post=managing.delete),
    Route(TEACHER, "manage", CONTEST + "manage", managing.manage),
    Route(TEACHER, "announce", CONTEST + "announcements/", post=managing.announce),
    Route(TEACHER, "retract", CONTEST + "announcements/<key:number>/remove", post=managing.retract),
    Route(TEACHER, "extra_time", CONTEST + "extra-time", post=managing.extra_time),
    Route(TEACHER, "freeze", CONTEST + "freeze", post=managing.freeze),
)
# fmt: on
