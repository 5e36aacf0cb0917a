import ast
import subprocess
from difflib import SequenceMatcher
from itertools import pairwise, permutations
from pathlib import Path

import pytest

from grader.repairing.alignment.differences import changed_lines
from grader.repairing.alignment.patches import Donors
from grader.repairing.edits import Edit, apply_edits
from reference.syntax import parse

PROBLEMS = Path(__file__).parents[3] / "problems"


def patches(grammar, wrong, *donors):
    roots = [parse(donor, grammar) for donor in donors]
    return [*Donors(roots, grammar).patches(parse(wrong, grammar))]


def mended(grammar, wrong, *donors):
    return [apply_edits(wrong, patch.edits) for patch in patches(grammar, wrong, *donors)]


def main(body, top=""):
    return f"{top}int main() {{\n{body}\n}}\n"


def java(body, top=""):
    return f"{top}class Main {{\n  public static void main(String[] args) {{\n{body}\n  }}\n}}\n"


# The grammar, the wrong program, a donor, and the first patch's change as (old, new).
FIRST_PATCHES = {
    "an operator, seen in a mirror": (
        "python",
        "def f(x, seq):\n  for i in range(len(seq)):\n    if x<seq[i]:\n      return i\n",
        "def f(v, a):\n for k in range(0, len(a)):\n  if a[k] >= v:\n   return k\n",
        ("x<seq", "x<=seq"),
    ),
    "an element loop against an index loop": (
        "python",
        "def f(a):\n    s = 0\n    for i in range(len(a)):\n        s += a[i]\n    return s\n",
        "def f(v):\n    t = 0\n    for x in v:\n        t = t + x * x\n    return t\n",
        ("s += a[i]", "s = s + a[i] * a[i]"),
    ),
    "an index loop against an element loop": (
        "python",
        "def f(v):\n    for x in v:\n        print(x)\n",
        "def f(a):\n    for i in range(len(a)):\n        print(a[i] + 1)\n",
        ("(x)", "(x + 1)"),
    ),
    "a guard, with tabs and CRLF, and without the donor's comments": (
        "python",
        "def f(a):\r\n\treturn a[0]",
        'def f(v):\n  """Mine."""\n  if not v:  # mine\n    # mine\n    return 0\n  return v[0]\n',
        ("\treturn a[0]", "\tif not a:\r\n\t\treturn 0\r\n\treturn a[0]"),
    ),
    "an import": (
        "python",
        "n = int(input())\nprint(n / 2)\n",
        "import os\nfrom math import ceil\nk = int(input())\nprint(ceil(k / 2))\n",
        (
            "n = int(input())\nprint(n / 2",
            "from math import ceil\nn = int(input())\nprint(ceil(n / 2)",
        ),
    ),
    "a return moved out of a loop": (
        "python",
        "def f(a):\n  for x in a:\n    if x:\n      return 1\n    else:\n      return 0\n",
        "def f(a):\n  for x in a:\n    if x:\n      return 1\n  return 0\n",
        ("    else:\n      return 0", "  return 0"),
    ),
    "the first branch of a chain": (
        "python",
        "def f(a):\n  if a is None:\n    return 9\n  else:\n    print(a)\n    return a + 1\n",
        "def f(a):\n  print(a)\n  return a + 1\n",
        ("  if a is None:\n    return 9\n  else:\n    print(a)\n    ", "  print(a)\n  "),
    ),
    "a helper that the student forgot": (
        "python",
        "def f(a):\n  return twice(a)\n",
        "def twice(n):\n    # mine\n    return 2 * n\ndef f(b):\n    return twice(b)\n",
        ("def f", "def twice(n):\n  return 2 * n\ndef f"),
    ),
    "for against while": (
        "c",
        main("  int i = 0, n;\n  read(&n);\n  while (n > i) {\n    put(i);\n    i = i + 1;\n  }"),
        main("  int m;\n  read(&m);\n  for (int k = 0; k <= m; ++k) put(k);"),
        ("n > i", "n >= i"),
    ),
    "a first value": (
        "c",
        main("  int x, sum;\n  while (read(&x)) sum += x;\n  put(sum);"),
        main("  int t = 0;\n  int v;\n  while (read(&v)) t += v;\n  put(t);"),
        ("sum;\n  while", "sum = 0;\n  while"),
    ),
    "braces for a second statement, in the student's style": (
        "c",
        "int f(int n)\n{\n  while (n)\n    put(n);\n}\n",
        "int f(int k) { while (k) { put(k); k--; } }",
        ("    put(n);\n", "  {\n    put(n);\n    n--;\n  }\n"),
    ),
    "an include, and a macro's value": (
        "c",
        main("  int n;\n  put(n);", "#include <stdio.h>\n"),
        main("  int n;\n  put(pow(n, K));", "#include <math.h>\n#include <time.h>\n#define K 3\n"),
        (
            ">\nint main() {\n  int n;\n  put(n",
            ">\n#include <math.h>\nint main() {\n  int n;\n  put(pow(n, 3)",
        ),
    ),
    "a new variable": (
        "c",
        "void f(int a, int b) {\n  a = b;\n  put(a, b);\n}\n",
        "void f(int x, int y) {\n  int t;\n  t = x;\n  x = y;\n  y = t;\n  put(x, y);\n}\n",
        ("  a = b;\n", "  int t;\n  t = a;\n  a = b;\n  b = t;\n"),
    ),
    "brackets that precedence needs": (
        "c",
        "int f(int a, int b) { return 2 * a; }",
        "int f(int x, int y) { return 2 * (x + y); }",
        ("2 * a", "2 * (a + b)"),
    ),
    "a wider type": (
        "cpp",
        main("  int s = 0;\n  for (int x : v) s += x;\n  std::cout << s;"),
        main("  long long t = 0;\n  for (int e : v) t += e;\n  cout << t;"),
        ("int s", "long long s"),
    ),
    "the body of a loop that a macro makes": (
        "cpp",
        main("  int s = 0;\n  rep(i, 9) {\n    s += i;\n  }", "#define rep(i, n) for (;;)\n"),
        main("int t = 0;\nrep(i, 9) {\nt += i;\nput(t);\n}", "#define rep(i, n) for (;;)\n"),
        ("i;\n  }", "i;\n    put(s);\n  }"),
    ),
    "a call and its import": (
        "java",
        java("    int[] a = read();\n    System.out.println(a[0]);"),
        java(
            "int[] v = read(); Arrays.sort(v); System.out.println(v[0]);", "import java.util.*;\n"
        ),
        (
            "class Main {\n  public static void main(String[] args) {\n    int[] a = read();\n",
            "import java.util.*;\nclass Main {\n  public static void main(String[] args) {\n"
            "    int[] a = read();\n    Arrays.sort(a);\n",
        ),
    ),
    "a branch in a chain": (
        "java",
        java("    if (p()) {\n      f(1);\n    }\n    else {\n      g();\n    }"),
        java("if (p()) f(1); else if (q(2)) h(2, 3); else g();"),
        ("    else {", "    else if (q(2)) {\n      h(2, 3);\n    }\n    else {"),
    ),
}


