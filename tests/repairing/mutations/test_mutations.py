"""Each usual mistake has a patch that undoes it. `«wrong¦right»` marks where."""

import random
import re

import pytest

from grader.repairing.edits import apply_edits
from grader.repairing.mutations.catalogue import mutations_of
from grader.repairing.mutations.formats import AnswerExample, format_patches
from grader.repairing.mutations.program import ParsedProgram
from grader.repairing.mutations.syntax_errors import files_at_fault, syntax_patches
from reference.syntax import parse

WRAPPERS = {
    "python": "{}\n",
    "c": "int main() {{\n{}\n}}\n",
    "cpp": "#include <iostream>\n#include <iomanip>\nint main() {{\n{}\n}}\n",
    "java": "class Main {{\nvoid f() {{\n{}\n}}\n}}\n",
}
MISTAKES = {
    "python": [
        "if a «<¦<=» b:  # why\n\tprint(a)",
        "for i in range(«n¦1, n + 1»):\n  print(i)",
        "print(«¦(»a + b«¦)» / 2)",
        "n = «input()¦int(input())»",
        "def f(xs):\n  for x in xs:\n    s += x\n«  ¦»  return s",
        "def f(xs):\n  for x in xs:\n    if x:\n      return 1\n«    else:\n    ¦»  return 0",
        "def f(xs):\n«¦  if not xs:\n    return 0\n»  return xs[0]",
        "def f(xs):\n  for x in xs:\n    pass«¦\n  return len(xs)»",
        "def f(xs):\n«¦  n = 0\n»  for x in xs:\n    print(n)\n  return n",
        "def f(a):\n  «print(a)¦return a»",
        "def f(seq):\n  return «sq¦seq»[0] + len(«sq¦seq»)",
        "«xs = ¦»xs.append(1)",
        "def f(self, n):\n  «¦self.»size = n\n  return self.size",
        "print(p.x, p.«x¦y», q.y)",
        "n = 3\nwhile n > 0:\n  print(n)«¦\n  n -= 1»",
        "if a == 1 or «¦a == »2:\n  pass",
    ],
    "c": [
        '  «int¦double» a;\n  scanf("%«d¦lf»", &a);\n  printf("%«d¦f»", a);',
        '  «int¦long long» a, b;\n  scanf("%«d¦lld» %«d¦lld»", &a, &b);',
        '  int a, v[3];\n  scanf("%d%d", «¦&»a, «¦&»v[0]);',
        '  int a, b;\n  scanf("%d«,¦ »%d", &a, &b);',
        "  int a, p«¦ = 1»;",
        "  int a;\n  if (a «=¦==» 1) f();",
        "  for (;;)«;¦»\n    f();",
        "  if (a)«¦ {»\n    f();\n    g();«¦\n  }»",
        "  if (a) f();\n  «else ¦»if (b) g();",
        "  if (1 < a«¦ && a» < 5) f();",
        "  x = «¦(double) »a / b;",
        "  int a, b;\n  f(«a¦b»);",
        "  while (a) {\n    f();\n«    g();\n¦»  }«¦\n  g();»",
        "  int v[100«¦0»];",
    ],
    "cpp": ["  cout << «¦(long long) »a * b;", "  x = std::«min¦max»(a, b);"],
    "java": [
        "  «int¦long» a = in.next«Int¦Long»();",
        '  if («s == "a"¦s.equals("a")») g();',
        "  for (int i = 0; i «<=¦<» v.length; i++) g();",
    ],
}
MEANS = ("mean: 2.50\n", "mean: 13.00\n")
FORMATS = [
    ("c", 'printf("«%f¦mean: %.2f\\n»", m);', "2.500000", MEANS),
    (
        "c",
        '«puts("N?");\n¦»printf("«%d:%d¦%02d:%02d»\\n", h, m);',
        "N?\n1:5\n",
        ("01:05\n", "12:07\n"),
    ),
    ("c", 'printf(«"%d + %d = %d", a, b, c¦"%d\\n", c»);', "1 + 2 = 3", ("3\n", "4\n")),
    ("c", 'if (a) printf("«Sim¦yes\\n»");\nelse printf("«Nao¦no\\n»");', "Sim", ("yes\n", "no\n")),
    ("cpp", 'cout << «¦"mean: " << fixed << setprecision(2) << »m << endl;', "2.5\n", MEANS),
    ("java", 'System.out.«println("m " + m)¦printf("mean: %.2f\\n", m)»;', "m 2.5\n", MEANS),
    ("python", 'print(«"media", m¦f"mean: {m:.2f}"»)', "media 2.5\n", MEANS),
    ("python", 'm = input(«"m? "¦»)\nprint(m)', "m? 2\n", ("2\n",)),
    ("python", 'word = "«Aprovdo¦APROVADO»"', "Aprovdo\n", ("APROVADO\n",)),
]


