"""A list's problems, and what a student is given of each."""

from functools import partial

from grader.app.serving.admission import Admission
from grader.app.serving.materials import materials_of, starter_name
from grader.model.messages import msg, reader_language
from grader.remote.schema import ApiFile, ApiMaterials, ApiPage, ApiProblem
from grader.web.access import ContestAccess
from grader.web.api.calls import ApiCall
from grader.web.errors import HttpError
from grader.web.labels import labels_of
from grader.web.submit_conditions import conditions_of
from grader.web.views.problem_page import loaded_for


def list_problems(call: ApiCall, contest: int) -> ApiPage[ApiProblem]:
    """List its problems. Before the start, a student gets none."""
    access = call.access(contest)
    return call.page_of(access.problems, partial(_problem, call, access))


def get_problem(call: ApiCall, contest: int, name: str) -> ApiProblem:
    """Give a problem's limits, and the conditions on which you may submit now."""
    return _problem(call, call.access(contest), name)


def get_materials(call: ApiCall, contest: int, name: str) -> ApiMaterials:
    """Give a problem's statement, examples, attachments and starter code."""
    if not (loaded := loaded_for(call, call.access(contest), name)):
        raise HttpError(409, msg("This problem is being prepared. Try again in a moment."))
    admission = Admission(loaded, call.site.languages, call.site.settings)
    given = materials_of(loaded, reader_language())
    starters = {}
    for key, text in admission.starters.items():
        if (language := admission.languages[key]).extensions:  # PyPy's would be Python's again.
            starters[key] = ApiFile(starter_name(name, language, text, given), text)
    files = [file_of(*each) for each in given.files.items()]
    return ApiMaterials(files, starters, given.is_runnable, given.is_lenient)


def file_of(name: str, content: bytes) -> ApiFile:
    try:
        return ApiFile(name, text=content.decode())
    except UnicodeDecodeError:
        return ApiFile(name, data=content)


def _problem(call: ApiCall, access: ContestAccess, name: str) -> ApiProblem:
    loaded, conditions = loaded_for(call, access, name), conditions_of(access, name)
    limits = loaded.snapshot.problem.limits if loaded else None
    return ApiProblem(
        name=name,
        letter=labels_of(access.contest)[name].letter,
        title=loaded.title if loaded else name,
        is_ready=bool(loaded),
        is_withdrawn=conditions.is_withdrawn,
        languages=[*Admission(loaded, call.site.languages, call.site.settings).languages],
        time_limit_s=limits.time_limit if limits else None,
        memory_mib=limits.memory if limits else None,
        attempts_left=conditions.attempts_left,
        late_cost_percent=round(conditions.late_cost, 6),
    )
