"""JUnit 5, which also runs the tests of JUnit 4."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from msgspec import structs

from grader.context import Context
from grader.judging.unit_tests import framework
from grader.judging.unit_tests.framework import Framework, TeacherFiles, cached_build, words_in
from grader.judging.unit_tests.junit_tools import RUNNER, JUnitTools, job_lines, junit_tools
from grader.judging.unit_tests.reports import Job, TestedProgram
from grader.languages import jvm
from grader.languages.build import build
from grader.languages.commands import Program
from grader.languages.compiler import CompileError
from grader.languages.flags import strict, with_own_flags
from grader.languages.habits.java import REPEATED_PAUSES, adapt
from grader.languages.library.java import compilable
from grader.languages.sources import Source
from grader.languages.store import files_in
from grader.languages.submission import Submission
from grader.model.errors import JudgeError
from grader.model.messages import msg
from grader.problem.package import Problem
from grader.sandbox.box import Sandbox

_PACKAGE = re.compile(r"\A\s*package\s+([\w.]+)\s*;")
_USES_JUNIT = re.compile(r"\bimport\s+(?:static\s+)?(?:org\.junit|junit\.framework)\b")
_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+(\w+)")
_ALL, _VISIBLE = "all", "visible"
_UNBUILT = "unbuilt"  # GraderBuilder writes its first error to this file.


class JUnit(Framework):
    grammar = "java"

    def recognises(self, tests: Mapping[str, str]) -> bool:
        return all(name.endswith(".java") for name in tests)

    def build(
        self, box: Sandbox, context: Context, problem: Problem, submission: Submission
    ) -> TestedProgram | CompileError:
        teacher, language = TeacherFiles.of(problem), submission.language
        tools = junit_tools(box, context, language, teacher.test_text)
        own = _own_code(problem, submission, teacher)
        included = framework.included_code(problem, ".java")
        source = _source(problem, submission, own | included)
        built = _build_alone(box, context, problem, source)
        if isinstance(built, CompileError) and 0 < len(needed := _needed(own, teacher)) < len(own):
            source = _source(
                problem, submission, needed | included
            )  # An unused Main may be broken.
            built = _build_alone(box, context, problem, source)
        if isinstance(built, CompileError):
            return built
        classes, errors = _build_tests(box, context, tools, teacher, included, built)

        def input_for(job: Job) -> bytes:
            part = _VISIBLE if job.is_visible and teacher.visible != teacher.tests else _ALL
            fields = {"word": job.word, "cpu_s": str(job.cpu_s)}
            fields |= {"test": str(job.test[0])} if job.test else {}
            fields |= {_UNBUILT: errors[part]} if errors[part] else {}
            return job_lines(fields, classes[part])

        flags = language.run[: language.run.index("-cp") if "-cp" in language.run else 1]
        run = (*flags, "-ea", REPEATED_PAUSES, *tools.flags_for(RUNNER), "{program}")
        built = structs.replace(
            built,
            language=structs.replace(language, run=run),
            toolchain=tools.unbuilt.toolchain,
            data_files=framework.data_files(problem, submission, ".java"),
        )
        return TestedProgram(
            **structs.asdict(built),
            input_for=input_for,
            texts={_file_for(name, text): text for name, text in teacher.visible.items()},
            interface=teacher.interface,
            own_names={built.blanks["source"]: source.path.name},
            first_error=errors[_ALL],
            helpers=tools.builds,
        )


def _own_code(problem: Problem, submission: Submission, teacher: TeacherFiles) -> dict[str, str]:
    """Return the student's classes, without the student's own tests, in the solution's package."""
    own = framework.code_of(problem, submission, teacher)
    kept = {
        name: compilable(text)
        for name, text in own.items()
        if not _USES_JUNIT.search(jvm.code_only(text)) and not name.endswith("module-info.java")
    }
    return _in_package_of(teacher.solution, kept or own)


def _needed(code: Mapping[str, str], teacher: TeacherFiles) -> dict[str, str]:
    """Return the files whose classes the tests name, directly or through one another."""
    types = {name: set(_TYPE.findall(jvm.code_only(text))) for name, text in code.items()}
    needed: dict[str, str] = {}
    words = set(teacher.interface)
    while more := [name for name in code if name not in needed and types[name] & words]:
        needed |= {name: code[name] for name in more}
        words.update(*(words_in(jvm.code_only(code[name])) for name in more))
    return needed


