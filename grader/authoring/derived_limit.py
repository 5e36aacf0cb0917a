"""A time limit from the accepted solutions, for a package that gives none. It is found once."""

import contextlib
import os

import msgspec
from msgspec import Struct, structs

from grader.authoring.verify.collector import Collector
from grader.authoring.verify.rules import find_solutions, read_listing
from grader.authoring.verify.solutions import read_solutions
from grader.authoring.verify.timing import read_margins
from grader.judging.skipping import Depth
from grader.judging.submissions import Bench, judge_sources
from grader.judging.validator import read_validator
from grader.languages.toolchain import find_toolchain
from grader.model.limits import Allowance
from grader.model.messages import msg
from grader.model.results import CaseResult, Verdict
from grader.storage.digests import digests_in
from grader.storage.files import digest, write_atomically
from grader.testdata.generation import Job
from grader.testdata.programs import as_tool
from reference import time_limit_for

LONGEST_RUN_S = 60.0


class Derived(Struct, frozen=True, kw_only=True):
    """`slowest` is empty where no solution was accepted. `failed` names those that were not."""

    limit_s: float = 0.0
    slowest: str = ""
    seconds: float = 0.0
    factor: float = 0.0
    failed: tuple[str, ...] = ()


def derive_time_limit(job: Job, bench: Bench) -> Derived:
    problem, margins = job.problem, read_margins(job.problem.root)
    accepted = [
        each
        for each in find_solutions(problem, read_listing(problem.folder))
        if each.name.startswith("accepted/")
        and all(rule.for_time_limit for rule in each.rules if not rule.scope)
    ]
    usable = {
        e.solution.name: e.source
        for e in read_solutions(job, accepted, Collector(problem.folder))
        if e.source
    }
    if not usable:
        return Derived()
    toolchains = {each.key: find_toolchain(each) for each in {s.language for s in usable.values()}}
    cases = [case for group in bench.suite.groups for case in group.cases]
    checksums = digests_in(
        problem.folder, {path for case in cases for path in (case.input, case.answer)}, job.cache
    )
    validator = read_validator(job)
    key = digest(
        validator.key if validator else "",
        repr(
            (
                margins,
                problem.limits.memory,
                sorted(problem.allowances.items()),
                os.uname().nodename,
            )
        ),
        *(
            f"{name} {as_tool(each).key} {each.language} {toolchains[each.language.key].identity}"
            for name, each in usable.items()
        ),
        *(
            f"{case.args} {case.comparison} {case.output_args} "
            f"{checksums.get(case.input)} {checksums.get(case.answer)}"
            for case in cases
        ),
    )
    record = job.cache / "time-limits" / key
    with contextlib.suppress(OSError, ValueError, msgspec.DecodeError):
        checksum, _, saved = record.read_bytes().partition(b" ")
        if checksum == digest(saved).encode():
            return msgspec.json.decode(saved, type=Derived)
    job.progress.warn(
        msg(
            "{name} gives no time limit, so its accepted solutions are timed, this once.",
            name=problem.name,
        )
    )
    generous = structs.replace(
        problem, limits=structs.replace(problem.limits, time_limit=LONGEST_RUN_S)
    )
    bench = structs.replace(
        bench, problem=generous, toolchains=toolchains, depth=Depth.SCORE, transcripts=False
    )
    times, failed = [], {}
    for name, result in zip(
        usable, judge_sources(bench, [*usable.values()], job.progress), strict=True
    ):
        if result.verdict is Verdict.AC:
            extra, slowest = (
                result.allowance or Allowance(),
                max(map(_limit_needed, result.tests)),
            )
            times.append((max(0, slowest - extra.extra_time_s) / extra.time_factor, name))
        else:
            failed[f"{name} ({result.verdict})"] = result.verdict
    derived = Derived(failed=tuple(failed))
    if times:
        seconds, name = max(times)
        limit_s = time_limit_for(seconds, margins=margins) or margins.resolution_s
        derived = structs.replace(
            derived, limit_s=limit_s, slowest=name, seconds=seconds, factor=margins.ac_to_time_limit
        )
    if times and Verdict.JE not in failed.values():
        with contextlib.suppress(OSError):
            saved = msgspec.json.encode(derived)
            write_atomically(record, b"%b %b" % (digest(saved).encode(), saved))
    return derived


def _limit_needed(test: CaseResult) -> float:
    """One that sleeps must fit the wall limit, of twice the time limit plus a second."""
    return max(test.cpu_s, (test.wall_s - 1) / 2)
