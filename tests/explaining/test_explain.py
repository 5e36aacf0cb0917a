"""`--explain`, on a problem that the machinery knows nothing of."""

import json
import re
from pathlib import Path

import pytest

import grader
from grader.feedback.disclosure import for_student
from grader.problem.cases import TestFiles
from grader.problem.reading import read_suite
from support import c_program, edit, make_exercise, make_problem, read_problem, run, run_json, write

READ = 'int n, x, sum = 0; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", &x), sum += x;'
SUM = "n = int(input())\nvalues = list(map(int, input().split()))\n"
HINTS = """\
hints:
  wrong_answer/no_repeats.py:
    label: {en: repeats are dropped, pt-BR: ignora repetidos}
    text: {en: Count <b>repeats</b> too., pt-BR: Conte os repetidos.}
"""


def explained(problem, text, name="mine.py", **options):
    return grader.judge(problem, write(name, text), explain=True, **{"budget": 60, **options})


def kinds(result):
    return [advice.kind for advice in result.explanation.advice]


@pytest.fixture
def hinted(sound):
    write(sound / "submissions/wrong_answer/no_repeats.py", SUM + "print(sum(set(values)))")
    write(sound / "grader.yaml", HINTS)
    return sound


def test_a_failure_gets_its_smallest_input_and_the_hint_of_the_same_known_mistake(hinted):
    source = write("mine.py", SUM + "print(sum(dict.fromkeys(values)))")
    result = run_json("judge", hinted, source, "--explain", "--budget=15", env={"LANGUAGE": "pt"})
    found = result["counterexample"]
    assert (found["input"], found["expected"], found["output"]) == ("2\n1 1\n", "2\n", "1\n")
    assert (result["verdict"], result["hint"]) == ("WA", "Conte os repetidos.")


def test_a_solution_that_is_only_alike_on_the_tests_gets_no_hint(hinted):
    result = explained(hinted, SUM + "print(sum(set(values)) + (n == 2 and values != [1, 2]))")
    assert result.explanation.counterexample
    assert kinds(result) == []


def test_a_test_is_never_the_counterexample(sound):
    result = explained(sound, SUM + "print(0)", samples_only=True)
    assert result.explanation.counterexample.input == "1\n2\n"  # A secret test is "1\n1\n".
    only_there = explained(sound, SUM + "print(sum(values) + (values == [1]))", budget=0.5)
    assert only_there.explanation.counterexample is None
    assert "No small failing input" in str(only_there.explanation.why_none)


def test_no_counterexample_comes_from_a_test_that_the_plan_gives_no_seed(sound):
    edit(sound / "generators/plan.yaml", "n=3, low=100], seed: 1", "n=3]")
    edit(sound / "generators/plan.yaml", "        seed: 2\n", "")
    assert run("generate", sound).returncode == 0
    _, *secret = map(int, (sound / "data/secret/1-small/02-most.in").read_text().split())
    wrong = f"print(sum(values) + (sorted(values) == {sorted(secret)}))"
    source = SUM + re.sub(r"\d+", lambda n: f"len('{'x' * int(n[0])}')", wrong)  # No constants.
    result = explained(sound, source, budget=1.5)
    assert (result.verdict, result.explanation.counterexample) == ("WA", None)


def test_a_generator_of_another_kind_is_enough_and_extreme_values_are_tried(sound):
    write(
        sound / "generators/lists.py",
        "import random, sys\no = dict(w.split('=') for w in sys.argv[2:])\nrandom.seed(o['seed'])\n"
        "print(o['n'])\nprint(*(random.randint(40, 60) for _ in range(int(o['n']))))",
    )
    edit(sound / "input_validators/validate.py", "1, 100,", "1, 10**9,")
    edit(sound / "generators/plan.yaml", '"1\\n1"', '"3\\n999999999 999999999 999999999"')
    assert run("generate", sound).returncode == 0
    result = explained(sound, c_program(f'{READ} printf("%d\\n", sum);'), "mine.c")
    n, *values = map(int, result.explanation.counterexample.input.split())
    assert (n, sum(values)) == (3, 2**31)


@pytest.mark.parametrize("lax", ["validator", "plan"])
def test_text_is_not_edited_where_no_validator_would_check_it(lax, sound):
    edit(
        sound / "generators/lists.py",
        "rng.integers(n, low, 100)",
        "[2 * v for v in rng.integers(n, 3, 50)]",
    )
    if lax == "plan":
        edit(sound / "generators/plan.yaml", "groups:", "edit_inputs: false\ngroups:")
    else:
        write(sound / "input_validators/validate.py", "exit(42)")
    assert explained(sound, "print(0)").explanation.counterexample.input == "1\n6\n"


def test_a_broken_generator_costs_only_the_counterexample(sound):
    edit(sound / "generators/plan.yaml", "groups:", "stress: [{generator: nothing.py}]\ngroups:")
    done = run("judge", sound, write("mine.py", "pass"), "--explain")
    assert (done.returncode, "nothing.py" in done.stderr) == (1, True)
    assert "Hint: The program prints nothing" in done.stdout