@pytest.mark.parametrize("case", FIRST_PATCHES)
def test_the_first_patch_is_the_difference_in_the_students_own_words(case):
    grammar, wrong, donor, (old, new) = FIRST_PATCHES[case]
    assert old in wrong
    assert mended(grammar, wrong, donor)[0] == wrong.replace(old, new)


def test_a_program_that_differs_only_in_names_and_style_gets_no_patch():
    one = main("  int i, n = 9;\n  for (i = 0; i < n; i++) { if (i == 2) put((i)); }")
    other = main("  int m = 9, k = 0;\n  while (m > k) { if (2 == k) put(k); k += 1; }")
    assert patches("c", one, other) == []


def test_only_a_patch_that_adds_nothing_is_not_borrowed():
    found = patches("python", "print('n?')\nn = input()\nprint(n)\n", "k = input()\nprint(k, k)\n")
    assert {patch.is_borrowed for patch in found} == {False, True}
    assert all(p.is_borrowed == any(edit.text for edit in p.edits) for p in found)


def test_what_many_donors_share_comes_first():
    donors = ["a = input()\nprint(a * 3)", "b = input()\nprint(b * 2)", "c = input()\nprint(c * 2)"]
    for order in permutations(donors):
        assert mended("python", "n = input()\nprint(n * 5)", *order)[0].endswith("(n * 2)")


