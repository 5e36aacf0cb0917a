"""Uses that lie in another file, in a string that is evaluated, or under another name."""

from pathlib import Path

import pytest

from grader.judging.rules.breaches import breaches_of
from grader.problem.rules import read_rules
from grader.storage.yamlfile import parse_yaml
from reference.syntax.survey import survey_files

LANGUAGES = {".py": "python", ".js": "javascript", ".c": "c", ".cpp": "cpp", ".java": "java"}
OWN_SORT = "def sort(v): return sort(v[1:]) if v else v"
JAVA_MAIN = "class Main { public static void main(String[] a) { %s } }"
JAVA_SORT = "public class Util { public static void sort(int n) { sort(n); } }"


def breaches(rules, files):
    language = LANGUAGES[Path(next(iter(files))).suffix]
    read = read_rules(parse_yaml(rules, Path("grader.yaml")))
    return breaches_of(read, survey_files(files, language), language)


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("sorted", "v = []\neval('sorted(v)')", 2),
        ("sorted", "exec('''\nv = []\nv = sorted(v)\n''')", 3),
        ("sorted", "eval(f'sorted({input()})')", 1),
        ("sorted", "eval('sor' + 'ted(%s)' % input())", 1),
        ("sorted", "eval('sorted({})'.format(input()))", 1),
        ("sorted", "eval('eval(\"\\x73orted\")')([])", 1),
        ("sorted", "code = 'sorted([])'\neval(code)", 1),
        ("sorted", "f = getattr(__builtins__, 'sorted')", 1),
        ("sorted", "f = __builtins__.__dict__['sorted']", 1),
        ("sorted", "f = vars(__import__('builtins'))['sorted']", 1),
        ("sort", "def f(v):\n g = getattr(v, 'sort')\n g()", 2),
        ("sort", "import operator\noperator.methodcaller('sort')([])", 2),
        ("sort", "[].__getattribute__('sort')()", 1),
        ("math.sqrt", "m = __import__('math')\nf = getattr(m, 'sqrt')", 2),
        ("math.sqrt", "import sys\nsys.modules['math'].sqrt(2)", 2),
        ("import math", "exec('import math')", 1),
        ("loops", "exec('for i in []:\\n pass')", 1),
        ("sum", "sum = 1\nprint(eval('sum + 1'))", None),
        ("sum", "print(eval(input('sum(v)')), eval('\"sum\"'), {'sum': 1}['sum'])", None),
        ("sum", "def eval(text): pass\neval('sum(1)')", None),
        ("max", "class A: max = 1\ngetattr(A, 'max')", None),
    ],
)
def test_python_s_strings(name, text, line):
    found = breaches(f"forbid: [{name}]", {"a.py": text})
    assert [each.line for each in found] == ([line] if line else [])


@pytest.mark.parametrize(
    ("name", "text", "used"),
    [
        ("sort", "[1].toSorted()", "toSorted()"),
        ("Array.sort", "Array.prototype.toSorted.call([])", "toSorted()"),
        ("reverse", "[1].toReversed()", "toReversed()"),
        ("sort", "eval(`[${1}].sort()`)", "sort()"),
        ("sort", "new Function('v', 'return v.sort()')", "sort()"),
        ("toSorted", "[1].sort()", None),
        ("sort", "class A { toSorted() {} }; new A().toSorted()", None),
    ],
)
def test_javascript(name, text, used):
    found = breaches(f"forbid: [{name}]", {"a.js": text})
    assert [str(each.message).split()[3] for each in found] == ([f"{used},"] if used else [])


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "from util import sort\nsort([])", "util.py": OWN_SORT},
        {"a.py": "from util import *\nsort([])", "util.py": OWN_SORT},
        {"a.py": "import sort as s\ns.sort([])", "sort.py": OWN_SORT},
        {"a.py": "import lib.util\nlib.util.sort([])", "lib/util.py": OWN_SORT},
        {"a.js": "const {sort} = require('./u'); sort()", "u.js": "function sort() { sort() }\nmodule.exports = {sort}"},
        {"a.js": "const u = require('./u.js'); u.sort()", "u.js": "exports.sort = function f() { f() }"},
        {"a.c": '#include "u.h"\nint main() { sort(); }', "u.h": "void sort();", "u.c": "void sort() { sort(); }"},
        {"a.cpp": '#include "u.h"\nint main() { A a; a.sort(); }', "u.h": "struct A { void sort(); };", "u.cpp": "void A::sort() { sort(); }"},
        {"Main.java": JAVA_MAIN % "Util.sort(1);", "Util.java": JAVA_SORT},
        {"Main.java": "import p.Util;" + JAVA_MAIN % "Util.sort(1);", "p/Util.java": JAVA_SORT},
    ],
)  # fmt: skip
def test_what_one_file_defines_is_the_student_s_own_in_the_others(files):
    assert not breaches("{forbid: [sort, imports], require: [recursion, function sort]}", files)


@pytest.mark.parametrize(
    ("name", "files", "place"),
    [
        ("sorted", {"a.py": "import u", "u.py": "\nsorted([])"}, ("u.py", 2)),
        ("sum", {"a.py": "import u\nsum([])", "u.py": "sum = 0"}, ("a.py", 2)),
        ("math.sqrt", {"a.py": "from u import r\nr(2)", "u.py": "from math import sqrt as r"}, ("a.py", 2)),
        ("math.sqrt", {"a.py": "import math\nmath.sqrt(2)", "math.py": ""}, ("a.py", 2)),
        ("include math.h", {"a.c": "#include <math.h>", "math.h": ""}, ("a.c", 1)),
        ("sqrt", {"a.c": "int main() { R(2); }", "u.h": "\n#define R sqrt"}, ("u.h", 2)),
    ],
)  # fmt: skip
def test_a_breach_names_its_file(name, files, place):
    [found] = breaches(f"forbid: [{name}]", files)
    assert (found.file, found.line) == place
    assert str(found.message).startswith("{}: line {} ".format(*place))


def test_a_function_of_another_file_must_be_called():
    [found] = breaches("require: [recursion]", {"a.py": "import u", "u.py": OWN_SORT})
    assert "never runs" in str(found.message)
