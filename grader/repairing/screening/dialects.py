"""How code is added to a program in C, C++ or Java."""

from collections.abc import Callable

from msgspec import Struct

from grader.languages import c_text, jvm

JAVA_RUNNER = "grader_screen.GraderScreen"


class BraceDialect(Struct, frozen=True, kw_only=True):
    code_only: Callable[[str], str]
    variant: str  # The number of the variant that is being run, or 0.
    declaration: str  # What a function needs first, to use `variant` and `probe`.
    truth: str  # Makes conditions all of one type.
    probe: str  # An expression that notes that a line is run.
    checks_assignment: bool = False  # Its compiler rejects a use of a variable that may be unset.


C_FAMILY = BraceDialect(
    code_only=c_text.code_only,
    variant="grader_variant",
    # The labels hold within a namespace too. `int` is often a macro.
    declaration='extern signed grader_variant __asm__("grader_variant"); '
    'extern unsigned char *grader_lines __asm__("grader_lines");',
    truth="!!({})",
    probe="grader_lines[{}] = 1",
)
JAVA = BraceDialect(
    code_only=jvm.code_only,
    variant=f"{JAVA_RUNNER}.variant",
    declaration="",
    truth="({})",
    probe=f"{JAVA_RUNNER}.lines[{{}}] = 1",
    checks_assignment=True,
)
