"""A fault of the problem, or an edit of it during a run, is never a student's verdict."""

import shutil
from pathlib import Path

import pytest
from msgspec import structs

import grader
from grader.judging.limits import search as limit_search
from grader.programs import dependencies as neighbours
from grader.storage.cache import cache_folder
from grader.workers import local
from grader.workers.backend import JudgeTask
from grader.workers.cluster.pace import measure_pace, slowdown
from support import (
    C_SUM,
    LANGUAGES,
    PYTHON_SUM,
    c_program,
    edit,
    judge_text,
    make_problem,
    need,
    submission_of,
    write,
)

QUIET = grader.Progress()
SLOW_ON_CPYTHON = "import sys\nwhile sys.implementation.name == 'cpython': pass\n"
NO_PYPY = "languages: {pypy: {compile: [absent], run: [absent], locate: []}}"


@pytest.fixture
def judge(session):
    backend = session.local_backend()

    def judged(snapshot, text, language="python"):
        submission = submission_of(text, LANGUAGES[language])
        return backend.judge(JudgeTask(snapshot=snapshot, submission=submission))

    return judged


def test_an_edited_test_gives_no_result_until_the_edit_is_undone(problem, snapshot_of, judge):
    snapshot = snapshot_of(problem)
    write(problem / "data/secret/1.ans", "4\n")
    result = judge(snapshot, PYTHON_SUM)
    assert (result.verdict, "1.ans changed" in str(result.message)) == ("JE", True)
    write(problem / "data/secret/1.ans", "3\n")
    assert judge(snapshot, PYTHON_SUM).verdict == "AC"


@pytest.mark.parametrize("whole_folder", [False, True])
def test_an_edit_undone_within_a_run_leaves_no_trace(
    whole_folder, problem, snapshot_of, judge, monkeypatch
):
    snapshot, real, seen = snapshot_of(problem), local.evaluate, []
    secret, aside = problem / "data/secret", Path("aside")

    def upset(*arguments):
        if not seen:
            if whole_folder:
                shutil.copytree(secret.rename(aside), secret)
            write(secret / "1.ans", "4\n")
        seen.append(real(*arguments))
        if len(seen) == 1 and whole_folder:
            shutil.rmtree(secret)
            aside.rename(secret)
        elif len(seen) == 1:
            write(secret / "1.ans", "3\n")
        return seen[-1]

    monkeypatch.setattr(local, "evaluate", upset)
    assert judge(snapshot, PYTHON_SUM).verdict == "AC"
    assert [result.verdict for result in seen] == ["WA", "AC"]


def with_own_programs(problem):
    write(problem / "include/python3/main.py", "import conta\nprint(conta.f() + {{n}})")
    write(problem / "output_validator/v.py", "# checker\nexit(42 if input() == '3' else 43)")
    edit(problem / "problem.yaml", "name: Sum", "name: Sum\nconstants: {n: 1}")
    return problem


def test_a_run_keeps_the_driver_and_validator_that_it_began_with(problem, snapshot_of, judge):
    snapshot = snapshot_of(with_own_programs(problem))
    write(problem / "include/python3/main.py", "1 / 0")
    write(problem / "output_validator/v.py", "exit(43)")
    assert judge(snapshot, "def f(): return 2").verdict == "AC"


def test_the_content_key_follows_the_problem_and_nothing_else(problem, snapshot_of, monkeypatch):
    first = snapshot_of(with_own_programs(problem))
    moved = shutil.copytree(problem, Path("elsewhere", problem.name), copy_function=shutil.copy)
    write(moved / "statement/problem.en.md", "Add.")
    write("config.yaml", "languages: {python: {environment: {A: b}}}")
    monkeypatch.setattr(neighbours, "_library_files", lambda name: {f"{name}/new.py": b""})
    again = snapshot_of(moved)
    assert (again.content_key, again.key == first.key) == (first.content_key, False)
    keys = [first.content_key]
    for file, old, new in (
        ("include/python3/main.py", "conta.f", "conta.g"),
        ("output_validator/v.py", "43", "43 + 0"),
        ("data/secret/1.in", "2", "2 "),
        ("problem.yaml", "n: 1", "n: 2"),
        ("problem.yaml", "memory: 256", "memory: 255"),
        ("problem.yaml", "name: Sum", "name: Sum\nlanguages: [python3]"),
    ):
        edit(moved / file, old, new)
        keys.append(snapshot_of(moved).content_key)
    assert len(set(keys)) == len(keys)


@pytest.mark.parametrize(
    ("sending", "flush", "verdict"),
    [
        ('puts("21");', "fflush(0);", "JE"),
        ('usleep(2500000); puts("21"); fflush(0);', "fflush(0);", "JE"),
        ('puts("21"); fflush(0);', "", "TLE"),
    ],
)
def test_whose_fault_a_stuck_dialogue_is(sending, flush, verdict, snapshot_of, judge):
    problem = make_problem(Path("p"), settings="type: interactive\n")
    edit(problem / "problem.yaml", "time_limit: 5", "time_limit: 0.02")
    asking = f'{sending} int n = 0; scanf("%d", &n); return n == 42 ? 42 : 43;'
    answering = 'int n; scanf("%d", &n); printf("%d\\n", 2 * n); {} getchar(); getchar();'
    write(problem / "output_validator/talk.c", c_program(asking))
    write(problem / "submissions/accepted/jury.c", c_program(answering.format("fflush(0);")))
    text = c_program(answering.format(flush))
    # `judge` has its own way in; `class` and `serve` share the other.
    result = (
        judge_text(problem, "c", text)
        if "usleep" in sending
        else judge(snapshot_of(problem), text, "c")
    )
    assert result.verdict == result.tests[0].verdict == verdict
    assert ("accepted solution jury.c waiting too" in str(result.message)) == (verdict == "JE")


