"""CMS tasks, written here."""

from pathlib import Path

import pytest
import yaml

import grader
from grader.app.importing import import_problem
from support import judge_text, need, write

LIMITS = "name: echo\ntime_limit: 1\nmemory_limit: 256\n"
STREAMS = LIMITS + "infile: ''\noutfile: ''\n"
# The outcome is whatever the submission printed.
CHECKER = '#!/bin/sh\nread -r outcome < "$3"\necho $outcome\necho "it had $(cat $1)" >&2\n'


def task(settings=STREAMS + "n_input: 3\n", count=3, folder="task", **files):
    write(f"{folder}/task.yaml", settings)
    for number in range(count):
        write(f"{folder}/input/input{number}.txt", f"{number}\n")
        write(f"{folder}/output/output{number}.txt", "1\n")
    for name, text in files.items():
        write(f"{folder}/{name.replace('__', '.').replace('_', '/')}", text)
    return Path(folder)


def stated(kind, parameters):
    return f"{STREAMS}n_input: 3\nscore_type: {kind}\nscore_type_parameters: {parameters}\n"


def imported(source):
    made = import_problem(source, "made", jobs=1, progress=grader.Progress())
    return "\n".join(map(str, (*made.lost, *made.left_out)))


def printing(*outputs):
    return judge_text("made", "python", f"print({outputs}[int(input())])")


def groups():
    found = sorted(Path("made/data/secret").glob("*/test_group.yaml"))
    return [
        (
            yaml.safe_load(path.read_text())["max_score"],
            sorted(p.stem for p in path.parent.glob("*.in")),
        )
        for path in found
    ]


def test_a_task_with_italian_keys_makes_its_tests_and_uses_files():
    solution = "import sys\nopen('output.txt', 'w').write(open('input.txt').read() + 'Ok\\n')\n"
    source = task(
        "\ufeffnome_breve: eco\r\nnome: Eco è\r\ntimeout: 0.5\r\nmemlimit: 64\r\nrisultati: 0\r\n",
        count=0,
        gen_GEN="# N\r\n#ST: 30\r\n#COPY: testo/in.txt\r\n\r\n# ST: 70\r\n1 # one\r\n2\r\n",
        gen_generatore__py="import sys\nfrom limiti import STEP\nprint(int(sys.argv[1]) * STEP)",
        gen_limiti__py="STEP = 10",
        sol_soluzione__py=solution,
        sol_lenta__py="",
        testo_in__txt="7\n",
        testo_testo__pdf="%PDF",
        att_nota__txt="hello",
    )
    with pytest.raises(grader.InputError, match=r"is a CMS package\. First run: grader import"):
        judge_text(source, "python", "")
    said = imported(source)
    assert all(each in said for each in ("programs: 3", "lenta.py", "input.txt", "public tests"))
    assert groups() == [(30, ["000"]), (70, ["001", "002"])]
    assert Path("made/data/secret/02-subtask/002.ans").read_text() == "20\nOk\n"
    assert "it: Eco è" in Path("made/problem.yaml").read_text()
    assert (
        Path("made/statement/problem.it.pdf").exists()
        and Path("made/attachments/nota.txt").exists()
    )
    result = judge_text(
        "made", "python", solution.replace("read()", "read().replace('20\\n', '20 ')")
    )
    assert (result.verdict, result.score, result.limits.time_s) == ("WA", 30, 0.5)
    assert 'line 1: expected "20", found "20 Ok"' in str(result.message)


@pytest.mark.parametrize(
    ("kind", "parameters", "score"),
    [
        ("Sum", "10", 17.5),
        ("GroupMin", "[[20, 1], [80, 2]]", 40),
        ("GroupMul", "[[20, 1], [80, 2]]", 30),
        ("GroupThreshold", "[[20, 1, 0.9], [80, 2, 0.5]]", 80),
    ],
)
def test_a_checker_s_outcomes_are_scored(kind, parameters, score):
    imported(task(stated(kind, parameters), cor_correttore=CHECKER))
    assert printing(1, 0.25, 0.5).score == score


def test_an_outcome_of_zero_is_wrong_and_a_faulty_one_is_a_judge_error():
    imported(task(check_checker=CHECKER))
    result = judge_text("made", "python", "print([0, 1, 1.5][int(input())])")
    assert [test.verdict for test in result.tests] == ["WA", "AC", "JE"]
    assert "it had 0" in str(result.tests[0].message)


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("[[12.5, 1], [87.5, 1]]", [(125, ["000"]), (875, ["001"])]),
        ("[[40, '00[01]'], [60, '.']]", [(40, ["000", "001"]), (60, ["000", "001", "002"])]),
        ("[{max_score: 5, testcases: ['002', '000']}]", [(5, ["000", "002"])]),
    ],
)
def test_ways_to_choose_a_subtask_s_tests(parameters, expected):
    imported(task(stated("GroupMin", parameters), gen_GEN="#ST: 100\n1\n"))
    assert groups() == expected