HALF = "a, b = map(int, input().split())\nhalf = f'{(a + b) / 2:.1f}'\n"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.py",
            HALF.replace("input()", "input('Digite 2 números: ')") + "print(half)",
            ["extra_text"],
        ),
        ("a.py", HALF + "print(f'A média é {half} pontos.')", ["extra_text"]),
        ("a.py", HALF + "print('Li', a, 'e', b)\nprint(f'Media={half}')", ["extra_text"]),
        ("a.py", HALF + "print(half.replace('.', ','))", ["decimal_comma"]),
        ("a.py", HALF + "print('R:', half.replace('.', ','))", ["extra_text", "decimal_comma"]),
        ("a.py", HALF + "print('Resposta:', a)", []),
        ("a.py", HALF + "print(half, half)", []),
        ("a.py", HALF, ["no_output"]),
        ("a.py", HALF + "input()", ["past_the_end"]),
        ("a.py", "print(sum(map(int, open(0).read().split())) / 3)", []),
        ("a.py", "print(open(0).read().split()[-1])", []),
        (
            "a.c",
            c_program(
                'int t, a, b = 0; scanf("%d%d%d", &t, &a, &b); printf("%.1f", (a + b) / 2.);'
            ),
            ["past_the_end"],
        ),
        ("a.c", c_program('int a = 1; while (a) scanf("%d", &a);'), ["endless", "past_the_end"]),
        (
            "a.c",
            c_program('int a, b; while (scanf("%d%d", &a, &b) == 2 && a) printf("%d\\n", b);'),
            [],
        ),
        (
            "a.c",
            c_program('int a, b = 0; while (scanf("%d", &a) == 1 && a) b += a; printf("%d", b);'),
            [],
        ),
        ("a.py", HALF + "print('Resposta:', half if a == 1 else a)", []),
        ("a.c", c_program("for (;;);"), ["endless"]),
        ("a.c", c_program("pause();"), ["waiting"]),
        ("a.py", HALF + "print(half)", []),
    ],
)
def test_format_errors_are_spotted_on_a_problem_with_no_generators(name, text, expected, tmp_path):
    tests = {"sample/1": ("1 2\n", "1.5\n"), "secret/1": ("7717 4\n", "3860.5\n")}
    problem = make_problem(tmp_path / "half", tests)
    result = explained(problem, text, name, time_limit=0.1 if name == "a.c" else None)
    assert kinds(result) == expected
    found = result.explanation.counterexample
    assert (found and found.input) == ("1 2\n" if result.verdict in ("WA", "RTE") else None)


def test_a_hint_quotes_nothing_that_was_printed_on_a_secret_test(tmp_path):
    problem = make_problem(tmp_path / "half", {"secret/1": ("7717 4\n", "3860.5\n")})
    hint = explained(problem, HALF + "print(f'Para {a}: {half}')").as_dict()["hint"]
    assert "other text" in hint
    assert "7717" not in hint


def test_a_budget_needs_explain(problem):
    done = run("judge", problem, write("a.py", "pass"), "--budget", 1)
    assert (done.returncode, "--explain" in done.stderr) == (2, True)


def test_a_class_is_grouped_by_its_mistakes_and_a_changed_hint_reaches_the_pages(hinted):
    hinted = hinted.rename(hinted.with_name("soma"))  # "total" is a column of the grades.
    for student, answer in {
        "ana": "sum(set(values))",
        "bia": "sum({*values})",
        "caio": "max(values)",
        "davi": "sorted(values)[-1]",
        "eva": "sum(values)",
    }.items():
        write(f"turma/{student}/soma.py", f"{SUM}print({answer})")
    command = ("class", "turma", "-p", hinted, "--out", "notas", "--explain", "--budget=15")
    assert run(*command).returncode == 0
    index = Path("notas/index.html").read_text()
    assert "2 students:</b>repeats are dropped" in index
    assert "2 students:</b>the same wrong outputs" in index
    [page] = Path("notas/feedback").glob("ana*")
    assert "Count &lt;b&gt;repeats&lt;/b&gt; too." in page.read_text()
    assert "\n2\n1 1\n</pre>" in page.read_text()
    lines = Path("notas/results.jsonl").read_text().splitlines()
    assert [bool(json.loads(line)["counterexample"]) for line in lines] == [True] * 4 + [False]
    edit(hinted / "grader.yaml", "Count <b>", "Add <b>")
    for student in ("bia", "caio", "davi"):
        Path(f"turma/{student}/soma.py").unlink()
    run(*command)
    assert "Add &lt;b&gt;" in page.read_text()


def test_a_variable_with_no_value_is_named(tmp_path):
    problem = make_problem(tmp_path / "p", {"secret/1": ("2\n3 4\n", "12\n")})
    program = (
        '#include <stdio.h>\nint main(void) { int n, x, product; scanf("%d", &n);\n'
        'while (n--) scanf("%d", &x), product *= x;\nprintf("%d", product); }\n'
    )
    [advice] = explained(problem, program, "mine.c").explanation.for_student().advice
    assert (advice.kind, advice.line in (3, 4)) == ("uninitialised", True)
    assert "the variable product" in str(advice.text)


@pytest.mark.parametrize(("test", "line"), [("secret/1", None), ("sample/1", 3)])
def test_the_line_of_a_crash_spells_no_secret_input(test, line, tmp_path):
    problem = make_problem(tmp_path / "p", {"secret/0": ("0\n", ""), test: ("1\n", "")})
    program = (
        "int getchar(void), *volatile null;\nint main(void) {\nif (getchar() == 49) return *null; }"
    )
    result = explained(problem, program, "mine.c")
    assert [advice.line for advice in result.explanation.advice] == [3]
    package = read_problem(problem)
    files = {str(p.relative_to(problem / "data")): str(p) for p in problem.glob("data/**/*.*")}
    [shown] = for_student(
        result, read_suite(package, TestFiles(files), grader.Progress())
    ).explanation.advice
    assert (shown.line, "line" in str(shown.text)) == (line, bool(line))
    assert "null pointer" in str(shown.text)


def test_a_program_that_must_write_a_file_is_not_told_to_print_instead():
    settings = "tests: [{output: '', writes: {out.txt: right}}]"
    exercise = make_exercise(Path("files"), settings, solution=None)
    result = explained(exercise, "open('out.txt', 'w').write('wrong')")
    assert (result.verdict, kinds(result)) == ("WA", [])
