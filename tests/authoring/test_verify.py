"""`grader verify` on a sound problem, and with flaws planted in it."""

import json
import shutil

import pytest

from support import c_program, edit, files_under, run, write

READ = 'int n, x, sum = 0; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", &x), sum += x;'


def solution(body=""):
    return c_program(f'{READ} {body} printf("%d\\n", sum);')


def verify(problem, **options):
    done = run("verify", problem, "--json", **options)
    report = json.loads(done.stdout)
    assert done.returncode == (not report["ok"])
    return report


def expect(report, *wanted):
    """Exactly these findings: each a level, a file and some words."""
    left = list(report["findings"])
    for level, path, words in wanted:
        fitting = [
            f for f in left if (f["level"], f["path"]) == (level, path) and words in f["message"]
        ]
        assert fitting, (level, path, words, report["findings"])
        assert path.rpartition("/")[2] in fitting[0]["message"]
        left.remove(fitting[0])
    assert left == []
    assert report["ok"] == all(level != "error" for level, _, _ in wanted)


def test_a_sound_problem_passes_and_is_left_alone(sound):
    edit(sound / "problem.yaml", "time_limit: 5", "time_limit: 0.2\n  time_resolution: 0.1")
    write(sound / "grader.yaml", "allowances: {python: {time_factor: 10}}\n")
    write(sound / "submissions/brute_force/slow.c", solution("while (n > 20 && clock() < 9e6);"))
    write(
        sound / "submissions/time_limit_exceeded/slow.c",
        solution("while (n > 20 && clock() < 9e6);"),
    )
    write(sound / "submissions/wrong_answer/small.c", solution("sum += n > 3;"))
    write(
        sound / "submissions/submissions.yaml",
        "'*/{slow,small}.c': {score: 40, secret/1-*: {permitted: [AC], score: [40, 40]}}\n",
    )
    shutil.rmtree(sound / "data/secret")
    before = files_under(sound)
    report = verify(sound)
    expect(report)
    assert files_under(sound) == before
    assert [(s["path"], s["expected"], s["verdict"], s["ok"]) for s in report["submissions"]] == [
        ("accepted/reference.py", "AC", "AC", True),
        ("brute_force/slow.c", "TLE/RTE", "TLE", True),
        ("time_limit_exceeded/slow.c", "TLE", "TLE", True),
        ("wrong_answer/small.c", "WA", "WA", True),
    ]
    assert report["timing"]["fastest_too_slow"]["stopped"]
    assert report["timing"]["suggested_s"] == 0.1
    shown = run("verify", cwd=sound).stdout
    rows = [line.split() for line in shown.splitlines()]
    assert ["solution", "sample", "1-small", "2-large", "score"] in rows
    assert ["small.c", "AC", "AC", "WA", "40", "ok"] in rows
    assert "Suggested for this machine: 0.1 s" in shown


def test_departures_from_the_specification(sound):
    edit(sound / "problem.yaml", "uuid: 0b0a", "license: mine\nembargo_until: soon\nuid: 0b0a")
    edit(sound / "problem.yaml", "time_limit: 5", "time_limit: 4.5")
    (sound / "statement/problem.en.md").rename(sound / "statement/problem.pt-BR.md")
    write(sound / "statement/problem.pt-BR.md", "![](none.png)\n")
    write(sound / "statement/problem.md", "Sum\r\n")
    write(sound / "submission/a.py", "")
    write(sound / "submissions/loose.py", "")
    write(sound / "data/sample/test_group.yaml", "max_score: 5\n")
    write(sound / "data/sample/2.in", "1\n5\n")
    write(sound / "data/sample/3.out", "5\n")
    expect(
        verify(sound),
        ("error", "problem.yaml", "unknown key 'uid'"),
        ("error", "problem.yaml", "'uuid' is missing"),
        ("error", "problem.yaml", "'license' must be one of"),
        ("error", "problem.yaml", "'embargo_until' must be"),
        ("error", "problem.yaml", "multiple of 'time_resolution'"),
        ("error", "problem.yaml", "the statements are in pt-BR"),
        ("error", "statement/problem.md", "needs a language"),
        ("warning", "statement/problem.md", "CRLF"),
        ("error", "statement/problem.pt-BR.md", "none.png"),
        ("warning", "submission", "Did you mean 'submissions'?"),
        ("error", "submissions/loose.py", "goes in a folder"),
        ("error", "data/sample/test_group.yaml", "cannot have 'max_score'"),
        ("error", "data/sample/2.in", "has no answer"),
        ("error", "data/sample/3.out", "belongs to no test"),
    )


