"""Putting a C or C++ program's `main` out of the way."""

import re

from grader.languages.c_text import code_only, edited, with_main_returning_zero

OWN_MAIN = "ma1n"  # What it is renamed to: as long as `main`, so that columns stay right.
MAIN = re.compile(r"(?<![\w$.>:])main(?=\s*\()")


def without_main(text: str) -> str:
    """Make `main` an ordinary function. It then needs the type and the return that it may lack."""
    text = with_main_returning_zero(text, is_c89=True)
    code, edits = code_only(text), []
    for found in MAIN.finditer(code):
        is_at_the_top = code.count("{", 0, found.start()) == code.count("}", 0, found.start())
        lacks_a_type = is_at_the_top and code[: found.start()].rstrip()[-1:] in ";}"
        edits.append((*found.span(), f"int {OWN_MAIN}" if lacks_a_type else OWN_MAIN))
    return edited(text, edits)


def calling_own_main(statements: str) -> str:
    """Make a test's calls of `main` reach the student's."""
    calls = MAIN.finditer(code_only(statements))
    return edited(statements, [(*found.span(), OWN_MAIN) for found in calls])
