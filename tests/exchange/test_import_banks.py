"""Importing CodeRunner's banks, and folders of many problems."""

import base64
import shutil
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

import grader
from grader.app.importing import import_problem
from grader.model.errors import InputError
from grader.workspace.folders import find_problems, known_problems, open_workspace, problem_named
from support import PYTHON_SUM, c_program, make_exercise, make_problem, read_problem, run, write

SUMS = [("1 2", "3", 'useasexample="1"'), ("-4 1", "-3", 'mark="3.0000"')]
ABS = "print(abs(sum(map(int, input().split()))))"


def attached(name, data):
    return (
        f'<file name="{name}" path="/" encoding="base64">{base64.b64encode(data).decode()}</file>'
    )


def question(name="Soma", tests=SUMS, code="", text="Some.", images="", files="", **options):
    options = {"coderunnertype": "python3", "answer": PYTHON_SUM} | options
    cases = "".join(
        f"<testcase {attributes}><testcode><text>{code}</text></testcode><stdin><text>{given}</text>"
        f"</stdin><expected><text>{escape(wanted)}</text></expected></testcase>"
        for given, wanted, attributes in tests
    )
    return (
        f'<question type="coderunner"><name><text>{name}</text></name><questiontext format="html">'
        f"<text>{escape(text)}</text>{images}</questiontext>"
        + "".join(f"<{key}>{escape(str(value))}</{key}>" for key, value in options.items())
        + f"<testcases>{cases}{files}</testcases></question>"
    )


def imported(source):
    return import_problem(source, "made", jobs=1, progress=grader.Progress())


def bank(*questions):
    return imported(write("bank.xml", f"<quiz>{''.join(questions)}</quiz>"))


def score(name, program, file="a.py"):
    return grader.judge(f"made/grader.yaml:{name}", write(file, program), jobs=1).score


def test_marks_examples_limits_and_all_or_nothing():
    made = bank(
        question(allornothing=0, cputimelimitsecs=3, memlimitmb=200), question(defaultgrade="2.50")
    )
    assert made.names == ("soma", "soma-2")
    assert [score(name, ABS) for name in made.names] == [25, 0]
    assert score("soma-2", PYTHON_SUM) == 100
    problem = read_problem("made/grader.yaml:soma")
    assert (problem.limits.time_limit, problem.limits.memory) == (3, 200)
    assert [test.name for test in problem.exercise.tests] == ["sample/1", "secret/1", "secret/2"]
    assert "weights: {soma-2: 2.5}" in str(made.lost[0])


def test_a_randomised_question_is_fixed_at_one_variant():
    made = bank(
        question(
            name="Soma {{ n }}",
            text="Add {{ n }}",
            tests=[("1", "{{ n + 1 }}", "")],
            answer="print(int(input()) + {{ QUESTION.parameters.n }})",
            templateparams='{"n": {{ random(100, 999) }} }',
            twigall=1,
            hoisttemplateparams=1,
        )
    )
    n = Path("made/soma.md").read_text().split()[-1]
    assert [score("soma", f"print({n} + {more})") for more in (1, 2)] == [100, 0]
    assert "the same variant" in str(made.lost[0])


def test_input_is_echoed_where_the_type_says_so():
    answer = 'print("Oi,", input("Nome? "))'
    bank(
        question(
            tests=[("Ana", "Nome? Ana\nOi, Ana", "")],
            coderunnertype="python3_w_input",
            answer=answer,
        )
    )
    assert [score("soma", answer), score("soma", 'print("Oi,", input())')] == [100, 0]


def test_the_other_graders():
    near = question(
        "near", [("", "A  b\n\nc", "")], grader="NearEqualityGrader", answer='print("a b\\nC")'
    )
    regex = question(
        "regex", [("", "^b.c$\n", "")], grader="RegexGrader", answer='print("a\\nb\\nc")'
    )
    assert bank(near, regex).names == ("near", "regex")
    assert [score("near", 'print("a b c")'), score("regex", 'print("ab c")')] == [0, 0]


