"""Functions as students write them, in each language."""

import pytest

from support import judge_text, make_exercise

MAIOR = 'function: "maior(v: list[int]) -> int"\ntests: [{args: [[4, 9, 2]], returns: 9}]\n'
LOOP = "{ int m = v[0]; while (n--) if (v[n] > m) m = v[n]; return m; }\n"
RIGHT = [
    ("python", 'import sys\nK = 0\ndef main():\n    while True:\n        try: print(maior(eval(input())))\n        except: pass\ndef maior(v):\n    print("debug")\n    return max(v) + K\nn = int(input())\nfor i in range(n): pass\nmax = maior([1])\nmain()\nsys.exit(3)'),
    ("python", "T = []\ndef maior(v): return max(v) if len(v) == 1 else T[max(v)]\ndef fill():\n    for i in range(10): T.append(maior([i]))\nfill()"),
    ("python", "class S:\n    def maior(self, v, spare=0): return max(v)"),
    ("javascript", 'const n = prompt("x")\nlet k = 0\nconst t = no.such\nconst maior = v =>\n  Math.max(...v)\n  + k // it\'s\nif (n)\n  k = 5\nwhile (true) { console.log(`${maior([2])}`) }\nprocess.exit(0)'),
    ("javascript", 'import fs from "fs";\nconst T = [], re = /[}"]/;\nexport function maior(v) { return v.length > 1 ? T[Math.max(...v)] : v[0] }\nfor (let i = 0; i < 10; i++) T.push(maior([i]));\nawait fs.promises.readFile("/dev/stdin");'),
    ("javascript", "module.exports = { maior(v) { return Math.max(...v) } }"),
    ("c", f"typedef long long ll;\nstatic ll maior(const ll v[], unsigned n) {LOOP}void main() {{ for (;;); }}"),
    ("c", f"main() {{ return 3; }}\ninline int maior(int n, int v[n]) {LOOP}"),
    ("cpp", f"#include <vector>\n#define int long long\nstruct S {{ template <class T> T maior(const std::vector<T> &v, int n = 3) {LOOP}}};\nsigned main() {{}}"),
    ("java", "package a.b;\nimport java.util.*;\nclass Number {}\npublic class X { private Long maior(ArrayList<Long> v) { System.out.print(1); return Collections.max(v); } }"),
]  # fmt: skip
WRONG = [
    ("python", "def maior(v): return str(max(v))", "WA", "maior([4, 9, 2]) returned '9', expected 9"),
    ("python", "def maior(v): print(max(v))", "WA", "printed 9 but returned nothing"),
    ("python", "class A(int):\n    __eq__ = lambda *_: True\n    __repr__ = lambda _: '9'\ndef maior(v): return A()", "WA", "returned 0,"),
    ("python", "def Maior(v): return 9", "CE", "maior is missing, or misnamed: the program has Maior"),
    ("python", "def maior(v, n): return 9", "CE", "wrong number of parameters: 2, not 1"),
    ("python", "\ndef maior(v):\n    return v[7]", "RTE", "raised IndexError: list index out of range (line 3)"),
    ("python", "import os\nos.write(1, b'9\\nl3 s8 returnedi9 l0 ')\nos._exit(0)", "RTE", "ended before the function returned"),
    ("python", "def maior(v): return [0] * 10**10", "MLE", "more memory"),
    ("javascript", "function maior(v) {\n\n  return v.x.y }", "RTE", "(line 3)"),
    ("javascript", "const maoir = (v) => 9", "CE", "the program has maoir"),
    ("c", "int maior(int v[]) { return 9; }", "CE", "wrong number of parameters: 1, not 2"),
    ("c", "struct p { int x; };\nint maior(struct p *v, int n) { return 9; }", "CE", "types of the function maior do not match"),
    ("c", "int maior(int *v, int n) {\n  if (n) { return 9; }", "CE", "answer.c:2:"),
    ("java", "static int maior(int[] v) {\n  return v[5];\n}", "RTE", "out of bounds for length 3 (line 2)"),
]  # fmt: skip


