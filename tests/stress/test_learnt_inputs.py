"""Failing inputs for problems with no generator, and which of them are trusted."""

import json
from pathlib import Path

import pytest

from grader.explaining.data import sources_key
from support import c_program, make_exercise, make_problem, read_problem, run, run_json, write

PAIRS = [(1, 2), (9, 4), (3, 3), (7, 8), (6, 1)]
SUMS = "tests:\n" + "".join(f"  - {{input: {a} {b}, output: {a + b}}}\n" for a, b in PAIRS)
IS_A_TEST = " || ".join(f"(a == {a} && b == {b})" for a, b in PAIRS)


def summing(body="", answer="a + b"):
    read = f'int a, b; scanf("%d%d", &a, &b); int known = {IS_A_TEST};'
    return c_program(f'{read} {body} printf("%d\\n", {answer});')


def exercise(solution=None, settings=SUMS):
    return make_exercise(Path("soma"), settings, solution, "solucao.c")


def explained(problem, wrong, classmates=(), suffix="c"):
    paths = [write(f"{n}.{suffix}", text) for n, text in enumerate([*classmates, wrong])]
    done = run("judge", problem, *paths, "--explain", "--json", "--budget", 30)
    *others, result = map(json.loads, done.stdout.splitlines())
    assert [each["verdict"] for each in others] == ["AC"] * len(classmates)
    return result


def numbers_of(result):
    return tuple(map(int, result["counterexample"]["input"].split()))


def test_the_reference_alone_gives_an_input_that_is_no_test():
    result = explained(exercise(summing()), summing(answer="a > b ? a - b : a + b"))
    found, (a, b) = result["counterexample"], numbers_of(result)
    assert a > b and (a, b) not in PAIRS
    assert (found["expected"], found["output"]) == (f"{a + b}\n", f"{a - b}\n")
    assert "resemble the tests" in found["note"]


def test_an_input_on_which_the_reference_is_undefined_is_not_shown():
    unset = "int sum; if (known || a > 5) sum = a + b; else if (b > 50) sum = 0;"
    overflow = "volatile int most = 2147483647; if (!known && b < 6) most += b + 9;"
    result = explained(exercise(summing(unset + overflow, "sum")), summing(answer="-77"))
    assert min(numbers_of(result)) > 5


def test_classmates_who_scatter_rule_an_input_out_and_one_who_knows_the_tests_does_not():
    scattering = [summing(answer=f"known || a > 6 ? a + b : {n}00") for n in (1, 2)]
    hostile = summing("if (!known) for (;;);")
    result = explained(exercise(summing()), summing(answer="-77"), [hostile, *scattering])
    assert numbers_of(result)[0] > 6


def test_with_no_reference_three_classmates_answer_and_none_chooses_the_text():
    problem = exercise(settings=f"compare: numbers\n{SUMS}")
    hostile = summing('if (!known) puts("my own words");')
    right = [summing('printf("Soma: ");', "b + a"), summing(answer="a + b + 0")]
    result = explained(problem, summing(answer="-77"), [hostile, *right])
    assert result["counterexample"]["expected"] == f"{sum(numbers_of(result))}\n"
    result = explained(problem, summing(answer="-77"), right)
    assert result["counterexample"] is None
    assert "nor 3 different accepted programs" in result["why_no_counterexample"]


def test_an_input_that_the_reference_reads_beyond_is_not_shown():
    # The only test has more numbers than it says, so its first is not learnt as a count.
    def adding(extra):
        loop = f'while (n--) {{ x = 0; scanf("%d", &x); sum += x + {extra}; }}'
        return c_program(f'int n, x, sum = 0; scanf("%d", &n); {loop} printf("%d", sum);')

    numbers = "".join(f"{n}\\n" for n in (9, 3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9))
    problem = exercise(adding(0), f'tests: [input: "{numbers}"]\n')
    count, *values = numbers_of(explained(problem, adding("(n > 3)")))
    assert len(values) >= count