def test_a_grader_is_linked_with_eval_defined():
    need("c")
    driver = '#include <stdio.h>\n#include "echo.h"\nint main(void) { printf("%d\\n", one()); }'
    imported(task(sol_grader__c=driver, sol_echo__h="int one(void);"))
    right = "#if defined(EVAL) && !defined(ONLINE_JUDGE)\nint one(void) { return 1; }\n#endif\n"
    assert judge_text("made", "c", right).score == 100
    assert "languages:\n- c\n" in Path("made/problem.yaml").read_text()


def test_a_manager_talks_through_the_standard_streams(tier):
    manager = """import sys
with open(sys.argv[2], "w") as told:
    told.write(open("input.txt").read())
print(0.5 if open(sys.argv[1]).read().split() == [input()] else 0)
"""
    imported(task(LIMITS + "n_input: 1\n", count=1, check_manager__py=manager))
    assert (
        judge_text("made", "python", "import sys\nprint(sys.stdin.read())", isolation=tier).score
        == 50
    )


def test_outputs_are_handed_in_under_cms_s_names():
    imported(task("name: maps\nn_input: 2\noutput_only: True\n", count=2))
    write("outputs/output_000.txt", "2\n")
    write("outputs/output_001.txt", " 1")
    assert grader.judge("made", "outputs", jobs=1).score == 50


def test_a_contest_s_tasks():
    write("contest/contest.yaml", "problemi: [a, old, gone]\n")
    write("contest/old.yaml", LIMITS)
    for name in ("a", "spare"):
        task(folder=f"contest/{name}")
    said = imported("contest")
    assert [path.name for path in Path("made").iterdir()] == ["a"]
    assert all(
        each in said for each in ("out: spare", "to old/task.yaml", "gone/task.yaml does not")
    )


@pytest.mark.parametrize(
    ("settings", "files", "cause"),
    [
        ("name: x\nn_input: 1\n", {}, "pass --time-limit"),
        (LIMITS, {}, "'n_input' is missing"),
        (LIMITS + "n_input: 2\n", {}, "input1.txt: this file is missing"),
        (LIMITS + "n_input: 2\n", {"gen_GEN": "1\n"}, "line 4: gen/GEN lists 1"),
        (LIMITS + "date: 2020-13-45\n", {}, "cannot be read"),
        (LIMITS + "infile: ../x\n", {}, "plain file name"),
        (LIMITS + "output_only_testcases: 0\n", {}, "Make two tasks"),
        (LIMITS, {"gen_GEN": "#ST: 30\n1\n"}, "add up to 100"),
        (LIMITS, {"gen_GEN": "#ST: 30\n1\n#ST: 70\n"}, "line 3: this subtask has no tests"),
        (LIMITS, {"gen_GEN": "1\n#ST: 100\n"}, "line 1: this test is in no subtask"),
        (LIMITS, {"gen_GEN": "#ST: 100\n1\n#STDEP: a\n"}, "task-maker"),
        (LIMITS, {"gen_GEN": "1\n#COPY: ../../secret\n"}, "leads outside"),
        (LIMITS, {"check_checker__pas": "begin end."}, "must be in C, C.. or Python 3"),
        (LIMITS, {"check_checker": "#!/usr/bin/python2\n"}, "Python 2"),
        (LIMITS, {"gen_GEN": "1\n2\n", "gen_generator__py": "\nprint 1"}, "line 2: .* Python 3"),
        (LIMITS + "n_input: 1\n", {"input_input0__txt": "\0\r\n"}, "input0.txt: a test is binary"),
        (LIMITS, {"check_manager": CHECKER, "sol_stub__c": ""}, "FIFOs"),
        (LIMITS + "num_processes: 2\n", {"check_manager": CHECKER}, "several copies"),
        (stated("GroupMax", "[]"), {}, "must be one of"),
        (stated("GroupMin", "[[1, 1], [1, '0']]"), {}, "in one way"),
        (stated("GroupMin", "[[1, ['7']]]"), {}, "no test '7'"),
        (stated("GroupThreshold", "[[1, 1]]"), {}, "threshold"),
    ],
)
def test_what_is_refused(settings, files, cause):
    with pytest.raises(grader.InputError, match=cause):
        imported(task(settings, count=1, **files))
    assert not Path("made").exists()
