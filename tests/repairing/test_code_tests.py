"""Explaining and repairing where each test has compiled code, so a new one needs a build."""

from pathlib import Path

import pytest

import grader
from support import make_exercise, write

DIGITS = """int sum(int n) {
  int total = 0;
  while (n > 0) {
    total += n % 10;
    n /= 10;
  }
  return total;
}
int main(void) { return 0; }
"""
TESTS = "".join(f'- code: printf("%d", sum({n}));\n' for n in (7, 12, 305, 4821))


@pytest.mark.parametrize(
    ("right", "wrong", "kind", "line"),
    [("n % 10", "n % total", "sanitizer", 4), ("n > 0", "n >= 0", "endless", 3)],
)
def test_the_line_is_named_on_a_new_input_and_repaired(right, wrong, kind, line):
    exercise = make_exercise(Path("sum"), f"tests:\n{TESTS}", DIGITS, "solution.c")
    source = write("a.c", DIGITS.replace(right, wrong))
    found = grader.judge(exercise, source, repair=True, budget=60, time_limit=0.2).explanation
    assert found.counterexample.input.startswith("sum(")
    advice = found.advice[0]
    assert (advice.kind, advice.line, advice.from_secret_test) == (kind, line, False)
    assert found.repair.lines == (line,)