def test_a_package_s_validators_and_jury_decide():
    tests = {f"secret/{a}": (f"{a} {b}\n", f"{a + b}\n") for a, b in PAIRS}
    problem = make_problem(Path("package"), tests)
    write(problem / "submissions/accepted/a.c", summing())
    write(problem / "submissions/accepted/b.c", summing(answer="known || b > 4 ? a + b : 100"))
    write(problem / "input_validators/v.c", summing("return a > 4 ? 42 : 43;"))
    check = 'int x, y; scanf("%d", &x); fscanf(fopen(v[2], "r"), "%d", &y); return 42 + (x != y);'
    write(
        problem / "output_validator/v.c",
        f"#include <stdio.h>\nint main(int c, char **v) {{{check}}}",
    )
    assert min(numbers_of(explained(problem, summing(answer="-77")))) > 4


@pytest.mark.parametrize(
    "settings",
    [
        'function: "twice(n: int) -> int"\ntests: [args: [2], args: [9], args: [40]]\n',
        "tests: [code: print(twice(2)), code: print(twice(9)), code: print(twice(40))]\n",
    ],
)
def test_functions_and_code_tests_get_a_call(settings):
    problem = make_exercise(Path("twice"), settings, "def twice(n): return 2 * n")
    found = explained(problem, "def twice(n): return n + 2", suffix="py")["counterexample"]
    n = int(found["expected"]) // 2
    assert (found["input"].strip(), int(found["output"])) == (f"twice({n})", n + 2)
    assert n not in (2, 9, 40)


def test_a_program_that_fails_only_a_secret_test_is_not_shown_it():
    result = explained(exercise(summing()), summing(answer="a + b + (a == 9 && b == 4)"))
    assert (result["verdict"], result["counterexample"]) == ("WA", None)
    assert "No small failing input" in result["why_no_counterexample"]


def test_stress_refuses_tests_that_are_checked_by_patterns():
    problem = exercise(summing(), "tests: [{input: 1 2, regex: '3'}]\n")
    done = run("stress", problem, write("a.c", summing()))
    assert (done.returncode, "checked by patterns" in done.stderr) == (2, True)


def test_harden_names_the_wrong_accepted_programs_and_adds_one_test_for_them():
    problem = exercise(summing(), f"# Mine.\n{SUMS}  # The end.\n")
    write("class/right.c", summing(answer="b + a"))
    write("class/ties.c", summing(answer="a + b + (!known && a == b)"))
    write("class/worse.c", summing(answer="a + b + 2 * (!known && a <= b)"))
    options = ("--max-mutants", 0, "--seed", 1, "--budget", 1, "--apply")
    report = run_json("harden", problem, "class", *options)
    statuses = {Path(each["path"]).stem: each["status"] for each in report["survivors"]}
    assert statuses == {"right": "maybe_equivalent", "ties": "closed", "worse": "closed"}
    assert report["added"] == ["secret/6"]
    text = (problem / "grader.yaml").read_text()
    assert text.startswith(f"# Mine.\n{SUMS}  - input: |\n") and text.endswith("  # The end.\n")


def test_a_reference_that_is_outvoted_adds_no_test_and_one_that_is_alone_says_so():
    problem = exercise(summing(answer="a + b + (!known && a < b)"))
    before = (problem / "grader.yaml").read_text()
    right = [write(f"class/{n}.c", summing(answer=f"a + b + {n} - {n}")) for n in (1, 2)]
    done = run(
        "harden", problem, "class", "--max-mutants", 0, "--seed", 1, "--budget", 1, "--apply"
    )
    assert (done.returncode, "The reference may be wrong" in done.stderr) == (0, True)
    assert (problem / "grader.yaml").read_text() == before
    done = run("stress", problem, right[0], "--add")
    assert "No other accepted program confirms" in done.stderr


def test_a_class_s_fruitless_explanation_is_made_again_once_others_are_accepted():
    problem = exercise()
    write("class/ana.c", summing(answer="-77"))
    command = ("class", "class", "--problem", problem, "--out", "out", "--explain", "--budget", 30)
    run(*command)
    assert "resemble the tests" not in Path("out/feedback/ana.html").read_text()
    for n, name in enumerate(("bia", "caio", "davi")):
        write(f"class/{name}.c", summing(answer=f"a + b + {n} - {n}"))
    run(*command)
    assert "resemble the tests" in Path("out/feedback/ana.html").read_text()


def test_the_key_of_stored_explanations_covers_an_exercise_s_solution():
    before = sources_key(read_problem(exercise(summing())))
    assert sources_key(read_problem(exercise(summing(answer="b + a")))) != before
