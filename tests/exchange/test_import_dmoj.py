"""DMOJ problems, written here."""

import zipfile
from pathlib import Path

import pytest
import yaml

import grader
from grader.app.importing import import_problem
from grader.exchange.importing import name_matching
from support import judge_text, need, write

ONE_TEST = "test_cases: [{in: 0.in, points: 10}]\n"
# It passes an output that starts with "ok", and gives the share of the points that follows.
CHECKER = """from dmoj.result import CheckerResult
from dmoj.utils.unicode import utf8text

def check(output, answer, point_value, submission_source, word, **kwargs):
    verdict, share = utf8text(output).split()
    return CheckerResult(verdict == word, float(share) * point_value)
"""


def problem(settings, archived=None, **files):
    write("dmoj/init.yml", settings)
    write("dmoj/yes.out", "yes")
    for number in range(6):
        write(f"dmoj/{number}.in", f"{number}\n")
    for name, text in files.items():
        write(f"dmoj/{name.replace('_', '.')}", text)
    with zipfile.ZipFile("dmoj/data.zip", "w") as archive:
        for name, text in (archived or {}).items():
            archive.writestr(name, text)
    return Path("dmoj")


def imported(source, **options):
    made = import_problem(source, "made", jobs=1, progress=grader.Progress(), **options)
    return "\n".join(map(str, made.lost))


def printing(*outputs):
    return judge_text("made", "python", f"print({outputs}[int(input())])")


def test_batches_dependencies_and_pretests():
    source = problem(
        """out: yes.out
wall_time_factor: 5
pretest_test_cases: [{in: 0.in, points: 9}]
test_cases:
- {batched: [{in: 1.in}, {in: 2.in}], points: 20}
- {batched: [{in: 3.in}], points: 30, dependencies: [1]}
- {in: 4.in}
- {in: 5.in}
"""
    )
    with pytest.raises(grader.InputError, match=r"is a DMOJ package\. First run: grader import"):
        judge_text(source, "python", "")
    said = imported(source, time_limit=3)
    assert "assumed: 2048 MiB (--memory-limit)." in said and "ignored: wall_time_factor" in said
    result = printing("yes", "yes", "YES", "yes", "no", "\n yes")
    assert (result.score, result.max_score, result.limits.time_s) == (1, 52, 3)
    assert printing("no", *["yes"] * 5).score == 0


def test_tests_are_matched_in_the_archive_and_a_loose_file_wins():
    names = ("a.10.in", "a.10.out", "a.2.1.in", "a.2.1.out", "a.2.2.in", "a.2.2.out")
    settings = "archive: data.zip\ntest_cases: {case_points: [30, 70]}\n"
    imported(problem(settings, dict.fromkeys(names, "1\r2"), a_10_in="loose"))
    inputs = sorted(Path("made/data/secret").glob("*/*.in"))
    assert [path.read_bytes() for path in inputs] == [b"1\n2\n", b"1\n2\n", b"loose\n"]
    settings = [yaml.safe_load((path.parent / "test_group.yaml").read_text()) for path in inputs]
    assert [each["max_score"] for each in settings] == [30, 30, 70]


def test_a_pattern_that_never_ends(monkeypatch):
    monkeypatch.setattr(name_matching, "MAX_SECONDS", 1)
    source = problem("archive: data.zip\ntest_cases: {input_format: (a+)+b}", {"a" * 60: ""})
    with pytest.raises(grader.InputError, match="line 2: matching"):
        imported(source)


def test_a_python_checker_s_points_count_as_in_dmoj():
    settings = """checker: {name: mine.py, args: {word: ok}}
points: 100
test_cases:
- batched: [{in: 0.in}, {in: 1.in}]
- {batched: [{in: 2.in}], dependencies: [1], points: 1000}
- {in: 3.in, points: 10}
"""
    imported(problem(settings, mine_py=CHECKER))
    result = printing("ok 0.5", "ok 1", "ok 1", "no 0.1")
    assert (result.verdict, result.score) == ("WA", 50 + 1000 + 1)
    # A failed test keeps its points, but it ends its batch and fails a dependency.
    assert printing("ok 1", "no 0.5", "ok 1", "ok 0").score == 50
    assert printing("no 0.5", "ok 1", "ok 1", "ok 0").score == 0


def test_linecount_rejects_an_output_that_earns_part_of_the_points():
    checker = "checker: {name: linecount, args: {run_on_error: false}}\nout: two.out\n"
    imported(problem(checker + ONE_TEST, two_out="a\nb\n"))
    result = judge_text("made", "python", "print('a')")
    assert (result.verdict, result.score) == ("WA", 5)