def test_c_keeps_its_flags_and_support_files():
    answer = c_program('printf("%d", fgetc(fopen("d.txt", "r")) + ONE);', '#include "one.h"')
    files = attached("one.h", b"#define ONE 1\n") + attached("d.txt", b"A")
    assert bank(
        question(tests=[("", "66", "")], coderunnertype="c_program", answer=answer, files=files)
    ).names
    assert score("soma", c_program('int unused; puts("66");'), "a.c") == 0
    exercise = read_problem("made/grader.yaml:soma").exercise
    assert (sorted(exercise.support_files), exercise.published_files) == (["d.txt", "one.h"], {})


@pytest.mark.parametrize(
    "text",
    [
        " a",
        "a \n\n",
        "007",
        "~",
        "a\\n",
        "“a”",
        "a\tb",
        "\xa0",
        "# a\n  b",
        "x" * 999,
        "a #1",
        "1.in",
    ],
    ids=lambda text: ascii(text[:9]),
)
def test_test_data_is_kept_to_the_byte(text):
    bank(question(tests=[(text, text, "")], answer=""))
    [test] = read_problem("made").exercise.tests
    assert test.input == test.output == (text.removesuffix("\n") + "\n").encode()


def test_the_statement_becomes_markdown():
    html = (
        r'<p>R$ 5 e <b>\(a_1\)</b></p><pre>a<br> *</pre><img src="@@PLUGINFILE@@/f%20g.png" alt="f">'
        '<img src="https://example.org/x.png"><script>alert(1)</script>'
    )
    made = bank(question(text=html, images=attached("f g.png", b"PNG")))
    assert (
        Path("made/soma.md").read_text()
        == "# Soma\n\nR\\$ 5 e **$a_1$**\n\n```\na\n *\n```\n\n![f](soma-1-f_g.png)\n"
    )
    assert read_problem("made").exercise.statement_files["soma-1-f_g.png"] == b"PNG"
    assert "example.org/x.png" in str(made.lost[0])


@pytest.mark.parametrize(
    "html",
    ['<table><tr><td colspan="²">', '<ol start="²"><li>', "<div>" * 3000, "<![x ]>"],
    ids=lambda html: html[:6],
)
def test_a_statement_that_the_converter_chokes_on_keeps_its_text(html):
    bank(question(text=f"{html}Some.", answer=""))
    assert "Some." in Path("made/soma.md").read_text()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"code": "print(len(__student_answer__))"}, "reads the student's source"),
        (
            {"coderunnertype": "java_class", "template": "{{ STUDENT_ANSWER | upper }}"},
            "template of its own",
        ),
        ({"acelang": "cs", "template": "print(len(student_answer))"}, "template of its own"),
        ({"coderunnertype": "sql"}, "its type, sql"),
        ({"template": "import os\n{{ STUDENT_ANSWER }}"}, "template of its own"),
        ({"template": "{{ STUDENT_ANSWER }}\nmain()"}, "template of its own"),
        ({"twigall": 1, "text": "Print {{ n }}"}, "Twig"),
        ({"grader": "TemplateGrader"}, "TemplateGrader"),
        ({"sandboxparams": '{"runargs": ["x"]}'}, "runargs"),
        ({"answer": ABS}, "does not give the answer"),
        ({"tests": [("1", "1", 'mark="nan"')]}, "not a number"),
        ({"files": attached("../x", b"")}, "cannot be called"),
        ({"files": '<file name="x">é</file>'}, "damaged"),
    ],
)
def test_a_question_that_would_be_graded_otherwise_is_listed(options, reason):
    made = bank(question("Other", **options), question(answer=""))
    assert made.names == ("soma",)
    [note] = map(str, made.left_out)
    assert note.startswith("Other: ")
    assert reason in note


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('<!DOCTYPE quiz [<!ENTITY a "b">]><quiz>&a;</quiz>', "DOCTYPE"),
        ("<quiz><question>", "well-formed"),
        ("<html/>", "not a question bank"),
        ('<quiz><question type="essay"/></quiz>', "essay"),
    ],
)
def test_a_bad_bank_leaves_nothing(text, said):
    with pytest.raises(InputError, match=said):
        imported(write("bank.xml", text))
    assert not Path("made").exists()


