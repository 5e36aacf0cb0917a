"""Polygon packages, written here around a stand-in for testlib."""

from pathlib import Path

import pytest
import yaml

import grader
from grader.app.importing import import_problem
from support import PYTHON_SUM, files_under, judge_text, need, run, run_json, write

# Imitates only testlib's interface: its arguments, messages and exit statuses.
TESTLIB = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { _ok, _wa, _pe, _fail };
static void quit(int status, const char *why) { fprintf(stderr, "%s\n", why); exit(status); }
static int number(FILE *file, int fault) { int n; if (fscanf(file, "%d", &n) != 1) quit(fault, "no number"); return n; }
static void quitp(int points) { fprintf(stderr, "points %d nearly\n", points); exit(7); }
static void partly(int n) { fprintf(stderr, "partially correct (%d) \n", n); exit(n); }
"""
CHECKER = """#include <testlib.h>
int main(int, char **argv) {
    int found = number(fopen(argv[2], "r"), _pe), right = number(fopen(argv[3], "r"), _fail);
    if (found == -4) quit(_fail, "the jury is wrong");
    if (found == -2) partly(2);
    if (found == -3) quitp(0);
    if (found == right + 1) quitp(5);
    quit(found == right ? _ok : _wa, "compared");
}"""
VALIDATOR = r"""#include "testlib.h"
int main(int argc, char **argv) {
    int most = 99, a = number(stdin, _fail);
    for (int i = 1; i < argc; i += 2) {
        if (!strcmp(argv[i], "--group") && !strcmp(argv[i + 1], "small")) most = 3;
        if (!strcmp(argv[i], "--testOverviewLogFileName"))
            fprintf(fopen(argv[i + 1], "w"), "\"first one\":%s\n", a == 1 ? " min-value-hit" : "");
    }
    quit(a > most ? _fail : _ok, "");
}"""
PYTHON_CHECKER = "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())"
WORDS = '<checker name="std::wcmp.cpp"/>'


def source(path, kind="python.3"):
    return f'<source path="{path}" type="{kind}"/>'


def solution(tag, name, kind="python.3", more=""):
    return f'<solution tag="{tag}">{source(f"solutions/{name}", kind)}{more}</solution>'


def package(tests="<test/>", *, assets=WORDS, solutions="", groups="", judging="", files=()):
    """Write a package, saved on Windows, whose test N adds N and 1. Generated tests are absent."""
    files = {"solutions/main.py": PYTHON_SUM, "files/testlib.h": TESTLIB} | dict(files)
    files.setdefault("statement-sections/portuguese/legend.tex", "Some $a$ e $b$.")
    for number, test in enumerate(tests.split("<test")[1:], 1):
        if "cmd=" not in test:
            files.setdefault(f"tests/{number:02}", f"{number} 1\n")
            files.setdefault(f"tests/{number:02}.a", f"{number + 1}\n")
    tools = "".join(f"<executable>{source(name)}</executable>" for name in files if "gen" in name)
    files["problem.xml"] = f"""\ufeff<?xml version="1.0" encoding="utf-8"?>
        <problem short-name="sum"><names><name language="portuguese" value="Adição"/></names>
        <judging {judging}><testset name="tests">
          <time-limit>2500</time-limit><memory-limit>268435456</memory-limit>
          <input-path-pattern>tests/%02d</input-path-pattern><tests>{tests}</tests><groups>{groups}</groups>
        </testset></judging><files><executables>{tools}</executables></files>
        <assets>{assets}<solutions>{solution("main", "main.py")}{solutions}</solutions></assets></problem>"""
    for name, text in files.items():
        if text is not None:
            write(f"package/{name}", text.replace("\n", "\r\n"))
    return Path("package")


def imported(folder):
    made = import_problem(folder, "made", jobs=1, progress=grader.Progress())
    return "\n".join(map(str, made.lost))


def judged(change, **options):
    text = f"a, b = map(int, input().split())\nprint({change})"
    return judge_text("made", "python", text, **options)


def scored(group, *points):
    return "".join(f'<test group="{group}" points="{each}"/>' for each in points)


def group(name, policy, *needs):
    listed = "".join(f'<dependency group="{other}"/>' for other in needs)
    return f'<group name="{name}" points-policy="{policy}"><dependencies>{listed}</dependencies></group>'


def test_named_files_carry_over_and_give_the_missing_answers():
    main = "print(sum(map(int, open('a.in').read().split())), file=open('a.out', 'w'))"
    files = {"solutions/main.py": main, "tests/01.a": None}
    imported(package(judging='input-file="a.in" output-file="a.out"', files=files))
    assert [path.read_text() for path in Path("made").glob("data/secret/*.ans")] == ["2\n"]
    assert judge_text("made", "python", main).verdict == "AC"


def test_a_checker_and_a_validator_run_unchanged():
    need("cpp")
    own_tests = '<testset><tests><test verdict="invalid" group="small"/></tests></testset>'
    extra = '<extra-tags><extra-tag group="small" tag="accepted"/></extra-tags>'
    imported(
        package(
            '<test sample="true" group="small" points="10"/>'
            + scored("small", 10)
            + scored("big", 20, 0),
            groups=group("small", "each-test") + group("big", "complete-group", "small"),
            assets=f"<checker>{source('files/c.cpp', 'cpp.g++17')}</checker><validators><validator>"
            f"{source('files/v.cpp', 'cpp.g++17')}{own_tests}</validator></validators>",
            solutions=solution("wrong-answer", "near.py", more=extra),
            files={
                "files/c.cpp": CHECKER,
                "files/v.cpp": VALIDATOR,
                "files/tests/validator-tests/01": "4 1\n",
                "solutions/near.py": "a = int(input()[0]); print(a + 1 + (a == 4))",
            },
        )
    )
    report = run_json("verify", "made")
    assert report["ok"], report
    assert [each["score"] for each in report["submissions"]] == [40, 25]
    [finding] = (each for each in report["findings"] if "bound" in each["message"])
    assert "first one reach its upper bound" in finding["message"]
    assert judged("a + b + 1").score == 15
    assert judged("-2").score == pytest.approx(0.8)  # Exit status 2 alone would mean WA.
    assert [judged(text).verdict for text in ("'x'", "-3", "-4")] == ["WA", "WA", "JE"]


def test_points_may_be_percentages_or_unbounded():
    checker = "import sys\nsys.stderr.write('points 25.0')\nsys.exit(7)"
    settings = {"assets": f"<checker>{source('c.py')}</checker>", "files": {"c.py": checker}}
    percent = 'treat-points-from-checker-as-percent="true"'
    imported(package(scored("", 8, 8), judging=percent, **settings))
    assert judged("0").score == 4
    Path("made").rename("before")
    assert "sum of what the checker gives" in imported(package("<test/><test/>", **settings))
    assert judged("0").score == 50


@pytest.mark.parametrize(
    ("partly", "right", "wrong"),
    [
        ("sys.stderr.write('partially correct (30)'); sys.exit(30); _pc(30)", ("AC", 200), 60),
        ("sys.stderr.write('points 30'); sys.exit(7)", ("JE", 0), 60),
    ],
)
def test_a_plain_ok_is_never_a_zero_where_tests_have_no_points(partly, right, wrong):
    checker = f"import sys\nif open(sys.argv[2]).read() != open(sys.argv[3]).read(): {partly}"
    tests = '<test sample="true"/><test/><test/>'
    imported(package(tests, assets=f"<checker>{source('c.py')}</checker>", files={"c.py": checker}))
    result = judged("a + b")
    assert (result.tests[0].verdict, (result.verdict, result.score)) == ("AC", right)
    assert judged("0").score == wrong


def test_a_checker_that_crashes_is_not_the_student_s_fault():
    checker = "import sys  # It once called quitp(1).\nint(open(sys.argv[2]).read())"
    imported(package(assets=f"<checker>{source('c.py')}</checker>", files={"c.py": checker}))
    assert (judged("2").score, judged("'x'").verdict) == (100, "JE")


def test_groups_keep_their_scores():
    imported(
        package(
            scored("late", 0, 50) + scored("early", 5, 15, 5) + scored("free", 25),
            groups=group("late", "complete-group", "early") + group("early", "each-test"),
        )
    )
    failing = {n: judged(f"a + b + (a == {n})").score for n in (0, 1, 3, 4, 6)}
    assert failing == {0: 100, 1: 50, 3: 45, 4: 35, 6: 75}


@pytest.mark.parametrize(
    ("points", "most", "said"), [((33.33,) * 3, 100, "rounded"), ((2.5, 7), 95, "10 times")]
)
def test_points_that_are_not_whole(points, most, said):
    assert said in imported(package(scored("", *points)))
    assert judged("a + b").score == most


def test_missing_tests_are_generated():
    many = "for n in (3, 4): print(n, 70, file=open(str(n), 'w'))"
    imported(
        package(
            '<test/><test cmd="gen 5  -7"/><test cmd="gen_many" from-file="3"/><test cmd="gen_many" from-file="4"/>',
            files={
                "files/gen.py": "import sys; print(*sys.argv[1:])",
                "files/gen_many.py": many,
                "tests/01.a": None,
            },
        )
    )
    data = files_under(Path("made/data/secret"))
    assert [data[f"0{n}.in"] for n in (1, 2, 4)] == [b"1 1\n", b"5 -7\n", b"4 70\n"]
    assert [data[f"0{n}.ans"] for n in (1, 2, 3)] == [b"2\n", b"-2\n", b"73\n"]


def test_an_interactor_gives_the_answers_and_is_followed_by_its_checker():
    interactor = (
        "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nsaid = input()\n"
        "if not said.isdigit(): sys.exit('not a number')\nprint('got', said, file=open(sys.argv[2], 'w'))"
    )
    imported(
        package(
            '<test sample="true"/><test/>',
            assets=f"<checker>{source('c.py')}</checker><interactor>{source('i.py')}</interactor>",
            files={
                "c.py": PYTHON_CHECKER,
                "i.py": interactor,
                "tests/02.a": None,
                "tests/01.a": "got 2\n",
                "statement-sections/portuguese/example.01": "1 1\n",
                "statement-sections/portuguese/example.01.a": "2\n",
            },
        )
    )
    assert Path("made/data/secret/02.ans").read_text() == "got 3\n"
    assert Path("made/data/sample/01.ans.statement").read_text() == "2\n"
    assert [judged(text).verdict for text in ("a + b", "a")] == ["AC", "WA"]
    assert "not a number" in str(judged("'x'").tests[0].message)


def test_tags_and_source_types():
    tags = {
        "p.py": ("presentation-error", "python.pypy3-64"),
        "old.py": ("accepted", "python.2"),
        "big.dpr": ("memory-limit-exceeded", "pas.dpr"),
        "Slow.java": ("time-limit-exceeded-or-accepted", "java21"),
        "either.cpp": ("time-limit-exceeded-or-memory-limit-exceeded", "cpp.gcc14-64-msys2-g++23"),
        "idle.py": ("do-not-run", "python.3"),
    }
    said = imported(
        package(
            solutions="".join(solution(tag, name, kind) for name, (tag, kind) in tags.items()),
            files={f"solutions/{name}": "" for name in tags},
        )
    )
    assert "idle.py was left out" in said
    files = files_under(Path("made/submissions"))
    assert yaml.safe_load(files.pop("submissions.yaml")) == {
        "accepted/main.py": {"model_solution": True},
        "accepted/old.py": {"language": "python2"},
        "wrong_answer/p.py": {"language": "pypy"},
        "accepted_or_slow": {"permitted": ["AC", "TLE"]},
    }
    assert {"run_time_error/big.pas", "accepted_or_slow/Slow.java", "brute_force/either.cpp"} < {
        *files
    }


def test_a_statement_becomes_markdown_or_stays_latex():
    folder = package(files={"statement-sections/portuguese/input.tex": r"\textbf{Dois} n\'umeros."})
    done = run("import", folder, "first")
    assert "Limits: 2.5 s and 256 MiB." in done.stdout
    text = Path("first/statement/problem.pt-BR.md").read_text()
    assert text == "Some $a$ e $b$.\n\n## Entrada\n\n**Dois** números.\n"
    write(
        folder / "statement-sections/portuguese/notes.tex", r"\begin{tikzpicture}\end{tikzpicture}"
    )
    assert "tikzpicture" in imported(folder)
    assert "Dois" in Path("made/statement/problem.pt-BR.tex").read_text()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("<judging ", '<judging input-file="../sum.in"', "the file ../sum.in"),
        ("<judging ", '<judging run-count="2"', "run-count=2"),
        ("tests/%02d", "../decoy%d", "leads outside"),
        ("solutions/main.py", "../decoy1", "leads outside"),
        ("tests/%02d", "tests/%s", "must be like"),
        ("<problem ", '<!DOCTYPE p [<!ENTITY a "b">]><problem ', "DOCTYPE"),
        ("<names>", "<a>" * 40, "32 levels"),
        ("</problem>", "", "not well-formed"),
        ("2500", "soon", "must be a number"),
        ("<test/>", "<test/><test/>", "this test is missing"),
        ("<test/>", '<test/><test cmd="nobody"/>', "no generator 'nobody'"),
        ("<test/>", '<test/><test cmd="gen"/>', "Test 2 cannot be made"),
        (WORDS, f"<checker>{source('files/gen.py', 'pas.fpc')}</checker>", "Port it"),
    ],
)
def test_a_refusal_leaves_nothing(old, new, said):
    decoy = write("decoy1", "1 1\n").absolute()
    path = package(files={"files/gen.py": f"print(open('{decoy}').read())"}) / "problem.xml"
    write(path, path.read_text().replace(old, new))
    with pytest.raises(grader.InputError, match=said):
        import_problem("package", "deep/made", jobs=1, progress=grader.Progress())
    assert sorted(each.name for each in Path().iterdir()) == ["decoy1", "package"]


def test_groups_that_depend_on_one_another():
    circle = group("a", "each-test", "b") + group("b", "each-test", "a")
    with pytest.raises(grader.InputError, match="depend on one another"):
        imported(package(scored("a", 1) + scored("b", 1), groups=circle))