def test_a_generator_and_bridged_checkers():
    generator = "import sys\nprint(sys.argv[1])\nprint('x' * 100_000, file=sys.stderr)"
    checker = """import sys
assert len(open(sys.argv[3]).read()) == 100_001
status, said = open(sys.argv[2]).read().split(" ", 1)
print(said, file=sys.stderr)
sys.exit(int(status))
"""
    settings = """generator: gen.py
points: 10
test_cases:
- {generator_args: [00], checker: {name: bridged, args: {files: c.py, type: testlib}}}
- {generator_args: [1], checker: {name: bridged, args: {files: [c.py], type: coci}}}
- {generator_args: [2], checker: {name: bridged, args: {files: c.py, lang: PY3}}}
"""
    imported(problem(settings, gen_py=generator, c_py=checker))
    assert Path("made/data/secret/01-tests/01.in").read_text() == "0\n"
    assert printing("7 points 3", "7 partial 1/4", "1 no").score == 5.5
    assert [test.verdict for test in printing("2 form", "0 ok", "2 form").tests] == [
        "WA",
        "AC",
        "JE",
    ]


@pytest.mark.parametrize(
    ("settings", "text"),
    [
        (
            "interactive: {files: talk.py}\n",
            "import sys\nprint(open(sys.argv[1]).read(), end='')\nsys.exit(input() != '1')",
        ),
        (
            "custom_judge: talk.py\n",
            """from dmoj.graders.interactive import InteractiveGrader
class Grader(InteractiveGrader):
    def interact(self, case, interactor):
        print("debugging", flush=True)
        interactor.writeln(int(case.input_data()))
        return interactor.readint(1, 1) == 1
""",
        ),
    ],
)
def test_a_dialogue_that_needs_no_flushing(settings, text):
    need("c")
    imported(problem(f"{settings}unbuffered: yes\n{ONE_TEST}", talk_py=text))
    program = '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", n + 1); scanf("%d", &n); }'
    assert judge_text("made", "c", program).score == 10
    unflushed = "import sys\nprint(int(sys.stdin.readline()) + 1)\nsys.stdin.readline()"
    assert judge_text("made", "python", unflushed).score == 10
    assert judge_text("made", "python", "print(input())").verdict == "WA"


def test_a_signature_grader_brings_its_header_and_hides_the_student_s_main():
    need("c")
    entry = '#include <stdio.h>\n#include "t.h"\nstatic int own;\nint main() { puts(say() + own); }'
    settings = f"signature_grader: {{entry: g.c, header: t.h}}\nout: yes.out\n{ONE_TEST}"
    imported(problem(settings, g_c=entry, t_h='#define WORD "yes"\nchar *say(void);'))
    program = "static int own = 1;\nchar *say(void) { return WORD; }\nint main() { return own; }"
    assert judge_text("made", "c", program).score == 10


@pytest.mark.parametrize(
    ("settings", "module", "cause"),
    [
        ("points: 1\n", "", "there are no tests"),
        ("test_cases: [{in: 9.in}]", "", "line 1: 9.in does not exist"),
        ("test_cases: [{in: ../../secret}]", "", "leads outside"),
        ("archive: /etc/passwd\n" + ONE_TEST, "", "leads outside"),
        ("test_cases: [{points: 0}]", "", "worth 0 points"),
        ("test_cases: [{points: -1}]", "", "must be a number"),
        ("test_cases: [{batched: [{batched: [{}]}]}]", "", "cannot hold another"),
        ("test_cases: [{batched: [{points: 1}, {points: 2}]}]", "", "differ in points"),
        ("test_cases: [{batched: [{}], dependencies: [1]}]", "", "earlier batch"),
        (
            "test_cases: [batched: [{}], {batched: [{}], points: 0, dependencies: [1]}, {}]",
            "",
            "of 0 points",
        ),
        ("test_cases+: '[{}]'", "", "Python code"),
        ("symlinks: {in.txt: /dev/stdin}\n" + ONE_TEST, "", "cannot be carried over"),
        ("checker: linecount\n" + ONE_TEST, "", "crashes or passes a limit"),
        ("checker: float\n" + ONE_TEST, "", "must be one of"),
        ("checker: {name: floats, args: {error_mode: x}}\n" + ONE_TEST, "", "error_mode"),
        ("interactive: {files: m.py, lang: PY2}\n" + ONE_TEST, "", "Python 3"),
        ("interactive: {files: m.py, args_format_string: '{0}'}\n" + ONE_TEST, "", "braces"),
        ("binary_data: yes\ntest_cases: [{in: m.py}]", "\0\r\n", "binary"),
        ("checker: m.py\n" + ONE_TEST, "print 1", "not valid Python 3"),
        (
            "checker: m.py\n" + ONE_TEST,
            "\nfrom dmoj.judgeenv import env",
            "line 2: it uses 'dmoj.judgeenv.env'",
        ),
        (
            "checker: m.py\n" + ONE_TEST,
            "def check(a, b, **k): k['execution_time']",
            "execution_time",
        ),
        (
            "checker: m.py\n" + ONE_TEST,
            "def check(a, b, submission_source): len(submission_source)",
            "submission_source",
        ),
        ("checker: m.py\n" + ONE_TEST, "check.run_on_error = True", "run_on_error"),
        (
            "custom_judge: m.py\n" + ONE_TEST,
            "class Grader(StandardGrader): pass",
            "InteractiveGrader",
        ),
    ],
)
def test_what_is_refused(settings, module, cause):
    with pytest.raises(grader.InputError, match=cause):
        imported(problem(settings, m_py=module))
    assert not Path("made").exists()
