"""One run of a test that has code."""

import os

from msgspec import structs

from grader.judging.cases import judge_one
from grader.judging.snippets.building import NUMBER
from grader.judging.snippets.debug_prints import ProgramWithQuietForm
from grader.judging.snippets.languages import missing_name, snippet_language
from grader.judging.task_types.base import RunOutcome, RunRequest
from grader.judging.task_types.batch import with_written_files
from grader.languages.exits import chose_its_status
from grader.languages.snippets.base import JOB_FILE
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.model.results import Verdict
from grader.sandbox.box import Sandbox

_LEFT_EARLY = msg("the program ended, as with exit(), before the test's code had finished")


def run_snippet(box: Sandbox, request: RunRequest) -> RunOutcome:
    outcome, program = _run(box, request), request.executable.program
    is_wrong = outcome.result.verdict is Verdict.WA
    if is_wrong and isinstance(program, ProgramWithQuietForm) and program.is_for(request.case.code):
        quiet = structs.replace(request.executable, program=program.quiet)
        result, output = judge_one(box, quiet, request.case, quiet.output_mib * MIB)
        if result.verdict is Verdict.AC:
            _replace_output(request, output)
            return structs.replace(outcome, result=result)
    return outcome


def _run(box: Sandbox, request: RunRequest) -> RunOutcome:
    program, mark = request.executable.program, os.urandom(16).hex()
    language = snippet_language(program.language)
    code = "" if language.compiles_snippets else request.case.code
    job = f"{mark} {program.blanks[NUMBER]}\n{code}".encode()
    box.put(request.command, {JOB_FILE: job})
    box.start(request.command, request.open_input(), request.output, keep=bool(request.case.writes))
    run_result, written = with_written_files(box, request, box.finish(request.command))
    has_finished = _keep_the_snippet_s_output(request, mark.encode())
    errors = language.readable(run_result.stderr.decode(errors="replace"), program)
    run_result = structs.replace(run_result, stderr=errors.encode())
    if not has_finished and (not run_result.failed or chose_its_status(program, run_result)):
        # What it printed is not compared, so that no exit status can be forgiven.
        conduct = structs.replace(request.executable.conduct, ignores_exit_status=False)
        strict = structs.replace(request.executable, conduct=conduct)
        failed = structs.replace(run_result, exit_code=1)
        outcome = structs.replace(request, executable=strict).checked(box, failed)
        message = _LEFT_EARLY
    else:
        outcome = request.checked(box, run_result, written)
        name = language.find_missing_name(errors)
        message = missing_name(name) if name else outcome.result.message
    if outcome.result.verdict is not Verdict.RTE:
        return outcome
    return structs.replace(outcome, result=structs.replace(outcome.result, message=message))


def _keep_the_snippet_s_output(request: RunRequest, mark: bytes) -> bool:
    """Leave in the output only what lies between the runner's marks. Tell whether both came."""
    request.output.seek(0)
    printed, end, _ = request.output.read().partition(mark + b"<")[2].partition(mark + b">")
    _replace_output(request, printed)
    return bool(end)


def _replace_output(request: RunRequest, output: bytes) -> None:
    request.output.seek(0)
    request.output.truncate()
    request.output.write(output)
    request.output.flush()