def _source(problem: Problem, submission: Submission, code: Mapping[str, str]) -> Source:
    (main, text), *others = code.items()
    # A build needs a main class only if its command names one.
    language = structs.replace(submission.language, run=submission.language.run[:1])
    source = Source(
        path=Path(main), language=language, text=text, allows_habits=problem.conduct.allows_habits
    )
    if source.allows_habits:  # A build sees to those of the main file.
        others = [(n, adapt(structs.replace(source, text=text)).text or text) for n, text in others]
    return source.with_files({_file_for(name, text): text.encode() for name, text in others})


def _file_for(name: str, text: str) -> str:
    """Name a file after its public class, as javac demands."""
    public = jvm.public_class(text)
    return str(PurePosixPath(name).with_name(f"{public}.java")) if public else name


def _in_package_of(solution: Mapping[str, str], code: dict[str, str]) -> dict[str, str]:
    """Move code that has one package, or none, to the solution's: IDEs add a package unasked."""
    found = {name: _PACKAGE.search(jvm.code_only(text)) for name, text in code.items()}
    own = {match[1] if match else "" for match in found.values()}
    matches = (_PACKAGE.search(jvm.code_only(text)) for text in solution.values())
    wanted = {match[1] if match else "" for match in matches}
    if len(own) > 1 or len(wanted) > 1 or own == wanted:
        return code
    old, new, moved = own.pop(), wanted.pop(), {}
    for name, text in code.items():
        end = match.end() if (match := found[name]) else 0
        # Its classes need no import from their own package, and there is none from the unnamed one.
        rest = re.sub(rf"\bimport\s+{re.escape(old)}\.(?:\w+|\*)\s*;", "", text[end:])
        moved[name] = (f"package {new}; " if new else "") + "\n" * text.count("\n", 0, end) + rest
    return moved


def _build_alone(
    box: Sandbox, context: Context, problem: Problem, source: Source
) -> Program | CompileError:
    """Compile the student's code with no test in sight, so that its log can be shown."""
    language = source.language
    toolchain, flags = context.toolchain(language), problem.flags.get(language.key, ())
    if checking := strict(language, flags):
        as_asked = structs.replace(source, language=checking)
        checked = build(box, context.cache, as_asked, toolchain, problem.limits)
        if isinstance(checked, CompileError):
            return checked
    source = structs.replace(
        source, language=with_own_flags(language, flags) if flags else language
    )
    return build(box, context.cache, source, toolchain, problem.limits)


def _build_tests(
    box: Sandbox,
    context: Context,
    tools: JUnitTools,
    teacher: TeacherFiles,
    included: Mapping[str, str],
    student: Program,
) -> tuple[dict[str, dict[str, bytes]], dict[str, str]]:
    """Compile all the tests, and apart from them the visible ones. Return the classes of each part,
    and its first error."""
    assert student.folder
    parts = {_ALL: teacher.tests}
    if teacher.visible and teacher.visible != teacher.tests:
        parts[_VISIBLE] = teacher.visible
    given = {
        f"{part}/{_file_for(name, text)}": text.encode()
        for part, texts in parts.items()
        for name, text in texts.items()
    }
    # A class of the student's must not stand in for one that the tests get from elsewhere, as an
    # `Assertions`, a `Test` or a `Math` in their package would.
    expected = _TYPE.findall("\n".join([*teacher.solution.values(), *included.values()]))
    foreign = words_in(jvm.code_only(teacher.test_text)).difference(expected)
    for name, path in sorted(files_in(student.folder).items()):
        if name.endswith(".class") and path.stem.partition("$")[0] not in foreign:
            given[f"student/{name}"] = path.read_bytes()
    built = cached_build(
        box,
        context.cache,
        tools.unbuilt,
        words=tools.builder("student", *parts),
        identity=[each for file in given.items() for each in file],
        given=lambda: given,
        keep=["built/*"],
    )
    if isinstance(built, CompileError):
        raise JudgeError(
            msg(
                "the unit tests could not be compiled: {cause}\n{detail}",
                cause=built.message,
                detail=built.log[:400].strip(),
            )
        )
    assert built.folder
    classes = {
        part: {n: path.read_bytes() for n, path in files_in(built.folder / "built" / part).items()}
        for part in parts
    }
    return classes, {part: files.pop(_UNBUILT).decode() for part, files in classes.items()}
