"""The addresses for a contest's scoreboards, questions and corrections."""

from grader.web.models import Role
from grader.web.routes.table import (
    ANYBODY,
    ASSISTANT,
    CONTEST,
    COURSE,
    STUDENT,
    TEACHER,
    Route,
    View,
)
from grader.web.views import clarifications as questions
from grader.web.views import contests, corrections, jury, rejudging, rosters, scoreboards, uploads

_JURY, _REJUDGE = CONTEST + "jury/", CONTEST + "rejudges/<key:number>"
_QUESTIONS = CONTEST + "clarifications/"


def _form(least: Role, name: str, pattern: str, view: View) -> Route:
    return Route(least, name, pattern, view, view)


# fmt: off
ROUTES = (
    Route(STUDENT, "scoreboard", CONTEST + "scoreboard", scoreboards.scoreboard),
    Route(ANYBODY, "public_scoreboard", "contests/<key:number>/public", scoreboards.public),
    Route(ASSISTANT, "reveal", CONTEST + "reveal", scoreboards.reveal),
    Route(ASSISTANT, "balloons", CONTEST + "balloons", jury.balloons, jury.deliver),
    Route(ASSISTANT, "feed", CONTEST + "event-feed.ndjson", jury.feed, takes_token=True),

    Route(STUDENT, "start", CONTEST + "start", post=contests.start),
    Route(STUDENT, "editorial", CONTEST + "problems/<name>/editorial", contests.editorial),
    _form(STUDENT, "clarifications", _QUESTIONS, questions.listing),
    _form(ASSISTANT, "answer", _QUESTIONS + "<key:number>", questions.answer),

    _form(ASSISTANT, "jury", _JURY, jury.overview),
    _form(TEACHER, "labels", _JURY + "labels", jury.labels),
    _form(TEACHER, "import_teams", _JURY + "teams", rosters.upload_teams),
    _form(TEACHER, "competitor", _JURY + "competitors/<key:number>", corrections.competitor),
    _form(TEACHER, "correct", _JURY + "submissions/<key:number>", corrections.of_submission),
    _form(TEACHER, "withdraw", _JURY + "problems/<name>", corrections.withdraw),
    Route(TEACHER, "undo_act", _JURY + "acts/<key:number>/undo", post=corrections.undo),
    Route(TEACHER, "rejudge", CONTEST + "rejudges/", post=rejudging.start),
    Route(TEACHER, "changes", _REJUDGE, rejudging.changes),
    Route(TEACHER, "apply_rejudge", _REJUDGE + "/apply", post=rejudging.apply),
    Route(TEACHER, "discard_rejudge", _REJUDGE + "/discard", post=rejudging.discard),
    _form(TEACHER, "import_contest", COURSE + "contests/import", uploads.upload_contest),
)
# fmt: on
