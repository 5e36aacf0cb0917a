"""One run of a function on one test."""

from pathlib import Path

from msgspec import structs

from grader.judging.checkers.any_output import AnyOutput
from grader.judging.checkers.base import ACCEPTED, CheckResult
from grader.judging.executable import result_of, with_status_forgiven
from grader.judging.functions.exchange import request_for, split_output, token_for
from grader.judging.functions.outcomes import CallJudge
from grader.judging.sample_runs import KEPT_BYTES, PRINTED, sample_run
from grader.judging.task_types.base import RunOutcome, RunRequest
from grader.model.errors import JudgeError
from grader.model.messages import msg
from grader.model.results import CaseResult, Verdict
from grader.model.samples import Excerpt
from grader.problem.functions.calls import CallOutcome, outcome_text, parse_call, parse_outcome
from grader.problem.functions.literals import shortened
from grader.problem.functions.signature import FunctionSpec, spec_in
from grader.sandbox.box import Sandbox
from grader.sandbox.command import RunResult
from grader.storage.text import clean_text


def start_call(box: Sandbox, request: RunRequest) -> None:
    spec = spec_in(request.executable.task_files)
    arguments = parse_call(spec.signature, clean_text(Path(request.case.input).read_bytes()))
    given = request_for(spec, arguments, token_for(request.output))
    box.start(request.command, given, request.output)


def finish_call(box: Sandbox, request: RunRequest) -> RunOutcome:
    """Judge the call, and leave its outcome in `request.output`, as an answer would have it."""
    executable, case, run_result = request.executable, request.case, box.finish(request.command)
    spec = spec_in(executable.task_files)
    printed, report = split_output(request.output, token_for(request.output))
    call = clean_text(Path(case.input).read_bytes()).strip()
    judge = CallJudge(
        spec=spec,
        program=executable.program,
        call=shortened(call),
        printed=printed[:KEPT_BYTES].decode(errors="replace"),
        expected=_expected(request, spec),
        tolerance=case.matching.tolerance if case.matching else None,
    )
    check, found = judge.judge(report)
    request.output.seek(0)
    request.output.truncate()
    if found:
        request.output.write(outcome_text(spec.signature, found).encode(errors="replace"))
        request.output.flush()
    if why := judge.why_impossible(call):
        result = CaseResult(name=case.name, verdict=Verdict.JE, message=why)
    else:
        result = _result(request, run_result, check, found)
    if executable.shows(case):
        sample = sample_run(case, request.output, {}, {PRINTED: check}, has_other_answers=False)
        sample = structs.replace(sample, printed=Excerpt(judge.printed, len(printed) > KEPT_BYTES))
        result = structs.replace(result, sample=sample)
    return RunOutcome(run_result, result)


def _expected(request: RunRequest, spec: FunctionSpec) -> CallOutcome | None:
    if isinstance(request.executable.checker, AnyOutput):
        return None
    try:
        return parse_outcome(Path(request.case.answer).read_bytes().decode())
    except ValueError:
        cause = msg(
            "{path} is no outcome of a call of {name}.",
            path=request.case.answer,
            name=spec.signature.name,
        )
        raise JudgeError(cause) from None


def _result(
    request: RunRequest, run_result: RunResult, check: CheckResult, found: CallOutcome | None
) -> CaseResult:
    """Give the verdict, in which a limit or a crash comes before the call's own."""
    executable, case = request.executable, request.case
    run_result = with_status_forgiven(executable, run_result)
    if run_result.failed:
        return result_of(executable, case, run_result, ACCEPTED)
    if check.verdict is not Verdict.RTE:
        if found and found.raised:  # Its traceback is no news.
            run_result = structs.replace(run_result, stderr=b"")
        return result_of(executable, case, run_result, check)
    # It is judged as a crash, which may prove to be for want of memory, or the sandbox's doing.
    result = result_of(executable, case, structs.replace(run_result, exit_code=1), ACCEPTED)
    if result.verdict is Verdict.RTE and not (found and "remark" in result.message.arguments):
        return structs.replace(result, message=check.message)
    return result