def test_a_folder_with_almost_nothing(tmp_path):
    write(tmp_path / "bare/problem.yaml", "limits: [\n")
    expect(
        verify(tmp_path / "bare"),
        ("error", "problem.yaml", "not valid YAML"),
        ("error", "statement", "no statement"),
        ("error", "input_validators", "no input validator"),
        ("error", "submissions/accepted", "no accepted solution"),
        ("skip", "submissions", "not checked"),
    )
    assert run("verify", "nowhere").returncode == 2


def test_inputs_on_the_wrong_side_of_the_validator(sound):
    write(sound / "data/invalid_input/fine.in", "1\n7\n")
    write(sound / "data/invalid_input/too-long.in", "4\n1 1 1 1\n")
    write(sound / "data/invalid_input/too-long.yaml", "input_validator_args: [most=3]\n")
    write(sound / "data/secret/1-small/03-mine.in", "4\n1 1 1 2\n")
    write(sound / "data/secret/1-small/03-mine.ans", "5\n")
    expect(
        verify(sound),
        ("error", "data/invalid_input/fine.in", "every validator accepts it"),
        ("error", "data/secret/1-small/03-mine.in", "line 1, column 1: N must be in 1..3"),
    )


def test_data_that_does_not_match_the_plan(sound):
    edit(
        sound / "generators/plan.yaml",
        "seed: 2",
        "seed: 3\n      - {name: 02, generator: lists.py, args: [nothing]}",
    )
    write(sound / "data/secret/1-small/01-least.ans", "7\n")
    (sound / "data/secret/1-small/02-most.in").unlink()
    expect(
        verify(sound),
        ("error", "generators/plan.yaml", "secret/2-large/02 cannot be made"),
        ("error", "generators/tests.sha256", "secret/2-large/01-most.in"),
        ("error", "data/secret/1-small/01-least.ans", "not what the plan makes"),
        ("warning", "data/secret/1-small/02-most.in", "missing"),
    )


def test_duplicates_and_bounds_that_no_test_reaches(sound):
    edit(sound / "input_validators/validate.py", "most: int = 50", "most: int = 60")
    write(sound / "data/secret/2-large/02-again.in", "2\n1 2\n")
    write(sound / "data/secret/2-large/02-again.ans", "3\n")
    expect(
        verify(sound),
        ("warning", "data/secret/2-large/02-again.in", "same input as sample/1"),
        ("warning", "input_validators/validate.py", "N reach its upper bound, 60"),
    )


def test_solutions_that_break_their_promise(sound):
    write(
        "config.yaml", "languages: {zig: {extensions: [.zig], source: a.zig, run: [no-such-zig]}}"
    )
    for name, text in {
        "accepted/wrong.c": solution("sum += n == 50;"),
        "accepted/broken.c": "int main( {",
        "accepted/other.zig": "",
        "wrong_answer/right.c": solution(),
        "wrong_answer/crashes.c": solution("if (n == 50) abort(); sum++;"),
        "wrong_answer/scores.c": solution("sum += n > 3;"),
        "odd/right.c": solution(),
        "submissions.yaml": "wrong_answer/scores.c: {score: 0}\nwrong_answer/score.c: {score: 0}\n",
    }.items():
        write(sound / "submissions" / name, text)
    report = verify(sound)
    expect(
        report,
        ("error", "submissions/accepted/wrong.c", "gets WA on secret/2-large/01-most"),
        ("error", "submissions/accepted/broken.c", "CE"),
        ("skip", "submissions/accepted/other.zig", "no-such-zig"),
        ("error", "submissions/wrong_answer/right.c", "should get WA"),
        ("error", "submissions/wrong_answer/crashes.c", "gets RTE"),
        ("error", "submissions/wrong_answer/scores.c", "should score 0, but scores 40"),
        ("error", "submissions/submissions.yaml", "Did you mean 'wrong_answer/scores.c'?"),
        ("warning", "submissions/odd/right.c", "nothing is expected"),
    )
    assert {s["path"] for s in report["submissions"] if s["ok"] is None} == {"accepted/other.zig"}


