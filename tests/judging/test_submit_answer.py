"""Submit-answer problems."""

import shutil
import zipfile
from pathlib import Path

import pytest

import grader
from grader.problem.answer_names import match_answers
from support import PYTHON_SUM, edit, make_problem, run, run_json, write

TESTS = {
    "sample/1": ("0 1\n", "1\n"),
    "secret/000": ("1 2\n", "3\n"),
    "secret/1": ("a\n", "ação\n"),
}
RIGHT = {"000.out": "3\n", "1.out": "ação\n"}
NAMES = [
    "sample/1",
    "sample/9",
    "secret/000",
    "secret/a/1",
    "secret/a/2",
    "secret/b/2",
    "secret/b/big",
]


@pytest.fixture
def problem(tmp_path):
    return make_problem(tmp_path / "map", TESTS, "type: [scoring, submit-answer]\n")


def folder_of(name, files):
    for file, content in files.items():
        write(f"{name}/{file}", content)
    return name


@pytest.mark.parametrize(
    ("test", "files"),
    [
        ("secret/000", "000.out 000.ans 000.txt 000 0.out output_000.txt Saída0.TXT 000.out.txt"),
        (
            "secret/000",
            "secret/000.out ana/saidas/000.out 000.in.out out/0.txt inputs/output_0.txt",
        ),
        ("secret/a/1", "1.out 01.txt secret/1.out b/1.out mapa1.out Mapa_01.txt mapa-saida1.txt"),
        ("secret/b/2", "b/2.out secret/b/2.out ana/b/output2.txt"),
        ("secret/b/big", "big.out output_big.txt BIG.ans"),
        ("sample/1", "sample/1.out"),
        ("sample/9", "9.out"),
        (
            None,
            "000.in input_000.txt 000.in.txt 000.py a.out 7.out sample/2.out mapa1 mapa1.in outro1.out",
        ),
    ],
)
def test_the_test_that_a_name_is_for(test, files):
    for file in files.split():
        match = match_answers([file], {name: name for name in NAMES}, "mapa")
        assert (match.by_test, match.doubt) == ({test: [file]} if test else {}, None)


def test_a_name_fits_two_tests_only_if_they_are_copies():
    tests = {name: name for name in NAMES}
    assert "secret/a/2 or to secret/b/2" in str(match_answers(["2.out"], tests).doubt)
    for file in ("2.out", "a/2.out"):
        match = match_answers([file], tests | {"secret/b/2": "secret/a/2"})
        assert match.by_test == {"secret/a/2": [file], "secret/b/2": [file]}


def test_a_file_in_the_wrong_folder_gives_way():
    files = ["input/000.txt", "output/000.txt", "a/1.out", "b/1.out"]
    match = match_answers(files, {name: name for name in NAMES})
    assert match.by_test == {"secret/000": ["output/000.txt"], "secret/a/1": ["a/1.out"]}


def test_the_only_test_takes_a_file_of_any_name():
    match = match_answers(["mine.txt", "README.txt", "a.py"], {"secret/x": ""})
    assert match.by_test == {"secret/x": ["mine.txt"]}


def test_a_text_file_may_be_the_answer_that_is_missing():
    tests, others = {"secret/1": "1", "secret/2": "2"}, ["dois.txt", "README.txt", "input2.txt"]
    assert match_answers(["1.out", *others], tests).strays == ["dois.txt"]
    assert match_answers(["1.out", "2.out", *others], tests).strays == []


def test_each_file_is_judged_by_itself(problem):
    windows = {"000.TXT": "3\r\n".encode("utf-16"), "1.out": "ação\r\n\x1a".encode("cp1252")}
    sources = [
        shutil.make_archive("packed", "zip", ".", folder_of("right", RIGHT | {"a.py": "?"})),
        folder_of("windows", windows),
        folder_of("missing", {"000.out": "3", "7.out": "ação"}),
        folder_of("large", RIGHT | {"000.out": "3" + " " * 2**20}),
        write("1.ans", "acao"),
    ]
    results = list(grader.judge_many(problem, sources))
    assert [(each.score, *(test.verdict for test in each.tests)) for each in results] == [
        (100, "AC", "AC", "AC"),
        (100, "AC", "AC", "AC"),
        (50, "AC", "AC", "WA"),
        (50, "AC", "OLE", "AC"),
        (0, "AC", "WA", "WA"),
    ]
    assert not results[0].message  # With AC, it would be shown as the reason for a partial score.
    assert "7.out" in str(results[2].notes[0])


def test_what_is_refused(problem):
    Path("linked").mkdir()
    Path("linked/000.out").symlink_to(problem / "data/secret/000.ans")
    for source, said in {
        write("a.py", PYTHON_SUM): "takes answers, not a program",
        folder_of("two", RIGHT | {"old/000.txt": "4"}): "different answers to secret/000",
        "linked": "no file here is named as a test is",
        write("broken.zip", "?"): "broken.zip",
        "absent": "absent",
    }.items():
        with pytest.raises(grader.InputError, match=said):
            grader.judge(problem, source)
    for command in ("run", "stress", "harden"):
        assert "is for programs" in run(command, problem, "a.py").stderr
    shutil.rmtree(problem / "data")
    with pytest.raises(grader.InputError, match="data/secret has no tests"):
        grader.judge(problem, "two")


def test_a_package_s_solutions_are_answers_or_programs(problem):
    edit(problem / "problem.yaml", "  time_limit: 5\n", "")
    folder_of(problem / "submissions/accepted/files", RIGHT)
    write(problem / "submissions/wrong_answer/three.py", "print(3)")
    report = run_json("verify", problem)
    assert [(each["ok"], each["score"]) for each in report["submissions"]] == [
        (True, 100),
        (True, 50),
    ]
    assert "time_limit" not in str(report["findings"])


def test_students_get_the_inputs_and_no_answer(problem):
    write(problem / "statement/problem.en.md", "Solve each input.\n")
    assert run("statement", problem).returncode == 0
    with zipfile.ZipFile("map-inputs.zip") as inputs:
        assert {n: inputs.read(n) for n in inputs.namelist()} == {
            "000.in": b"1 2\n",
            "1.in": b"a\n",
        }
    assert "Time limit" not in Path("map.html").read_text()
