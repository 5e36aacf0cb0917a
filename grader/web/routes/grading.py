"""The addresses for marking, and for the grades of a list and of the term."""

from grader.web.routes.table import ASSISTANT, CONTEST, COURSE, STUDENT, TEACHER, Route
from grader.web.views import downloads, grades, marking, marks, progress, reviews, sheets, terms

_PROBLEM, _TERM = CONTEST + "marking/<name>/", COURSE + "gradebook/"
_STUDENT, _COMMENT = CONTEST + "grades/<key:number>", CONTEST + "comments/<key:number>"
# fmt: off
ROUTES = (
    Route(ASSISTANT, "marking", CONTEST + "marking/", marking.overview),
    Route(ASSISTANT, "marking_queue", _PROBLEM, marking.queue),
    Route(ASSISTANT, "find_repairs", _PROBLEM + "repairs", post=marking.find_repairs),
    Route(TEACHER, "rubric", _PROBLEM + "rubric", marking.rubric, marking.rubric),
    Route(ASSISTANT, "review", _PROBLEM + "<key:number>", reviews.review, reviews.review),
    Route(ASSISTANT, "find_repair", _PROBLEM + "<key:number>/repair", post=reviews.explain),
    Route(TEACHER, "release", CONTEST + "release", post=marking.release),
    Route(ASSISTANT, "forget_comment", _COMMENT + "/remove", post=marking.forget_comment),
    Route(STUDENT, "own_marks", CONTEST + "marks", marks.own),
    Route(TEACHER, "import_download", COURSE + "downloads/", downloads.upload, downloads.upload),

    Route(ASSISTANT, "grades", CONTEST + "grades", grades.show, grades.download_or_save),
    Route(TEACHER, "keep", CONTEST + "grades/keep", post=grades.keep),
    Route(ASSISTANT, "student_grades", _STUDENT, marks.of_student, marks.of_student),

    Route(ASSISTANT, "term", _TERM, terms.gradebook, terms.download),
    Route(TEACHER, "weights", _TERM + "weights", terms.weights, terms.weights),
    Route(ASSISTANT, "student_term", _TERM + "<key:number>", terms.of_student, terms.of_student),
    Route(ASSISTANT, "log", _TERM + "log", terms.history),
    Route(ASSISTANT, "filled", _TERM + "sheets/<slug:key>", sheets.filled),
    Route(ASSISTANT, "progress", COURSE + "progress", progress.show),
    Route(STUDENT, "own_term", COURSE + "grades", terms.own),
)
# fmt: on
