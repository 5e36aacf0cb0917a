"""ICPC packages as others write them: the legacy format, DOMjudge's files, and rarer features."""

import json
import shutil
from pathlib import Path

import pytest

import grader
from support import C_SUM, PYTHON_SUM, c_program, judge_text, run, run_json, write

# Each input says how the one program is to behave.
OBEDIENT = c_program("char c = getchar(); if (c == 'R') abort(); puts(c == 'A' ? \"1\" : \"0\");")
SUBTASKS = {
    "": "on_reject: continue\ngrader_flags: ignore_sample",
    "sample": "accept_score: 0\ngrader_flags: ''",
    "secret": "grader_flags: first_error accept_if_any_accepted",
}


def package(files, settings="", tests=None):
    write("p/problem.yaml", settings)
    write("p/.timelimit", "3\r\n")
    for name, (given, answer) in (
        {"secret/1": ("1 2\n", "3\n")} if tests is None else tests
    ).items():
        write(f"p/data/{name}.in", given)
        write(f"p/data/{name}.ans", answer)
    for name, text in files.items():
        write(f"p/{name}", text)
    return Path("p")


def scored(groups, outcomes, files=(), **options):
    tests = {
        f"{group}/{n}": (letter, "1")
        for group, word in outcomes.items()
        for n, letter in enumerate(word)
    }
    settings = {f"data/{group}/testdata.yaml": text for group, text in groups.items()}
    return judge_text(
        package(settings | dict(files), "type: scoring", tests), "c", OBEDIENT, **options
    )


def subtask(points):
    return f"on_reject: break\ngrader_flags: min\naccept_score: {points}"


@pytest.mark.parametrize("run_all", [False, True])
@pytest.mark.parametrize(
    ("groups", "outcomes", "verdict", "score", "most"),
    [
        ({}, {"sample": "A", "secret": "AAWA"}, "WA", 3, 5),
        ({}, {"sample": "W", "secret": "AA"}, "WA", 0, 3),
        (SUBTASKS | {"secret/a": subtask(30), "secret/b": subtask(70)}, {"sample": "W", "secret/a": "AA", "secret/b": "AA"}, "AC", 100, 100),
        (SUBTASKS | {"secret/a": subtask(30), "secret/b": subtask(70)}, {"secret/a": "ARW", "secret/b": "AA"}, "RTE", 70, 100),
        ({"secret/a": subtask(30), "secret/b": subtask(70)}, {"secret/a": "W", "secret/b": "A"}, "WA", 0, 100),
        ({"secret": "on_reject: continue"}, {"secret": "WAR"}, "RTE", 1, 3),
        ({"secret": "on_reject: continue\ngrader_flags: first_error avg\naccept_score: 8\nreject_score: 2"}, {"secret": "WAR"}, "WA", 4, 8),
        (
            {"secret": "on_reject: continue\naccept_score: 5", "secret/a": "grader_flags: max", "secret/a/y": "accept_score: 9"},
            {"secret/a/x": "AW", "secret/a/y": "WW", "secret/b": "AA"},
            "WA", 15, 19,
        ),
        ({"secret": "scoring: {aggregation: sum}", "secret/a": "scoring: {score: 40, aggregation: min}", "secret/b": "scoring: {score: 60, aggregation: min}"}, {"sample": "A", "secret/a": "W", "secret/b": "AA"}, "WA", 60, 100),
    ],
)  # fmt: skip
def test_nested_groups_and_their_flags(groups, outcomes, verdict, score, most, run_all):
    result = scored(groups, outcomes, run_all=run_all, jobs=2)
    assert (result.verdict, result.score, result.max_score) == (verdict, score, most)


@pytest.mark.parametrize(
    ("reply", "verdict", "score"),
    [("'AC', len(results) * int(sys.argv[1])", "WA", 21), ("'fine'", "JE", 0)],
)
def test_a_package_s_own_grader(reply, verdict, score):
    own = {"graders/g.py": f"import sys\nresults = sys.stdin.readlines()\nprint({reply})"}
    result = scored(
        {"secret": "on_reject: continue\ngrading: custom\ngrader_flags: 7\nrange: 0 50"},
        {"secret": "AWA"},
        own,
    )
    assert (result.verdict, result.score, result.max_score) == (verdict, score, 50)


def test_a_validator_s_scores_and_flags():
    check = (
        "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write(''.join(sys.argv[4:]))\nexit(42)"
    )
    files = {
        "output_validators/v/check.py": check,
        "data/secret/testdata.yaml": "output_validator_flags: '.5'",
    }
    problem = package(files, "type: scoring\nvalidation: custom score\nvalidator_flags: 2")
    assert judge_text(problem, "python", "").score == 2.5


def test_a_group_s_tolerance_overrides_the_problem_s():
    files = {"data/secret/testdata.yaml": "output_validator_flags: float_absolute_tolerance 0.5"}
    problem = package(files, "validator_flags: float_tolerance 1e-9")
    assert [judge_text(problem, "python", f"print({n})").verdict for n in (3.4, 3.6)] == [
        "AC",
        "WA",
    ]


