"""A teacher's mistake gets status 2, and a message with the file, the cause and the fix."""

import os
import shutil

import pytest

import grader
from support import PYTHON_SUM, Warnings, edit, make_problem, run, write

LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 12))


def error_message(problem, source=None, **options):
    with pytest.raises(grader.InputError) as error:
        grader.judge(problem, source or write("a.py", PYTHON_SUM), **options)
    return str(error.value)


def test_the_command_exits_2_and_prints_only_to_stderr():
    done = run("judge", "estoju", write("a.py", PYTHON_SUM), "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Did you mean 'estojo'?" in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("name: Sum", "name: [Sum", "line 3: this is not valid YAML"),
        ("  memory", "\tmemory", "line 5: this is not valid YAML"),
        ("memory", "memroy", "line 5: unknown key 'memroy'. Did you mean 'memory'?"),
        ("time_limit: 5", "time_limit: -1", "line 4: 'time_limit' must be a number"),
        ("time_limit: 5", "time_limit: 0,5", "decimal point"),
        ("time_limit: 5", "time_limit: .nan", "must be a number"),
        ("time_limit: 5", "time_limit: 1e999", "must be a number"),
        ("time_limit: 5", "time_limit: true", "must be a number"),
        ("time_limit: 5", "time_limit: [1]", "must be a single value"),
        ("  time_limit: 5\n  memory: 256\n  output: 1", "time_limit: 5", "belongs under 'limits:'"),
        ("256", "256MB", "with no unit"),
        ("output: 1", "memory: 1", "line 6: 'memory' appears twice"),
        ("2025-09", "2031-01", "must be one of 2025-09"),
        ("name: Sum", "type: scorng", "Did you mean 'scoring'?"),
        ("name: Sum", "type: [multi-pass, submit-answer]", "cannot be both multi-pass and"),
        ("name: Sum", "validation: custom", "needs an output validator"),
        ("name: Sum", "languages: [c, cpp]", "allows only: c, cpp"),
        ("name: Sum", "name: " + "[" * 99, "32 levels"),
        ("name: Sum", LAUGHS, "200000 values"),
        ("name: Sum", "name: &a [*a]", "no earlier anchor"),
        ("name: Sum", "name: \x07", "line 2: this is not valid YAML"),
        ("name: Sum", "#" * (1 << 20), "limit of 1024 KiB"),
    ],
    ids=lambda value: value[:20],
)
def test_in_problem_yaml(old, new, words, problem):
    edit(problem / "problem.yaml", old, new)
    message = error_message(problem)
    assert "problem.yaml" in message
    assert words in message


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("data/secret/2.in", "", "2.in has no answer. Add 2.ans"),
        ("data/secret/g/test_group.yaml", "", "1.in: this test is in no group"),
        ("data/secret/test_group.yaml", "output_validator_args: [exact]", "the flag 'exact'"),
        ("static_validator/check.py", "", "cannot judge a problem with static_validator"),
        ("grader.yaml", "allowances: {python: {time_factr: 2}}", "Did you mean 'time_factor'?"),
        ("problem.yaml", "- a list", "key: value"),
        ("../config.yaml", "limits: {memroy: 1}", "config.yaml, line 1: unknown key"),
        ("../config.yaml", "isolation: docker", "must be one of auto, namespaces"),
        ("../config.yaml", "languages: {lua: {source: a.lua}}", "'run' is missing"),
        ("../config.yaml", "languages: {c: {compile: gcc a.c}}", "must be a list"),
        ("../config.yaml", "languages: {c: {exception: '('}}", "not a regular expression"),
    ],
)
def test_in_other_files(file, text, words, problem):
    write(problem / file, text)
    assert words in error_message(problem)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("{}", "'max_score' is missing"),
        ("max_score: 101", "worth 101 points"),
        ("{max_score: 100, require_pass: secret/g}", "not an earlier group"),
    ],
)
def test_in_scoring(settings, words, tmp_path):
    problem = make_problem(tmp_path / "p", {"secret/g/1": ("", "")}, "type: scoring\n")
    write(problem / "data/secret/g/test_group.yaml", settings)
    assert words in error_message(problem)


