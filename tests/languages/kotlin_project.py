"""Kotlin, in one build. test_installed.py runs this as an ordinary user; `doctor` tries the other
isolation tier."""

import grader
from support import make_exercise, need, write

MAIN = """package app
fun main() {
    when (readLine()) {
        "greet" -> println(greeting("João"))
        "crash" -> listOf(1, 2)[5]
        else -> generateSequence { IntArray(1000000) }.toList()
    }
}
"""
SETTINGS = """limits: {memory: 256}
tests: [{input: greet, output: Olá João}, {input: crash, output: a}, {input: grow, output: a}]
"""


def test_a_project_s_verdicts(tmp_path):
    need("kotlin")
    write("project/src/app/App.kt", MAIN)
    write("project/src/app/Texts.kt", 'package app\nfun greeting(name: String) = "Olá $name"')
    exercise = make_exercise(tmp_path / "e", SETTINGS, solution=None)
    tests = grader.judge(exercise, "project", isolation="landlock").tests
    assert [test.verdict for test in tests] == ["AC", "RTE", "MLE"]
    assert "IndexOutOfBounds" in str(tests[1].message) and "5" in str(tests[1].message)
