"""Building a submission with its driver, and finding out whether its function can be called."""

from collections.abc import Callable

from msgspec import structs

from grader.judging.functions import faults
from grader.judging.functions.driver import FOLDER
from grader.judging.functions.drivers import driver_of
from grader.judging.functions.exchange import new_token, request_for, split_output
from grader.languages.commands import Program, command_for, with_habits
from grader.languages.compiler import DOES_NOT_COMPILE, CompileError
from grader.languages.library.c_family import OWN_MAIN
from grader.languages.library.java import WRAPPER
from grader.languages.sources import Source
from grader.model.errors import JudgeError
from grader.model.limits import Limits
from grader.model.messages import Message, msg
from grader.problem.functions.literals import Value
from grader.problem.functions.signature import VARIADIC, FunctionSpec, ValueType
from grader.sandbox.box import Sandbox
from grader.storage.files import anonymous_file

_MISMATCH = "grader-mismatch"  # The text of the drivers' static assertions.
_STUDENT_S_OWN = ("undefined reference", "private within", "protected within")
_SCALARS = {"int": 1, "float": 1.5, "bool": True, "str": "a"}
_DETAIL_CHARACTERS = 300


def build_function(
    source: Source,
    spec: FunctionSpec,
    build_driven: Callable[[], Program | CompileError],
    build_other: Callable[[Source], Program | CompileError],
) -> Program | CompileError:
    """`source` has no driver. Raises JudgeError if it compiles, but not with one."""
    driver = driver_of(source.language)
    fault, log = driver.assemble(source, spec), ""
    if not isinstance(fault, Message):
        built = build_driven()
        built = structs.replace(built, log=_readable(built.log))
        log = built.log
        if isinstance(built, Program) or built.message != DOES_NOT_COMPILE or FOLDER not in log:
            return built
    if (alone := driver.alone(source)) and isinstance(own := build_other(alone), CompileError):
        return own
    if isinstance(fault, Message):
        return CompileError(fault, "")
    if _MISMATCH in log:
        return CompileError(faults.wrong_types(spec, source.language), "")
    if any(words in log for words in _STUDENT_S_OWN):
        return CompileError(DOES_NOT_COMPILE, log)
    detail = next((line for line in log.split("\n") if "error" in line), log)
    raise JudgeError(
        msg(
            "grader could not call {name} as it is declared ({detail}). Declare it as the starter "
            "code does, or grade it by hand.",
            name=spec.signature.name,
            detail=detail[:_DETAIL_CHARACTERS],
        )
    )


def _readable(log: str) -> str:
    return log.replace(OWN_MAIN, "main").replace(f"class {WRAPPER} {{ ", "")


def why_uncallable(box: Sandbox, program: Program, spec: FunctionSpec, limits: Limits) -> Message:
    """Have the driver look for the function. The run has no test's data, so a student may be told
    all that it says. If it goes wrong in another way, the tests will tell."""
    command = command_for(
        program,
        program.language.run,
        cpu_s=limits.time_limit,
        memory_mib=limits.memory,
        output_mib=limits.output,
    )
    command, token = with_habits(program, command)[0], new_token()
    arguments = [_made_up(each.type) for each in spec.signature.parameters]
    if program.data_files:
        box.put(command, program.data_files)
    with anonymous_file() as output:
        box.start(command, request_for(spec, arguments, token, only_looks=True), output)
        box.finish(command)
        return faults.from_report(split_output(output, token)[1], spec, program.language)


def _made_up(wanted: ValueType) -> Value:
    items = [*map(_made_up, wanted.items)]
    if wanted.kind == "dict":
        return {items[0]: items[1]}
    makers = {"list": list, "tuple": tuple, VARIADIC: tuple, "set": frozenset}
    if wanted.kind in makers:
        return makers[wanted.kind](items)
    return items[0] if items else _SCALARS.get(wanted.kind)