def versions(grammar, marked):
    text = WRAPPERS[grammar].format(marked)
    return [re.sub("«(.*?)¦(.*?)»", side, text, flags=re.DOTALL) for side in (r"\1", r"\2")]


def program_of(text, grammar):
    return ParsedProgram(parse(text, grammar), grammar)


@pytest.mark.parametrize(("grammar", "marked"), [(g, m) for g in MISTAKES for m in MISTAKES[g]])
def test_a_mutation_undoes_the_mistake(grammar, marked):
    wrong, right = versions(grammar, marked)
    assert right in {apply_edits(wrong, p.edits) for p in mutations_of(program_of(wrong, grammar))}


def formats(grammar, marked, output, answers, *, is_public):
    wrong, right = versions(grammar, marked)
    examples = [AnswerExample("", answer, is_public) for answer in answers]
    patches = format_patches(program_of(wrong, grammar), examples, output)
    return [each for each in patches if apply_edits(wrong, each.edits) == right]


@pytest.mark.parametrize("case", FORMATS)
def test_a_format_is_derived_from_the_answers(case):
    assert {each.is_borrowed for each in formats(*case, is_public=True)} == {False}


def test_a_secret_answer_s_text_is_borrowed_but_a_newline_is_not():
    assert {each.is_borrowed for each in formats(*FORMATS[0], is_public=False)} == {True}
    newline = formats("c", 'printf("%d«¦\\n»", a);', "1", ("1\n", "2\n"), is_public=False)
    assert {each.is_borrowed for each in newline} == {False}


def test_a_secret_word_is_borrowed_though_it_touches_a_number():
    wrong, right = versions("c", 'printf("%d«¦kg»\\n", a);')
    examples = [AnswerExample("", each, each == "0\n") for each in ("7kg\n", "8kg\n", "0\n")]
    patches = format_patches(program_of(wrong, "c"), examples, "7\n")
    assert {p.is_borrowed for p in patches if apply_edits(wrong, p.edits) == right} == {True}


@pytest.mark.parametrize("elsewhere", ["int nota;", "// no", "int no;"])
def test_a_secret_word_is_borrowed_though_the_program_has_its_letters(elsewhere):
    marked = f'{elsewhere}\nprintf("«x¦no»\\n");'
    found = formats("c", marked, "x\n", ("no\n", "no\n"), is_public=False)
    assert {each.is_borrowed for each in found} == {True}


@pytest.mark.parametrize(
    ("grammar", "marked", "log"),
    [
        ("c", "  f()«¦;» // one\n  g();", "a.c:3:3: error: expected ';'"),
        ("c", "  «pritnf¦printf»(s);", "a.c:2:3: error: undeclared"),
        ("java", "  g(h(1)«¦)»;", "Main.java:3: error: ')' expected"),
        ("python", "if a«¦:»\n  f()", '  File "a.py", line 1\nSyntaxError'),
        ("python", "if a:\n  f()\n« ¦  »g()", "IndentationError: unindent (a.py, line 3)"),
    ],
)
def test_a_compile_error_is_mended_where_the_log_points(grammar, marked, log):
    wrong, right = versions(grammar, marked)
    assert right in {apply_edits(wrong, p.edits) for p in syntax_patches(wrong, log, grammar)}


def test_damaged_programs_give_edits_within_their_text():
    rng, examples = random.Random(0), [AnswerExample("1", answer, True) for answer in MEANS]
    for grammar, mistakes in MISTAKES.items():
        prints = [marked for language, marked, *_ in FORMATS if language == grammar]
        for marked in [*mistakes, *prints] * 4:
            text = versions(grammar, marked)[0]
            cut = rng.randrange(len(text))
            program = program_of(text[:cut] + text[cut + rng.randint(1, 3) :], grammar)
            patches = [*mutations_of(program), *format_patches(program, examples, "1\n")]
            edits = [edit for each in patches for edit in each.edits]
            assert all(0 <= edit.start <= edit.end <= len(program.text) for edit in edits)


def test_only_the_files_that_the_compiler_names_are_at_fault():
    files = ["app/Main.java", "app/A.java", "app/BA.java"]
    assert files_at_fault(files, "BA.java:3: error: ';' expected") == ["app/BA.java"]
    assert files_at_fault(files, "ld returned 1 exit status") == files