@pytest.mark.parametrize("source", ["contest", "contest.zip"])
def test_one_bad_item_of_many_stops_no_other(source):
    shutil.make_archive("contest/A", "zip", make_problem(Path("a")))
    write("contest/notes/read.txt", "")
    write("contest/B.zip", "damaged")
    write("contest/C/1.in", "1 2\n")
    write("contest/C/1.out", "3\n")
    write("contest/week1/ex/vpl_evaluate.cases", "input = 1 2\noutput = 3")
    make_exercise(Path("contest/week2/ex"), "tests: [{input: 1 2}]")
    write("contest/bank.xml", f"<quiz>{question()}</quiz>")
    shutil.make_archive("contest", "zip", "contest")
    done = run("import", source, "made")
    assert done.returncode == 0
    assert "found in them: notes." in done.stdout
    assert "B.zip" in done.stdout.partition("Not imported")[2]
    made = sorted(Path("made").iterdir())
    assert [path.name for path in made] == ["A", "C", "bank", "week1-ex", "week2-ex"]
    program = write("a.py", PYTHON_SUM)
    assert {grader.judge(path, program, jobs=1).verdict for path in made} == {"AC"}


def test_a_folder_of_imported_problems_works_as_a_list():
    run("init", ".")
    write("bank/ex10.cases", "input = 1 2\noutput = 3")
    make_exercise(Path("bank/ex2"), "tests: [{input: 1 2}]")
    write("bank/week/grader.yaml", "exercises: {a: {tests: [{input: 1 2, output: 4}]}}")
    assert run("import", "bank", "problems/made").returncode == 0
    names = [name for name in known_problems(Path.cwd()) if name.startswith("made")]
    assert names == ["made:ex2", "made:ex10", "made:week:a"]
    workspace = open_workspace(Path(), grader.Progress())
    assert [problem_named(workspace, name) for name in names] == find_problems(workspace, "made")
    program = write("a.py", PYTHON_SUM)
    assert [grader.judge(name, program, jobs=1).verdict for name in names] == ["AC", "AC", "WA"]
    assert "made:ex2" in run("judge", "made", "a.py").stderr
    run("export", "made", "--format=icpc", "--out=zips")
    assert {path.name for path in Path("zips").iterdir()} == {"ex2.zip", "week-a.zip"}
    write("problems/made/other/1.in", "")  # It must not go ungraded in silence.
    assert "made" in known_problems(Path.cwd())


@pytest.mark.parametrize(
    ("folders", "names"), [("A B", ("A", "B")), ("1 2", ()), ("subtask1 subtask2", ()), ("x", ())]
)
def test_folders_of_bare_tests_are_problems_or_subtasks(folders, names):
    for number, folder in enumerate(folders.split()):
        write(f"given/{folder}/1.in", f"{number}\n")
        write(f"given/{folder}/1.out", f"{number}\n")
    assert imported("given").names == names


def test_a_function_question_keeps_its_includes_hiding_and_starter():
    shown = question(
        coderunnertype="c_function",
        code='printf("%d", size("abc"))',
        tests=[("", "3", 'hiderestiffail="1"'), ("", "3", "")],
        answer="int size(char *s) { return strlen(s); }",
        answerpreload="int size(char *s) {}",
    ).replace("</expected>", "</expected><display><text>SHOW</text></display>")
    printed = question(
        name="Repr",
        code="f()",
        tests=[("", "'a'", "")],
        answer="def f(): return 'a'",
        template="{{ STUDENT_ANSWER }}\nprint(repr({{ TEST.testcode }}))",
    )
    assert bank(shown, printed).names == ("soma", "repr")
    exercise = read_problem("made/grader.yaml:soma").exercise
    assert [test.name for test in exercise.tests] == ["sample/1", "secret/1", "secret/2"]
    assert exercise.starters == {"c": "int size(char *s) {}"}
    assert score("repr", "def f(): return 'b'") == 0
