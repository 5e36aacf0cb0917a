"""C#, with .NET and with Mono."""

import pytest

import grader
from support import C_SHARP, make_exercise, need, write

MAIN = """using System; using System.Collections.Generic;
class Program { static void Main() {
    var given = Console.ReadLine(); var all = new List<string>();
    if (given == "crash")
        given = given.Substring(99);
    while (given == "grow") all.Add(new string('x', 1000000));
    Console.Clear(); Console.WriteLine(Texts.Greeting("João"));
    Console.ReadKey();
} }
"""
SETTINGS = """limits: {memory: 128}
tests: [{input: greet, output: Olá João}, {input: crash, output: a}, {input: grow, output: a}]
"""


@pytest.mark.parametrize("language", sorted({C_SHARP, "mono"}))
def test_a_project_s_verdicts(language, tmp_path):
    need(language)
    write("project/Program.cs", MAIN)
    write(
        "project/Util.cs", 'class Texts { public static string Greeting(string n) => $"Olá {n}"; }'
    )
    write("project/obj/Debug/App.AssemblyInfo.cs", "[assembly: Unknown]")
    exercise = make_exercise(tmp_path / "e", SETTINGS, solution=None)
    tests = grader.judge(exercise, "project", language=language).tests
    assert [test.verdict for test in tests] == ["AC", "RTE", "MLE"]
    assert "ArgumentOutOfRangeException" in str(tests[1].message)
    assert "line 5" in str(tests[1].message)