def test_differences_come_alone_in_pairs_and_all_at_once():
    found = patches("python", "a(1)\nb(1)\nc(1)\nd(1)\ne(1)\n", "a(2)\nb(2)\nc(2)\nd(2)\ne(2)\n")
    assert {len(patch.edits) for patch in found} >= {1, 2, 3, 5}


def test_a_variable_is_not_used_before_it_is_declared():
    wrong = main("  put(1);\n  int n = get();\n  show(n);")
    donor = main("  int k = get();\n  put(k);\n  show(k);")
    assert not any("put(n);\n  int n" in text for text in mended("c", wrong, donor))


@pytest.mark.parametrize(
    "odd",
    [
        "",
        "x = " + "(" * 5000 + "1" + ")" * 5000,
        "def f(:\n  if\n else: ]",
        "if a:\nb = 1\n",
        "x = 1\n" * 9000,
    ],
)
def test_a_program_that_is_empty_broken_or_huge_raises_nothing(odd):
    plain = "def f(a):\n  return a\n"
    assert plain not in mended("python", plain, odd)
    assert odd not in mended("python", odd, plain)


def test_a_language_without_alignment_gets_no_patch():
    assert patches("javascript", "f(1)", "f(2)") == []


def shipped(problem, suffix):
    return [
        path.read_text() for path in sorted((PROBLEMS / problem).glob(f"submissions/*/*{suffix}"))
    ]


def test_patches_between_shipped_python_programs_parse_and_do_not_overlap():
    texts = shipped("estojo", ".py")
    roots = [parse(text, "python") for text in texts]
    donors, count = Donors(roots, "python"), 0
    for root in roots[:3]:
        for patch in donors.patches(root):
            assert all(one.end <= other.start for one, other in pairwise(patch.edits))
            ast.parse(apply_edits(root.source, patch.edits))
            count += 1
    assert count > 50


def test_patches_between_shipped_c_programs_compile(tmp_path):
    wrong, *donors = shipped("estojo", ".c")
    texts = mended("c", wrong, *donors)[:8]
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.c").write_text(text)
    assert len(texts) == 8
    subprocess.run(["gcc", "-fsyntax-only", *tmp_path.iterdir()], check=True)


@pytest.mark.parametrize(
    "edits",
    [
        [Edit(0, 1, "x")],
        [Edit(0, 1, "x"), Edit(2, 3, "y")],
        [Edit(0, 1, "x"), Edit(4, 5, "y")],
        [Edit(4, 4, "new\n")],
        [Edit(4, 8, "")],
        [Edit(4, 8, "x\ny\n")],
        [Edit(0, 4, ""), Edit(11, 11, "\nnew")],
    ],
)
def test_lines_are_counted_as_a_line_diff_counts_them(edits):
    source = "a b\nc d\ne f"
    matcher = SequenceMatcher(None, source.splitlines(), apply_edits(source, edits).splitlines())
    changes = [(j - i, n - m) for tag, i, j, m, n in matcher.get_opcodes() if tag != "equal"]
    assert changed_lines(source, edits) == sum(map(max, changes))
