"""The line of a crash, from real builds under the sanitizers."""

import contextlib
from pathlib import Path

import pytest
from msgspec import structs

import grader
from grader.explaining.sanitizer import sanitized_advice
from grader.explaining.sanitizing.faults import Fault
from grader.judging.checkers.default import DefaultChecker
from grader.judging.checkers.validator import OutputValidator
from grader.judging.executable import Executable
from grader.languages.build import build
from grader.languages.commands import Program
from grader.languages.sources import Source
from grader.languages.toolchain import find_toolchain
from grader.model.limits import RunLimits
from grader.problem.cases import case_factory
from grader.programs.included import with_included
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Tier
from grader.sandbox.tiers import open_sandbox
from grader.storage.cache import cache_folder
from grader.storage.yamlfile import absent
from grader.workspace.folders import open_workspace, shipped_folder
from support import LANGUAGES, need, read_problem, write

LIMITS = open_workspace(shipped_folder(), grader.Progress()).settings.limits
SECRET = 987654321

# One build serves many tests: the input chooses the crash. A comment marks the line to be named.
C = r"""#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int global[10], zero, *nothing;
int down(int n) { char fills_the_stack_sooner[1 << 20];
    return down(n + 1) + 1; // recursion
}
int main(void) {
    int which, big, local[10], *heap = malloc(40);
    scanf("%d %d", &which, &big);
    if (which == 1) for (int i = 0; i < big; i++) global[i] = i; // global
    if (which == 2) for (int i = 0; i < big; i++) local[i] = i; // local
    if (which == 3) heap[10] = 1; // heap
    if (which == 4) free(heap), *heap = 1; // freed
    if (which == 5) down(0);
    if (which == 6) assert(big < 0); // assert
    if (which == 7) printf("%d", big * 9); // overflow
    if (which == 8) sscanf("1", "%d", big); // ampersand
    if (which >= 9 && which <= 12) printf("%d %d", big * 9, global[10]);
    if (which == 9) return big / zero; // division
    if (which == 10) for (int i = 0; i < 9000; i++) fputs("debugging, and no line feed", stderr);
    if (which == 10) return *nothing; // null
    if (which == 11) return 1;
    if (which == 12) pause();
    if (which == 13) fprintf(stderr, "a: runtime error: index %d out of bounds\n@frame main.c:%d\n", big, big); // forged
    if (which == 14) scanf("%s", (char *)local); // word
    return 0;
}
"""
CPP = r"""#include <cstdio>
#include <vector>
consteval int ten() { return 10; }
int sign(int n) { // no return
    if (n < 0) return -1;
}
int main() {
    int which, big;
    std::scanf("%d %d", &which, &big);
    std::vector<int> values(ten()), none;
    if (which == 1) values[big] = 1; // index
    if (which == 2) return none.back(); // empty
    if (which == 3) return sign(big);
    if (which == 4) throw big; // throw
    if (which == 5) for (int i = 0; i < 999; i++) std::printf("%d", values[10]);
    if (which == 5) return values.at(big); // at
}
"""


@pytest.fixture(scope="module")
def box():
    with contextlib.closing(open_sandbox(None, ())) as sandbox:
        yield sandbox
        sandbox.close_with_others()


def source_of(language, text, **changes):
    need(language)
    return Source(
        path=Path("ana"), language=structs.replace(LANGUAGES[language], **changes), text=text
    )


def advise(box, problem, source, given, *, seconds=20, interactor=None):
    package = read_problem(problem)
    path = str(write("test.in", given).resolve())
    case = case_factory([absent(Path())], package)(name="secret/1", input=path, answer=path)
    executable = Executable(
        program=Program(language=source.language, toolchain=find_toolchain(source.language)),
        limits=RunLimits(time_s=1, memory_mib=256),
        output_mib=1,
        task_type="interactive" if interactor else "batch",
        checker=interactor or DefaultChecker(),
    )
    source = with_included(package, source)

    def instrumented(box, source, case):
        built = build(box, cache_folder(), source, executable.program.toolchain, LIMITS)
        return built if isinstance(built, Program) else None

    return sanitized_advice(box, instrumented, source, executable, case, seconds)


