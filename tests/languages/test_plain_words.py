from pathlib import Path

import pytest

import grader
from grader.app.session import Session
from grader.feedback.disclosure import for_contestant
from grader.languages.plain_words import java
from grader.languages.plain_words.wording import _for_compile_log
from support import make_exercise, need, read_problem, run, write

JAVA = "public class Main {{\npublic static void main(String[] a) {{\n{}\n}} }}"
PROGRAMS = {
    "c": [
        ("int main() {\nint a\nint b; }", "Line 2: A semicolon"),
        ("int main() {\nreturn soma; }", "Line 2: soma is used, but not declared"),
        ('int main() { prinf("3"); }', "The function prinf is called"),
        ("#include <studio.h>\nint main() {}", "Line 1: There is no header called studio.h"),
        ("int main() { if (1) {\nreturn 0; }", "Line 2: A { was opened"),
    ],
    "py": [
        ("x = 1\nif x\n  print(3)", "Line 2: A colon is missing"),
        ("if 1:\nprint(3)", "Line 2: After a line that ends in a colon"),
        ("print(int(input()))", "A text that is not a number"),
        ("print(input() + 1)", "A text and a number are mixed"),
        ("v = [1].sort()\nprint(v[0])", "A value is None"),
        ("print(int(input().split()))", "int and float convert one value"),
        ("print('a' + [1])", "This operator does not work"),
        ("raise OSError", ""),
    ],
    "java": [
        (JAVA.format("Scanner s;"), "Line 3: The class Scanner is not known"),
        (JAVA.format("int[] v = {1}; v[1] = 2;"), "An index is outside"),
    ],
}


@pytest.fixture
def exercise():
    return make_exercise(Path("soma"), "tests: [{input: 1 2, output: 3}]\n", None)


@pytest.mark.parametrize("ending", PROGRAMS)
def test_a_common_error_is_put_in_plain_words(exercise, ending):
    need("python" if ending == "py" else ending)
    texts, starts = zip(*PROGRAMS[ending], strict=True)
    sources = [write(f"{n}/Main.{ending}", text) for n, text in enumerate(texts)]
    said = [each.as_dict().get("plain_words", "") for each in grader.judge_many(exercise, sources)]
    assert [words[: len(start) or None] for words, start in zip(said, starts, strict=True)] == [
        *starts
    ]


@pytest.mark.parametrize(
    ("error", "code", "start"),
    [
        ("';' expected", "\tint n = 1^ // um", "A semicolon"),
        ("';' expected", "for (int i = 0, i^ < 5, i++) {", "Java cannot read"),
        ("';' expected", "static void main(String[] a)^", "Java cannot read"),
        ("not a statement", "} else ^(n > 1) {", "else takes no condition"),
        ("<identifier> expected", '  System.out.println^("a");', "This stands outside"),
        ("<identifier> expected", "static int f(a^, b) {", "Java cannot read"),
        ("class, interface, enum, or record expected", "^Public class A {", "Java cannot read"),
        ("unclosed character literal", "s = ^'sim';", "Single quotes"),
    ],
)
def test_javac_s_vaguer_errors_are_told_apart_by_the_code(error, code, start):
    log = f"A.java:3: error: {error}\n{code.replace('^', '')}\n{' ' * code.index('^')}^\n"
    words = _for_compile_log(log, java.COMPILE_ERRORS, names_file=False)
    assert words.render("en").startswith(f"Line 3: {start}")


def test_they_stand_above_the_compiler_s_text(exercise):
    shown = run("judge", exercise, write("a.py", "print 3")).stdout
    assert shown.index("print needs parentheses") < shown.index("SyntaxError")


def test_they_carry_nothing_of_a_secret_test_and_a_contest_may_hide_them(exercise):
    result = grader.judge(exercise, write("a.py", "raise KeyError(input())"))
    assert "dicionário" in result.plain_words.render("pt")
    assert not result.plain_words.arguments
    with Session(grader.Progress()).open(read_problem(exercise)) as snapshot:
        for shows in (True, False):
            shown = for_contestant(
                result, snapshot.suite, hides_input=False, secret_tests=shows, explained=False
            )
            assert bool(shown.plain_words) is shows