def test_a_reference_that_only_the_brute_force_can_refute(sound):
    edit(
        sound / "submissions/accepted/reference.py",
        "input()\nprint(",
        "n = int(input())\nprint((n == 4) + ",
    )
    edit(sound / "problem.yaml", "time_limit: 5", "time_limit: 1")
    write(sound / "submissions/brute_force/slow.c", solution("if (n > 20 || n == 2) abort();"))
    expect(
        verify(sound), ("error", "submissions/brute_force/slow.c", "it or reference.py is wrong")
    )


def test_margins_that_are_too_thin(sound):
    edit(sound / "problem.yaml", "time_limit: 5", "time_limit: 0.2\n  time_resolution: 0.1")
    write(sound / "grader.yaml", "allowances: {python: {time_factor: 10}}\n")
    write(sound / "submissions/accepted/near.c", solution("while (n > 20 && clock() < 130000);"))
    write(
        sound / "submissions/time_limit_exceeded/near.c",
        solution("while (n > 20 && clock() < 250000);"),
    )
    report = verify(sound)
    expect(
        report,
        ("warning", "problem.yaml", "less than 2 times the 0.13"),
        ("warning", "problem.yaml", "less than 1.5 times the time limit"),
    )
    assert report["timing"]["suggested_s"] is None


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        (
            "exit(42 if all(map(bytes.__eq__, said, answer)) else 43)",
            [
                ("error", "output_validator", "accepts an empty output"),
                ("warning", "output_validator", "junk after the answer"),
            ],
        ),
        (
            "exit(42 if int(said[0]) == int(answer[0]) else 43)",
            [("error", "output_validator", "on an empty output")],
        ),
        (
            "exit(42 if len(said) == 1 and said[0].isdigit() and len(said[0]) < 9 else 43)",
            [("error", "data/invalid_output/a.out", "it is accepted")],
        ),
    ],
)
def test_an_output_validator_that_is_too_kind_or_crashes(body, wanted, sound):
    start = "import sys\nsaid, answer = sys.stdin.buffer.read().split(), open(sys.argv[2], 'rb').read().split()\n"
    write(sound / "output_validator/check.py", start + body)
    for name, text in {"a.in": "1\n4\n", "a.ans": "4\n", "a.out": "5\n"}.items():
        write(sound / "data/invalid_output" / name, text)
    report = verify(sound)
    expect(report, *wanted)


def test_a_validator_that_cannot_be_run_is_a_named_skip(sound):
    (sound / "input_validators/validate.py").rename(sound / "input_validators/validate.hs")
    write(sound / "data/invalid_input/misnamed.txt", "1\n1\n")
    expect(
        verify(sound),
        ("skip", "input_validators/validate.hs", "no language"),
        ("warning", "data/invalid_input/misnamed.txt", "ignored"),
    )


def test_a_generator_that_cannot_be_run_is_a_named_skip(sound):
    write(
        "config.yaml", "languages: {zig: {extensions: [.zig], source: a.zig, run: [no-such-zig]}}"
    )
    (sound / "generators/lists.py").rename(sound / "generators/lists.zig")
    edit(sound / "generators/plan.yaml", "lists.py", "lists.zig")
    shutil.rmtree(sound / "data/secret")
    expect(
        verify(sound),
        ("skip", "generators/plan.yaml", "no-such-zig"),
        ("skip", "submissions", "not checked"),
    )


def test_an_invalid_input_is_not_the_reference_s_fault(sound):
    edit(sound / "generators/plan.yaml", "n=50", "n=51")
    edit(sound / "submissions/accepted/reference.py", "input()\n", "assert int(input()) <= 50\n")
    expect(verify(sound), ("error", "generators/plan.yaml", "N must be in 1..50"))