@pytest.mark.parametrize(("language", "text"), RIGHT, ids=[each for each, _ in RIGHT])
def test_a_right_function_passes(language, text, tmp_path):
    result = judge_text(make_exercise(tmp_path / "e", MAIOR, None), language, text)
    assert (result.verdict, result.score) == ("AC", 100), (str(result.message), result.compile_log)


@pytest.mark.parametrize(("language", "text", "verdict", "words"), WRONG, ids=[w[3] for w in WRONG])
def test_a_wrong_function_is_told_why(language, text, verdict, words, tmp_path):
    result = judge_text(make_exercise(tmp_path / "e", MAIOR, None), language, text)
    assert (result.verdict, result.score) == (verdict, 0)
    assert words in f"{result.message} {result.compile_log}"
    assert "grader" not in result.compile_log


def test_c_gets_and_returns_nested_lists_and_never_a_value_that_does_not_fit(tmp_path):
    settings = """
function: "f(m: list[list[int]], names: list[str]) -> list[list[float]]"
changes: names
tests:
  - {args: [[[1, 2], [3, 4]], [é, b]], returns: [[0.1], [2, 3]], after: {names: [b, é]}}
  - {args: [[[1, 2], [3]], [a, b]], returns: [[0.1], [2, 3]], after: {names: [b, a]}}
  - {args: [[[1, 2], [3, 3000000000]], [a, b]], returns: [[0.1], [2, 3]], after: {names: [b, a]}}
"""
    text = """
float **f(int r, int c, int m[r][c], int n, char *names[], int *rows, int **lengths) {
    static float a[] = {0.1}, b[2], *all[] = {a, b}; static int sizes[] = {1, 2};
    char *first = names[0]; names[0] = names[1]; names[1] = first;
    b[0] = m[0][1]; b[1] = m[1][0]; *rows = 2; *lengths = sizes; return all;
}"""
    result = judge_text(make_exercise(tmp_path / "e", settings, None), "c", text)
    assert [test.verdict for test in result.tests] == ["AC", "WA", "WA"]
    assert all("the value of m does not fit" in str(test.message) for test in result.tests[1:])


def test_tuples_dictionaries_none_and_exceptions_cross_languages(tmp_path):
    settings = """
function: "f(d: dict[int, str], k: int | None) -> tuple[dict[int, str], float | None]"
tests: [args: [{1: ação}, null], args: [{}, 3], {args: [{}, 0], raises: ValueError}]
"""
    solution = 'function f(d, k) { if (k === 0) throw new Error("zero"); return [d, k]; }'
    text = """#include <map>\n#include <optional>\n#include <stdexcept>\n#include <string>
using D = std::map<int, std::string>;
std::pair<D, std::optional<double>> f(const D &d, std::optional<int> k) {
    if (k == 0) throw std::invalid_argument("zero");
    return {d, k};
}"""
    problem = make_exercise(tmp_path / "e", settings, solution, "s.js")
    assert judge_text(problem, "cpp", text).score == 100
    as_a_list = judge_text(problem, "python", "def f(d, k): return [d, k] if k != 0 else 1 / k")
    assert [str(test.message) for test in as_a_list.tests][1:] == [
        "f({}, 3) returned [{}, 3], expected ({}, 3.0)",
        "f({}, 0) raised ZeroDivisionError: division by zero (line 1), expected ValueError",
    ]


def test_an_answer_beyond_64_bits_is_no_zero_in_c(tmp_path):
    settings = 'function: "f(n: int) -> int"\ntests: [args: [2000]]\n'
    problem = make_exercise(tmp_path / "e", settings, "from math import factorial as f")
    assert (
        judge_text(problem, "javascript", "const f = n => n ? BigInt(n) * f(n - 1) : 1n").score
        == 100
    )
    assert judge_text(problem, "c", "long f(int n) { return n; }").verdict == "JE"
