"""Errors and hints are put at their lines, and never at one that a secret test chose."""

import pytest

from grader.feedback.line_notes import line_notes
from grader.model.explanation import Advice, AdviceKind, Explanation, Repair
from grader.model.messages import NO_MESSAGE, verbatim
from grader.model.results import Breach

LOGS = {
    "a.c": (
        "a.c: In function 'main':\na.c:2:8: error: 'c' undeclared\n    2 | return c;}\n"
        "a.c:2:8: note: reported once\n/usr/include/stdio.h:9:1: error: not ours\n",
        "error: 'c' undeclared",
    ),
    "b.py": (
        '  File "b.py", line 2\n    if x\n        ^\nSyntaxError: no colon',
        "SyntaxError: no colon",
    ),
    "Main.java": (
        "Main.java:2: error: cannot find symbol\nint x=y;\n",
        "error: cannot find symbol",
    ),
    "b.js": ("b.js:2\nlet (\n \n\nSyntaxError: Unexpected end\n", "SyntaxError: Unexpected end"),
    "a.pas": (
        'a.pas(2,1) Error: No "x"\na.pas(3,4) Fatal: There were 1 errors compiling module\n',
        'Error: No "x"',
    ),
    "a.rs": (
        "error[E0308]: mismatched types\n --> a.rs:2:11\n  |\n",
        "error[E0308]: mismatched types",
    ),
    "a.go": ("# command-line-arguments\n./a.go:2:1: x is not used\n", "x is not used"),
    "a.cs": ("a.cs(2,5): error CS1002: ; expected\n", "error CS1002: ; expected"),
}


def notes(files, log="", breaches=(), explanation=None):
    found = line_notes(
        files,
        compile_log=log,
        plain_words=NO_MESSAGE,
        crashes=(),
        breaches=breaches,
        explanation=explanation,
    )
    return [(each.file, each.line, each.kind, each.text) for each in found]


@pytest.mark.parametrize("name", LOGS)
def test_each_compiler_s_error_is_found(name):
    log, text = LOGS[name]
    assert notes([name], log) == [(name, 2, "error", text)]


def test_breaches_advice_and_a_repair_keep_their_files_and_a_secret_line_is_dropped():
    words = {"kind": AdviceKind.SANITIZER, "label": verbatim("overflow"), "text": verbatim("look")}
    explanation = Explanation(
        advice=(Advice(**words, line=4), Advice(**words, line=9, from_secret_test=True)),
        repair=Repair(source="", lines=(6,), file="b.c"),
    )
    breaches = [Breach(verbatim("no goto"), 3, "b.c"), Breach(verbatim("no recursion is used"))]
    found = notes(["a.c", "b.c"], "", breaches, explanation.for_student())
    assert [each[:3] for each in found] == [
        ("b.c", 3, "error"),
        ("a.c", 4, "hint"),
        ("b.c", 6, "hint"),
    ]