def test_a_validator_with_a_build_script(tier):
    files = {
        "output_validators/v/build": "#!/bin/sh\r\nset -e\r\ncc -o inner v.c\r\nprintf '#!/bin/sh\\n\"$(dirname $0)\"/inner\\n' > run\r\nchmod +x run\r\n",
        "output_validators/v/v.c": c_program("return getchar() == '7' ? 42 : 43;"),
    }
    problem = package(files, "validation: custom")
    assert [
        judge_text(problem, "python", f"print({n})", isolation=tier).verdict for n in (7, 3)
    ] == ["AC", "WA"]


@pytest.mark.parametrize(
    ("language", "included", "text"),
    [
        (
            "python",
            {"python3/grader.py": "import sys\nimport soma\nprint(soma.f())"},
            "def f(): return 3",
        ),
        ("python", {"default/n.txt": "3"}, "print(open('n.txt').read())"),
        ("python", {"python3/main.py": "from answer import f\nprint(f())"}, "def f(): return 3"),
        (
            "c",
            {"c/judge.c": c_program('printf("%d", f());', "int f(void);")},
            "int f(void) { return 3; }",
        ),
        (
            "c",
            {"c/main.c": c_program('printf("%d", f());', "int f(void);")},
            "int f(void) { return 3; }",
        ),
        (
            "java",
            {
                "java/Main.java": "public class Main { public static void main(String[] a) { System.out.println(Mine.f()); } }"
            },
            "public class Mine { static int f() { return 3; } }",
        ),
    ],
)
def test_included_files(language, included, text):
    tests = {f"secret/{n}": ("", "3") for n in range(3)}
    result = judge_text(
        package({f"include/{name}": each for name, each in included.items()}, "", tests),
        language,
        text,
    )
    assert result.verdict == "AC", result.compile_log
    assert result.source.startswith("answer.")


def test_a_test_s_own_files():
    tests = {f"secret/{n}": ("", str(n)) for n in range(3)}
    files = {f"data/secret/{n}.files/d/n.in": str(n) for n in range(3)}
    problem = package(files, "problem_format_version: 2025-09", tests)
    result = judge_text(problem, "c", c_program('putchar(getc(fopen("d/n.in", "r")));'))
    assert [test.verdict for test in result.tests] == ["AC"] * 3


def test_links_and_links_that_became_text():
    problem = package({"data/secret/c/1.in": "../1.in", "data/secret/c/1.ans": "../1.ans"})
    (problem / "data/secret/b").mkdir()
    for name in ("1.in", "1.ans"):
        (problem / "data/secret/b" / name).symlink_to(f"../{name}")
    assert [test.verdict for test in judge_text(problem, "python", PYTHON_SUM).tests] == ["AC"] * 3


def test_domjudge_s_files_in_a_zip():
    problem = package({"domjudge-problem.ini": "name = 'Soma'\ntimelimit='1.5'\n"})
    assert judge_text(problem, "python", PYTHON_SUM).limits.time_s == 3
    (problem / ".timelimit").unlink()
    (problem / "problem.yaml").unlink()
    result = judge_text(shutil.make_archive("soma", "zip", problem), "python", PYTHON_SUM)
    assert (result.problem, result.verdict, result.limits.time_s) == ("soma", "AC", 1.5)


def test_a_time_limit_is_derived_once():
    files = {
        "submissions/accepted/slow.c": c_program("while (clock() < 130000);" + C_SUM),
        "submissions/accepted/wrong.py": "print(0)",
        "submissions/accepted/old.py": "print 3",
    }
    problem = package(files, "limits: {time_multiplier: 20}")
    (problem / ".timelimit").unlink()
    first, second = (run("judge", problem, write("a.py", PYTHON_SUM), "--json") for _ in range(2))
    assert ["timed" in done.stderr for done in (first, second)] == [True, False]
    assert "accepted/wrong.py (WA)" in second.stderr
    result = json.loads(second.stdout)
    assert result["limits"]["time_s"] == 3
    assert "accepted/slow.c" in result["assumptions"][0]


