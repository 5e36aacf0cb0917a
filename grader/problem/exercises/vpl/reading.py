"""A folder with a vpl_evaluate.cases, or such a file, as an exercise."""

from pathlib import Path

from grader.model.errors import file_error
from grader.model.messages import Message, msg
from grader.problem.exercises.folder import ExerciseFolder
from grader.problem.exercises.including import read_included_files
from grader.problem.exercises.model import REDUCTIONS, Exercise
from grader.problem.exercises.statement import by_language, read_statements
from grader.problem.exercises.vpl.tests import read_vpl_tests
from grader.problem.package import inside
from grader.storage.files import is_os_metadata
from grader.storage.text import path_text
from grader.storage.yamlfile import Node
from grader.workspace.lists import VPL_CASES

_SCRIPTS = ("vpl_evaluate.sh", "vpl_run.sh", "pre_vpl_run.sh", "vpl_evaluate.cpp")
# The case file settles these.
_NOT_OURS = ("examples", "tests", "compare", "tolerance", "credit", "exit_status", "echo_input")
_NOT_FOR_PROGRAMS = (".cases", ".md", ".pdf", ".html", ".yaml", ".sh", "~")


def read_vpl_exercise(file: Path, own: Node, settings: Node) -> Exercise:
    """Read it. `own` is the grader.yaml beside it, and `settings` are those over the defaults."""
    folder, is_alone = file.parent, file.name != VPL_CASES
    for key in filter(own.entries().__contains__, _NOT_OURS):
        cause = msg("'{key}' does not apply beside {name}. Remove it.", key=key, name=file.name)
        raise own[key].error(cause)
    for script in (folder / name for name in _SCRIPTS):
        if script.is_file() and script.stat().st_size:
            cause = msg(
                "it changes how VPL grades, and cannot be run here. Remove it, if the cases alone "
                "are enough."
            )
            raise file_error(script, cause)
    tests, warnings = read_vpl_tests(inside(folder, file), own["vpl"])
    reader = ExerciseFolder(folder)
    files, titles = read_statements(own["statement"], reader, look_around=not is_alone)
    if given := by_language(own["title"]):
        titles = {code or "en": each.text() for code, each in given.items()}
    # A source here is as likely to be the students' skeleton, so none is taken unless it is named.
    solution = reader.find(own["solution"]) if own["solution"] else None
    support, published = read_included_files(own, reader)
    used = {path.name for path in reader.used}
    return Exercise(
        name=path_text(file.stem if is_alone else folder.name),
        settings=settings,
        tests=tests,
        titles=titles,
        statement_files=files,
        solution=solution,
        sources=(file if is_alone else folder, *reader.used),
        credit=REDUCTIONS,
        task_type="terminal",
        support_files=support,
        published_files=published,
        warnings=(*warnings, *([] if is_alone else _about_unused(folder, used))),
    )


def _about_unused(folder: Path, used: set[str]) -> list[Message]:
    names = [
        path_text(path.name)
        for path in sorted(folder.glob("[!.]*"))
        if path.is_file() and path.name not in used and not is_os_metadata(path.name)
        if not path.name.lower().endswith(_NOT_FOR_PROGRAMS)
    ]
    note = msg(
        "{path}: programs do not get {names}. If they need a file, name it under 'include' in a "
        "grader.yaml there. Name your own answer under 'solution'.",
        path=folder,
        names=", ".join(names[:5]),
    )
    return [note] if names else []
