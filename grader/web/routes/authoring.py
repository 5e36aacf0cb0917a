"""The addresses for writing and fixing problems."""

from grader.web.routes.table import COURSE, TEACHER, Route
from grader.web.views import exercise_editor as editor
from grader.web.views import library, problem_files, uploads

_ALL = COURSE + "exercises/"
_ONE = _ALL + "<str:name>/"

# fmt: off
ROUTES = (
    Route(TEACHER, "library", _ALL, library.library),
    Route(TEACHER, "add_to_list", _ALL + "add", post=library.add_to_list),
    Route(TEACHER, "new_exercise", _ALL + "new", editor.new, editor.new),
    Route(TEACHER, "upload_exercises", _ALL + "upload", uploads.upload, uploads.upload),
    Route(TEACHER, "upload_report", COURSE + "uploads/<slug:key>", uploads.report),

    Route(TEACHER, "exercise", _ONE, library.overview),
    Route(TEACHER, "edit_exercise", _ONE + "edit", editor.edit, editor.edit),
    Route(TEACHER, "exercise_files", _ONE + "files", problem_files.files, problem_files.files),
    Route(TEACHER, "exercise_file", _ONE + "file", problem_files.one, problem_files.one),
    Route(TEACHER, "undone_edit", _ONE + "undone", problem_files.undone, problem_files.undone),
    Route(TEACHER, "download_exercise", _ONE + "download", library.download),
    Route(TEACHER, "duplicate_exercise", _ONE + "duplicate", post=library.duplicate),
    Route(TEACHER, "delete_exercise", _ONE + "delete", post=library.delete),
    Route(TEACHER, "try_exercise", _ONE + "try", post=library.try_as_student),

)
# fmt: on
