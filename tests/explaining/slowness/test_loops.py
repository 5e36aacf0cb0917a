"""Finding the loop that never ends, or in which the time goes."""

from pathlib import Path

import pytest

import grader
from grader.explaining.slowness.counting_builds import OwnFile
from grader.explaining.slowness.loop_counters import counted_c
from grader.explaining.slowness.loop_reports import Activity, HotSpot, Place, find_hot_spot
from grader.explaining.slowness.loop_words import likely_endless, proven_endless
from grader.explaining.slowness.timed_runs import CountedRun
from grader.model.messages import msg
from support import make_exercise, make_problem, write

PRINTS = """#include <stdio.h>
#define REP(i, n) for (int i = 0; i < n; i++)
int main(void) { int a, b, i = 0; scanf("%d %d", &a, &b);
  do i++; while (i < 3);
  while (i < 3 + a)
    REP(j, b)REP(k, b) printf("for (;;) %d", j);
}"""
READS = """#include <cstdio>
constexpr int sum(int n) { int s = 0; while (n) s += n--; return s; }
static_assert(sum(3) == 6);
int main() { long n = 0;
  while (getchar() != '.') n++;
  printf("%ld", n); }"""
# On a busy machine, the timer's signal may come late or never.
UNTIMED = """#include <signal.h>
int main(void) { sigset_t all; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, 0);
  for (;;); }"""
LABELLED = """class Sum { static int f(int a) { int s = 0;
  outer: while (true)
    for (int j = 0; j < 5; j++) { if (j == 2) continue outer; if (a == 0) return s; s++; } }
  public static void main(String[] x) { System.out.println(f(1)); } }"""
STAYS = "def total(v):\n    i = 0\n    while i < len(v):\n        for x in v:\n            pass\n"


def advice_on(problem, name, text):
    return grader.judge(problem, write(name, text), explain=True, time_limit=0.2).explanation


@pytest.mark.parametrize(
    ("name", "text", "line", "words"),
    [
        ("a.c", PRINTS, 5, "never ends: its variables come back"),
        ("a.cpp", READS, 5, "never ends: it goes on reading"),
        ("a.c", UNTIMED, 3, "never ends: its variables come back"),
        ("Sum.java", LABELLED, 2, "seems never to end"),
    ],
    ids=["c", "cpp", "untimed", "java"],
)
def test_the_loop_that_is_never_left_is_named(name, text, line, words, tmp_path):
    problem = make_problem(tmp_path / "sum", {"sample/1": ("1 2\n", "3\n"), "secret/1": ("3 4\n", "7\n")})  # fmt: skip
    advice = advice_on(problem, name, text).for_student().advice[0]
    assert (advice.kind, advice.line) == ("endless", line)
    assert words in str(advice.text)


def test_a_line_that_a_secret_test_chose_is_kept_from_the_student(tmp_path):
    problem = make_problem(tmp_path / "sum", {"secret/1": ("7717 4\n", "7721\n")})
    found = advice_on(problem, "a.py", "a = input()\nwhile a == '7717 4':\n    pass")
    assert [(each.kind, each.line) for each in found.advice] == [("endless", 2)]
    assert [(each.kind, each.line) for each in found.for_student().advice] == [("endless", None)]


def test_a_function_is_watched_too(tmp_path):
    settings = 'function: "total(v: list[int]) -> int"\nexamples:\n  - args: [[1, 2]]\ntests:\n  - args: [[5]]\n'
    exercise = make_exercise(tmp_path / "total", settings, "def total(v):\n    return sum(v)\n")
    [advice] = advice_on(exercise, "a.py", STAYS).advice
    assert (advice.kind, advice.line) == ("endless", 3)


def test_the_end_of_a_do_loop_is_no_loop():
    text = "do { while (a); } while (b); do do x(); while (c); while (d); while (e); // for (;;)"
    assert counted_c(text, 0).count("__GRADER_ENTER") == 5


def report(*loops):
    """Make six ticks, at each of which a loop gains so many entries and turns."""
    return "".join(
        "".join(f"@loop {n} {1 + e * tick} {t * tick} {n} /box/a.c\n" for n, e, t in loops) + "@tick\n"
        for tick in range(1, 7)
    )  # fmt: skip


def test_a_report_gives_the_stuck_loop_or_else_the_busiest():
    one, two = Place("a.c", 1), Place("a.c", 2)
    assert find_hot_spot(report((1, 0, 5), (2, 5, 50)), ["a.c"]) == HotSpot("stuck", one, 30, two)
    assert find_hot_spot(report((1, 1, 5), (2, 5, 50)), ["a.c"]) == HotSpot("busy", two, 300)
    assert find_hot_spot(report((1, 0, 5)), ["other.c"]) is None
    assert find_hot_spot("@loop 1 1 1 1 a.c\n@tick\n", ["a.c"]) is None


@pytest.mark.parametrize(
    ("code", "given", "activity", "expected"),
    [
        ("while (a != b)", b"1 2", Activity.STUCK, "endless"),
        ("for (i = 0; i < n; i--)", b"1 2", Activity.STUCK, "endless"),
        ("while (a != b)", b"1 2000000000", Activity.STUCK, None),
        ("while (a != b)", b"1 2", Activity.BUSY, None),
        ("for (m = 0; m < all; m++)", b"40", Activity.STUCK, "slow_loop"),
        ("rep(k, 0, all) {", b"40", Activity.STUCK, "slow_loop"),
        ("while mask < 2**n:", b"40", Activity.STUCK, "slow_loop"),
        ("do {\n} while (next_permutation(a, a + n));", b"15", Activity.STUCK, "slow_loop"),
        ("while (a)", b"1", Activity.REPEATS, "endless"),
        ("while (clock() < t)", b"1", Activity.REPEATS, None),
    ],
)
def test_never_is_said_only_on_good_evidence(code, given, activity, expected):
    run = CountedRun(HotSpot(activity, Place("a.c", 1), 10**8), was_stopped=True)
    evidence = run, {"a.c": OwnFile(code)}, given, msg("On a sample")
    advice = proven_endless(*evidence) or likely_endless(*evidence)
    assert (advice and advice.kind) == expected


def test_a_secret_code_test_is_not_shown_as_a_new_input():
    tests = ", ".join(f"{{code: 'print(f({n}))'}}" for n in range(12))
    exercise = make_exercise(Path("f"), f"tests: [{tests}]", "def f(n):\n    return n\n")
    found = advice_on(
        exercise, "a.py", "def f(n):\n    while n == 3:\n        pass\n    return n\n"
    )
    assert found.counterexample is None
    assert (found.advice[0].line, found.advice[0].from_secret_test) == (2, True)