@pytest.fixture
def contest(monkeypatch):
    """A legacy package with no time limit, whose Python solution needs PyPy."""
    monkeypatch.setattr(limit_search, "MODEST_LIMIT_S", 0.5)
    problem = make_problem(Path("p"))
    write(problem / "problem.yaml", "limits: {time_multiplier: 2, time_resolution: 0.5}")
    write(problem / "submissions/accepted/jury.c", c_program(C_SUM))
    write(problem / "submissions/accepted/jury.py", SLOW_ON_CPYTHON + PYTHON_SUM)
    return problem


def test_a_solution_meant_for_pypy_is_timed_on_it_and_a_student_s_gets_it_too(
    contest, snapshot_of, judge
):
    need("pypy")
    snapshot = snapshot_of(contest)
    assert snapshot.problem.limits.time_limit <= 1.5
    assert "jury.py (PyPy)" in str(snapshot.problem.assumptions[0])
    quick, slow = (judge(snapshot, start + PYTHON_SUM) for start in ("", SLOW_ON_CPYTHON))
    assert [(each.verdict, each.language) for each in (quick, slow)] == [
        ("AC", "python"),
        ("AC", "pypy"),
    ]
    assert "run on PyPy" in str(slow.notes[0])
    assert judge(snapshot, SLOW_ON_CPYTHON + "print(0)").verdict == "WA"
    assert judge(snapshot, SLOW_ON_CPYTHON + "import absent").verdict == "JE"


def test_without_pypy_it_is_left_out_and_a_tle_in_python_is_withheld(contest, snapshot_of, judge):
    write("config.yaml", NO_PYPY)
    snapshot = snapshot_of(contest)
    assert snapshot.problem.limits.time_limit == 0.5
    assert "meant for PyPy: accepted/jury.py" in str(snapshot.problem.assumptions[1])
    result = judge(snapshot, SLOW_ON_CPYTHON + PYTHON_SUM)
    assert (result.verdict, "Install PyPy" in str(result.message)) == ("JE", True)


def test_a_jury_s_python_that_only_just_passes_also_shows_a_limit_meant_for_pypy(contest):
    write("config.yaml", NO_PYPY)
    write(
        contest / "submissions/accepted/jury.py",
        "import time\nwhile time.process_time() < 0.4: pass\n" + PYTHON_SUM,
    )
    assert judge_text(contest, "python", SLOW_ON_CPYTHON + PYTHON_SUM).verdict == "JE"


def test_a_tle_in_python_stands_where_the_jury_s_python_passes(problem):
    write(problem / "submissions/accepted/jury.py", PYTHON_SUM)
    assert (
        judge_text(problem, "python", SLOW_ON_CPYTHON + PYTHON_SUM, time_limit=0.3).verdict == "TLE"
    )


def test_a_derived_limit_is_lowered_to_stop_a_too_slow_solution(problem, snapshot_of):
    write(problem / "problem.yaml", "limits: {time_multiplier: 50, time_resolution: 0.1}")
    for name, clocks in (
        ("accepted/a", 20),
        ("time_limit_exceeded/b", 450),
        ("time_limit_exceeded/c", 30),
    ):
        write(
            problem / f"submissions/{name}.c", c_program(f"while (clock() < {clocks}000);{C_SUM}")
        )
    settled = snapshot_of(problem).problem
    assert settled.limits.time_limit == 0.2
    assert ["/b.c" in str(settled.assumptions[0]), "/c.c" in str(settled.assumptions[1])] == [
        True
    ] * 2


def test_only_a_clearly_slower_worker_gets_more_time():
    pace = measure_pace()
    assert [slowdown(pace, pace * ratio) for ratio in (0.5, 1.2, 2)] == [1, 1, 2]


@pytest.mark.parametrize(
    "files",
    [
        {"secret/1/1": "1 2", "secret/2/1": "2 1", "exemplos/1": "0 0"},
        {"problem.yaml": "problem_format_version: 2025-09\ntype: scoring"},
        {"problem.yaml": "", "data/testdata.yaml": "grader_flags: ignore_sample"},
        {"problem.yaml": "type: scoring", "data/testdata.yaml": "grader_flags: ignore_sample"},
    ],
)
def test_a_full_score_shows_its_failed_sample_in_every_format(files):
    if "problem.yaml" in files:
        files = files | {"data/secret/1": "1 2", "data/sample/1": "0 0"}
    for name, text in files.items():
        write(f"p/{name}" + ".in" * ("." not in name), text)
        if "." not in name:
            write(f"p/{name}.ans", "3")
    result = judge_text("p", "python", PYTHON_SUM)
    assert (result.score, result.full_score_with_failed_sample) == (result.max_score, True)
    assert structs.astuple(result.tests[0])[:2] == ("sample/1", "WA")


def test_deriving_a_limit_again_is_no_change_of_the_problem(problem, snapshot_of, monkeypatch):
    write(problem / "problem.yaml", "name: Legacy")
    solution = write(problem / "submissions/accepted/jury.py", PYTHON_SUM)
    first = snapshot_of(problem)
    shutil.rmtree(cache_folder() / "time-limits")
    monkeypatch.setattr(limit_search, "_seconds", lambda result: 0.7)  # a slower machine
    again = snapshot_of(problem)
    assert (again.problem.limits.time_limit, again.content_key) == (4, first.content_key)
    assert again.key != first.key
    write(solution, f"{PYTHON_SUM}\npass")
    assert snapshot_of(problem).content_key != first.content_key