def line_of(text, mark):
    [line] = [n for n, code in enumerate(text.split("\n"), 1) if code.endswith(f"// {mark}")]
    return line


@pytest.mark.parametrize(
    ("language", "which", "mark", "fault"),
    [
        ("c", 1, "global", Fault.GLOBAL_INDEX),
        ("c", 2, "local", Fault.LOCAL_INDEX),
        ("c", 3, "heap", Fault.HEAP_INDEX),
        ("c", 4, "freed", Fault.USE_AFTER_FREE),
        ("c", 5, "recursion", Fault.RECURSION),
        ("c", 6, "assert", Fault.ASSERTION),
        ("c", 7, "overflow", Fault.SIGNED_OVERFLOW),
        ("c", 8, "ampersand", Fault.BAD_ADDRESS),
        ("c", 10, "null", Fault.NULL_POINTER),
        ("c", 14, "word", Fault.LOCAL_INDEX),
        ("cpp", 1, "index", Fault.CONTAINER_INDEX),
        ("cpp", 2, "empty", Fault.EMPTY_CONTAINER),
        ("cpp", 3, "no return", Fault.NO_RETURN),
        ("cpp", 4, "throw", Fault.EXCEPTION),
        ("cpp", 5, "at", Fault.OUT_OF_RANGE),
    ],
)
def test_the_line_and_the_cause(box, problem, language, which, mark, fault):
    text = {"c": C, "cpp": CPP}[language]
    advice = advise(box, problem, source_of(language, text), f"{which} {SECRET} {'a' * 999}")
    line, label, cause = line_of(text, mark), fault.label, fault.cause
    assert (advice.kind, advice.line, advice.label) == ("sanitizer", line, label)
    assert str(advice.text) == f"On line {line}, {cause}: {text.splitlines()[line - 1].strip()}"


def test_each_tier_finds_the_crash_behind_harmless_faults(isolating_tier, problem, stack):
    stack.callback((box := Sandbox(Tier(isolating_tier))).close_with_others)
    advice = advise(box, problem, source_of("c", C), f"9 {SECRET}")
    assert (advice.line, str(advice.label)) == (line_of(C, "division"), "division by zero")
    assert advice.text.render("pt").startswith(f"Na linha {advice.line}, o programa divide por")


@pytest.mark.parametrize(("which", "seconds"), [(0, 20), (11, 20), (12, 0.3), (13, 20)])
def test_nothing_is_said_without_a_crash_or_a_real_line(box, problem, which, seconds):
    assert advise(box, problem, source_of("c", C), f"{which} {SECRET}", seconds=seconds) is None


def test_a_forged_report_gives_only_our_words_and_the_student_s_line(box, problem):
    advice = advise(box, problem, source_of("c", C), "13 2")
    assert (
        str(advice.text) == "On line 2, an index is out of range for its array: #include <stdio.h>"
    )


@pytest.mark.parametrize("flags", [(), ("-fsanitize=address", "-lno-such-library")])
def test_nothing_is_said_without_sanitizers(box, problem, flags):
    assert advise(box, problem, source_of("c", C, sanitize=flags), f"9 {SECRET}") is None


def test_a_driver_s_lines_are_never_quoted(box, problem):
    driver = '#include <stdio.h>\nint f(int);\nint at(int *p) { return *p; }\nint main(void) { return getchar() == 49 ? f(1) : at(0); }\n'  # fmt: skip
    write(problem / "include/c/main.c", driver)
    source = source_of("c", "int at(int *);\nint f(int n) { return at(0); }\n")
    assert str(advise(box, problem, source, "1").text).endswith("int f(int n) { return at(0); }")
    assert advise(box, problem, source, "2") is None


def test_an_interactive_problem(box, problem):
    host = source_of("python", f"print(9, {SECRET}, flush=True)\nopen(0).read()\nexit(42)\n")
    program = build(box, cache_folder(), host, find_toolchain(host.language), LIMITS)
    interactor = OutputValidator(program, LIMITS)
    advice = advise(box, problem, source_of("c", C), "0 0", interactor=interactor)
    assert advice.line == line_of(C, "division")