def test_verify_reads_labels_as_the_legacy_format_means_them():
    tests = {
        "sample/1": ("A", "1"),
        "secret/a/1": ("A ", "1"),
        "secret/b/1": ("B", "1"),
        "secret/b/2": ("C", "1"),
    }
    files = {
        f"data/{group}/testdata.yaml": text
        for group, text in (SUBTASKS | {"secret/a": subtask(1), "secret/b": subtask(2)}).items()
    }
    files |= {
        "problem_statement/problem.tex": "Print 1.\n",
        "input_format_validators/v.ctd": "EOF\n",
        "submissions/accepted/two/main.py": "import other",
        "submissions/accepted/two/other.py": "print(1)",
        "submissions/runtime_error/does_not.py": "print(0)",
        "submissions/accepted/wrong.py": "print(0)",
        "submissions/accepted/old.py": "#!/usr/bin/env python2\nprint(1)",
        "submissions/partially_accepted/some.c": OBEDIENT,
        "submissions/partially_accepted/all.py": "print(1)",
        "submissions/wrong_answer/then_crashes.py": "assert input() != 'C'",
        "submissions/wrong_answer/tagged.py": "1 / 0  # @EXPECTED_RESULTS@: RUN-ERROR",
    }
    report = run_json(
        "verify", shutil.make_archive("p", "zip", ".", package(files, "type: scoring\n", tests))
    )
    assert {each["path"]: each["ok"] for each in report["submissions"]} == {
        "accepted/two": True,
        "accepted/wrong.py": False,
        "runtime_error/does_not.py": False,
        "accepted/old.py": None,
        "partially_accepted/some.c": True,
        "partially_accepted/all.py": False,
        "wrong_answer/then_crashes.py": True,
        "wrong_answer/tagged.py": True,
    }
    assert [f["path"] for f in report["findings"] if f["level"] == "error"] == [
        "submissions/accepted/wrong.py",
        "submissions/partially_accepted/all.py",
        "submissions/runtime_error/does_not.py",
    ]
    assert run_json("judge", "p", "p/submissions/accepted/two")["score"] == 3


@pytest.mark.parametrize(
    ("files", "settings", "words"),
    [
        ({}, "type: scoring\ngrading: {objective: min}", "objective: min"),
        ({}, "validation: custom twice", "validation: twice"),
        (
            {"output_validators/a/a.py": "", "output_validators/b/b.py": ""},
            "validation: custom",
            "several programs",
        ),
        ({"output_validators/a.py": "print 'x'"}, "validation: custom", "Python 2"),
        ({"output_validators/a.hs": ""}, "validation: custom", "known language"),
        (
            {"output_validators/a.c": "int main() {}", "output_validators/b.py": ""},
            "validation: custom",
            "several programs",
        ),
        (
            {"data/secret/a/1.in": "", "data/secret/a/1.ans": "", "data/secret/b": "a"},
            "",
            "link to a folder",
        ),
        ({"domjudge-problem.ini": "special_compare=float"}, "", "special_compare"),
        ({"data/secret/testdata.yaml": "grader_flags: always_accept"}, "", "forgives failures"),
        ({"data/secret/testdata.yaml": "grader_flags: mim"}, "type: scoring", "Did you mean 'min'"),
        ({"data/secret/testdata.yaml": "grading: custom"}, "type: scoring", "graders/"),
        ({"data/secret/testdata.yaml": "", "data/secret/test_group.yaml": ""}, "", "Keep one kind"),
        ({".timelimit": "soon"}, "", ".timelimit, line 1"),
    ],
)
def test_what_we_lack_is_refused_by_name(files, settings, words):
    with pytest.raises(grader.InputError, match=words):
        judge_text(package(files, settings), "python", PYTHON_SUM)


def test_a_script_s_pipelines_never_fail_and_its_processes_are_capped(isolating_tier):
    pipelines = "#!/bin/sh\nfor n in $(seq 300); do x=$(echo a | cat) || exit 1; done\nexit 42\n"
    problem = package({"output_validators/v/run": pipelines}, "validation: custom")
    assert judge_text(problem, "python", "", isolation=isolating_tier).verdict == "AC"
    write(
        problem / "output_validators/v/run",
        "#!/bin/sh\nfor n in $(seq 600); do sleep 9 & done\nwait\nexit 42\n",
    )
    assert "too many" in str(judge_text(problem, "python", "", isolation=isolating_tier).message)


def test_a_build_script_s_own_path_negative_scores_and_chained_links():
    files = {
        "output_validators/v/build": 'printf \'#!/bin/sh\\nexec python3 %s/v.py "$@"\\n\' "$(pwd)" > run',
        "output_validators/v/v.py": "import sys\nif (n := open(sys.argv[1]).read()) < '0': open(sys.argv[3] + 'score.txt', 'w').write(n)\nexit(42)",
        "data/testdata.yaml": "accept_score: 10",
    }
    tests = {
        "secret/1": ("-3", ""),
        "secret/2": ("5", ""),
        "secret/3": ("1.in", ""),
        "secret/4": ("3.in", ""),
    }
    result = judge_text(
        package(files, "type: scoring\nvalidation: custom score", tests), "python", ""
    )
    assert (result.verdict, result.score) == ("AC", 1), result.message


def test_an_exact_answer_may_lack_its_last_line_feed():
    problem = package({}, "validator_flags: space_change_sensitive", {"secret/1": ("", "1 2")})
    assert [
        judge_text(problem, "python", f"print({t!r})").verdict for t in ("1 2", "1  2", "1 2\n")
    ] == ["AC", "WA", "WA"]


def test_an_ignored_sample_stops_nothing():
    groups = {"": "grader_flags: always_accept ignore_sample", "secret": "grader_flags: sum"}
    assert scored(groups, {"sample": "W", "secret": "AA"}).score == 2
