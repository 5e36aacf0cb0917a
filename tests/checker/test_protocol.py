"""Validators and interactors as real programs, each beside a bare copy of the library."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

import checker
from support import TESTS, need, write

BEST = """
def read(text): return text.integer(0, 99, "the cost")
best, found = read(case.answer), read(case.output)
if found < best: case.beats_jury(f"{found} < {best}")
case.output.require(found <= 2 * best, f"o melhor é {best}", team="caro demais")
case.give_fraction(best / found)
"""
DOUBLE = """
case.send("double", case.input.integer())
case.output.require(case.output.integer() == 6, "not twice")
print("bye")
"""


@pytest.fixture(autouse=True)
def _library():
    for path in Path(checker.__file__).parent.glob("*.py"):
        write(Path("checker", path.name), path.read_bytes())


def command(body, *args, entry="validate", answer="10", python=sys.executable, options=""):
    lines = "".join(f"    {line}\n" for line in body.strip().splitlines())
    write("main.py", f"import checker\ndef check(case, {options}):\n{lines}checker.{entry}(check)")
    shutil.rmtree("feedback", ignore_errors=True)
    Path("feedback").mkdir()
    files = write("1.in", "3\n"), write("1.ans", answer)
    return [python, "-BS", "main.py", *files, "feedback/", *args]


def feedback():
    return {path.stem: path.read_text().strip() for path in Path("feedback").iterdir()}


def judged(body, output, *args, **settings):
    done = subprocess.run(command(body, *args, **settings), input=output, capture_output=True)
    return done.returncode, feedback()


@pytest.mark.parametrize(
    ("output", "status", "files"),
    [
        (b"10\n", 42, {}),
        (b"20", 42, {"score_multiplier": "0.5"}),
        (b"21", 43, {"judgemessage": "o melhor é 10", "teammessage": "caro demais"}),
        (b"20 x", 43, {"judgemessage": "line 1, column 4: expected nothing more, found 'x'"}),
        (b"100", 43, {"judgemessage": "line 1, column 1: the cost must be in 0..99, found '100'"}),
        (b"9", 1, {"judgemessage": "the output is better than the jury's answer: 9 < 10"}),
    ],
)
def test_the_status_and_the_feedback(output, status, files):
    assert judged(BEST, output) == (status, files)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (BEST, "the answer file: line 1, column 1: expected an integer for the cost, found 'ten'"),
        ("case.input.integers(2)", "the input file: line 2, column 1: expected an integer"),
        ("case.answer.reject('no', team='secret')", "the answer file: no"),
        ("case.give_points(1)\n1 / 0", "the validator crashed at line 4: ZeroDivisionError"),
        ("return False", "return nothing to accept"),
        ("case.give_fraction(1.5)", "from 0 to 1"),
        ("case.give_fraction(float('nan'))", "from 0 to 1"),
        ("case.give_points(-1)", "0 or more"),
        ("case.give_points(1); case.give_fraction(1)", "not both"),
    ],
)
def test_the_jury_s_faults_are_not_the_student_s(body, message):
    status, files = judged(body, b"", answer="ten")
    assert (status, list(files)) == (1, ["judgemessage"])
    assert message in files["judgemessage"]


def test_points_for_the_part_before_a_fault():
    body = """
case.give_points(case.output.integer())
try: case.output.integer()
except checker.WrongAnswerError: case.note("half", team="meio"); case.output.skip_rest()
"""
    files = {"score": "7.0", "judgemessage": "half", "teammessage": "meio"}
    assert judged(body, b"7 \xff junk") == (42, files)


def test_a_message_that_quotes_the_student_is_cut():
    status, files = judged("case.output.reject(case.output.word())", b"x" * 10**6)
    assert (status, files) == (43, {"judgemessage": "x" * 2000 + "..."})


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        ("k=3 eps=1e-3 on=true", 42, "(3, 0.001, True)"),
        ("k=x", 1, "k must be an integer, got 'x'"),
        ("k=1 k=2", 1, "k is given twice"),
        ("k=1 q=2", 1, "check has no option 'q' (it has: k, eps, on)"),
        ("k", 1, "expected key=value"),
        ("", 1, "missing 1 required positional argument: 'k'"),
    ],
)
def test_options(args, status, message):
    options = "k: int, eps: 'float' = 0, on: bool = False"
    found, files = judged("case.note(repr((k, eps, on)))", b"", *args.split(), options=options)
    assert found == status
    assert message in files["judgemessage"]


def test_a_wrong_call_says_how_to_call():
    done = subprocess.run(command("pass")[:-1], capture_output=True, text=True)
    assert (done.returncode, "INPUT ANSWER FEEDBACK_FOLDER" in done.stderr) == (2, True)


@pytest.fixture(params=["python", "pypy"])
def python(request):
    need(request.param)
    return "pypy3" if request.param == "pypy" else sys.executable


def interactor(**settings):
    talk = command(DOUBLE, entry="interact", **settings)
    return subprocess.Popen(talk, stdin=PIPE, stdout=PIPE, bufsize=0)


def test_an_interactor_flushes_and_hangs_up(python):
    with interactor(python=python) as judge:
        assert judge.stdout.readline() == b"double 3\n"
        judge.stdin.write(b"6\n")
        assert judge.stdout.read() == b"bye\n"
        assert judge.poll() is None
    assert judge.returncode == 42


def test_an_interactor_rejects_without_waiting_for_the_end():
    with interactor() as judge:
        judge.stdin.write(b"5\n")
        assert judge.wait(timeout=30) == 43


@pytest.mark.parametrize(("said", "status"), [(b"6", 42), (b"", 43), (b"6 6", 43)])
def test_an_interactor_survives_a_closed_pipe(said, status):
    with interactor() as judge:
        judge.stdout.close()
        judge.stdin.write(said)
    assert judge.returncode == status


def test_all_of_the_library_works_without_its_c_part(python):
    body = """
import io
[getattr(checker, name) for name in checker.__all__]
long, near = io.BytesIO(b"0.3 " * 20000), io.BytesIO(b"0.4\\n" * 20000)
assert checker.compare(long, near, checker.parse_flags(["float_tolerance", "0.1"])) is None
assert case.output.integers(2) + [case.output.real()] == [1, -2, 0.5]
"""
    assert judged(body, b"1 -2 .5\n", python=python) == (42, {})


@pytest.mark.parametrize(
    ("name", "unwanted"),
    [("validate", {"typing", "re", "checker._compare"}), ("compare", {"checker._reader"})],
)
def test_a_name_loads_only_what_it_needs(name, unwanted):
    code = f"import sys; from checker import {name}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-BSc", code], text=True).split()
    assert not unwanted & set(loaded)


def test_the_manual_s_examples_run():
    manual = (TESTS.parent / "docs/validators.md").read_text()
    coins, guessing = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    call = command("pass", answer="1 3")
    write("main.py", guessing)
    done = subprocess.run(call, input=b"9 1 3", capture_output=True)
    assert (done.returncode, done.stdout) == (42, b"<\n>\n=\n")
    write("main.py", coins)
    assert subprocess.run(call, input=b"2 1 2").returncode == 42
    assert feedback() == {"score_multiplier": "0.5"}
