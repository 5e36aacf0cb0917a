import pytest

from grader.repairing.changes import (
    as_saved,
    changed_lines,
    functions_in,
    goes_around,
    is_still_own,
    size_of_change,
)
from grader.repairing.diff_lines import diff_of
from grader.repairing.keys import key_of_repair
from grader.repairing.localising import LineWeights
from grader.repairing.minimising import minimised
from grader.repairing.nearness import nearness

TEXT = "a\nb\nc\nd\n"


@pytest.mark.parametrize(
    ("after", "size", "lines"),
    [("a\nB\nc\n", 2, (2, 4)), ("x\ny\n" + TEXT, 2, (1,)), ("a\nb\nx\nc\nd\n", 1, (2,))],
)
def test_changed_lines_are_the_student_s(after, size, lines):
    assert (size_of_change(TEXT, after), changed_lines(TEXT, after)) == (size, lines)


def test_line_ends_are_kept():
    assert as_saved("a\r\nb\nc\r\nd\r\n", TEXT, "a\nb\nC\nx\nd\n") == "a\r\nb\nC\r\nx\r\nd\r\n"


def test_line_ends_are_kept_before_a_dos_end_mark():
    assert as_saved("a\r\nb\r\n\x1a", "a\nb\n", "a\nB\n") == "a\r\nB\r\n"


def test_a_last_line_with_no_end_is_not_changed_by_adding_another():
    assert size_of_change("a\nb", "a\nb\nc") == 1


def test_the_diff_of_a_long_repetitive_program_has_only_the_changes():
    before = "a\n" + "".join(f"x{n} {{\n}}\n" for n in range(10_000)) + "b\nc\nd\n"
    after = before.replace("a", "A").replace("b", "B").replace("d", "D")
    hunks = [[(line.sign, line.number) for line in hunk] for hunk in diff_of(before, after)]
    assert [[number for sign, number in hunk if sign == "-"] for hunk in hunks] == [
        [1],
        [20_002, 20_004],
    ]
    assert changed_lines(before, after) == (1, 20_002, 20_004)


def test_another_program_is_no_repair():
    empty = "#include <stdio.h>\nint main() {\n  return 0;\n}\n"
    filled = empty.replace("  return", "  f();\n  g();\n  h();\n  i();\n  return")
    assert (is_still_own(empty, filled), is_still_own(TEXT, TEXT + TEXT.upper())) == (False, True)


def test_what_is_not_needed_is_dropped():
    def passing(texts):
        return [text for text in texts if "B" in text and "y" in text]

    assert minimised(TEXT, "A\nB\nc\nd\nx\ny\n", passing) == "a\nB\nc\nd\ny\n"
    assert minimised("int a, b, y;", "int A, B, y;", passing) == "int a, B, y;"


def test_a_needless_clause_is_put_back_beside_an_added_semicolon():
    def passing(texts):
        return [text for text in texts if "m = -9;" in text]

    assert minimised("int x, m = 0\n", "int x = 9, m = -9;\n", passing) == "int x, m = -9;\n"


def test_a_change_may_go_around_a_function_of_another_file():
    own = functions_in(["def most(v):\n  return abs(v)", "int least(int *v)\n{ if (v) { f(); } }"])
    assert own == {"most", "least"}
    changes = ("max(v)", "least(v)", "most(v) + 1")
    assert [goes_around("most(v)", after, own) for after in changes] == [True, False, False]


def test_a_key_ignores_names_spacing_and_comments():
    def key(before, old, new):
        return key_of_repair(before, before.replace(old, new), is_python=False)

    loop = key("for (i = 0; i < n; i++) f(i);", "<", "<=")
    assert loop == key("int k;\nfor(k=0;k /* c */ <total;++k)\n{g();}", "<", "<=")
    assert loop != key("for (i = 0; i < n; i++) f(i);", "0", "1")
    prompts = ('printf("N? ");', 'printf ( "Digite:" ) ;')
    assert len({key(f"int a;{each}g();", each, "") for each in prompts}) == 1


def test_lines_that_only_failing_tests_run_come_first():
    weights = LineWeights(TEXT, [frozenset({1, 3})], [frozenset({1, 2})], named=[4]).of(TEXT)
    assert sorted(range(1, 5), key=lambda line: weights[line - 1]) == [4, 2, 1, 3]


def test_a_right_form_or_a_right_number_is_nearer():
    near = {output: nearness(output, "x = 2.50") for output in ("9", "2.5", "x = 9.00", "x = 2.50")}
    assert near["9"] < min(near["2.5"], near["x = 9.00"]) <= 0.9 < near["x = 2.50"]