def test_a_broken_problem_is_not_replaced_by_the_shipped_one():
    write("config.yaml", "format: 1")
    write("problems/estojo/problem.yml", "name: Mine")
    assert "problem.yml must be renamed" in error_message("estojo")


def test_a_misnamed_answer(problem):
    (problem / "data/secret/1.ans").rename(problem / "data/secret/1.out")
    assert "If 1.out is the answer" in error_message(problem)


def test_missing_tests(problem):
    assert "sample has no tests" in error_message(problem, samples_only=True)
    shutil.rmtree(problem / "data")
    assert "secret has no tests" in error_message(problem)


def test_a_link_out_of_the_package_or_in_a_loop(problem):
    link = problem / "data/secret/link"
    link.symlink_to(write("decoy", "x").resolve())
    assert "leads outside" in error_message(problem)
    link.unlink()
    link.symlink_to(".")
    assert "a link that loops" in error_message(problem)


def test_every_unusable_source_is_named_at_once(problem):
    os.mkfifo("pipe.c")
    os.mkdir("folder.c")
    sources = [
        "absent.c",
        "pipe.c",
        "folder.c",
        write("a.docx", b"PK"),
        write("big.c", " " * 131073),
    ]
    done = run("judge", problem, write("good.py", PYTHON_SUM), *sources)
    assert (done.returncode, done.stdout) == (2, "")
    assert all(str(source) in done.stderr for source in sources)
    assert "size limit of 128 KiB" in done.stderr


def test_the_size_limit_is_on_the_clean_text(problem):
    source = write("a.py", (PYTHON_SUM + "#").ljust(128 * 1024).encode("utf-16"))
    assert grader.judge(problem, source).verdict == "AC"


def test_a_missing_compiler_says_how_to_install_it(problem):
    done = run("judge", problem, write("a.pas", "begin end."), env={"PATH": "/absent"})
    assert done.returncode == 2
    assert "Pascal needs 'fpc'" in done.stderr
    assert "sudo apt install fp-compiler" in done.stderr


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ({"language": "pyhton"}, "Did you mean 'python'?"),
        ({"time_limit": float("nan")}, "--time-limit must be"),
        ({"memory_limit": 0}, "--memory-limit must be"),
        ({"workspace": "absent"}, "absent does not exist"),
        ({"jobs": 0}, "jobs must be"),
        ({"isolation": "docker"}, "must be one of"),
    ],
)
def test_in_options(option, words, problem):
    assert words in error_message(problem, **option)


def test_what_is_only_doubtful_is_a_warning(problem):
    edit(problem / "problem.yaml", "name: Sum", "nmae: Sum")
    edit(problem / "problem.yaml", "  time_limit: 5\n", "")
    write(problem / "grader.yaml", "allowances: {haskell: {}}")
    for name in (".DS_Store", "1.in:Zone.Identifier"):
        write(problem / "data/secret" / name, "")
    write("config.yaml", "theme: of another tool")
    progress = Warnings()
    assert grader.judge(problem, write("a.py", PYTHON_SUM), progress=progress).verdict == "AC"
    expected = [
        "config.yaml is ignored",
        "'nmae'",
        "'haskell'",
        "no time_limit",
    ]
    assert [word in seen for word, seen in zip(expected, progress.said, strict=True)] == [True] * 4


def test_yaml_numbers_mean_what_they_say(problem):
    edit(
        problem / "problem.yaml",
        "time_limit: 5\n  memory: 256",
        "time_limit: 25e-1\n  memory: 0100",
    )
    limits = grader.judge(problem, write("a.py", PYTHON_SUM)).limits
    assert (limits.time_s, limits.memory_mib) == (2.5, 100)
