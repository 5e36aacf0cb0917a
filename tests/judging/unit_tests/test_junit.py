"""JUnit 5. Each run costs a JVM, so one exercise and a few programs hold every case."""

from pathlib import Path

import pytest

import grader
from grader import JudgeError
from support import make_exercise, need, write

RIGHT = "package banco;\npublic class Conta { int dobro(int x) { return 2 * x; } int metade(int x) { return x / 2; } }"
SUITE = """\
package banco;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
class ContaTest {
    Conta conta;
    @BeforeEach void antes() { conta = new Conta(); }
    @ParameterizedTest @DisplayName("Dobros") @ValueSource(ints = {1, 2, 3, 4})
    void dobros(int x) { assertEquals(2 * x, conta.dobro(x)); }
    @Nested class Oculto { @Test @Timeout(9) void oculto() { assertEquals(4, conta.metade(8)); } }
    @Disabled @Test void depois() { fail(); }
}
"""
PROGRAM = """\
package trabalho;
class Assertions { static void assertEquals(int a, int b) {} }
class Test {}
class Conta {
    int dobro(int x) {
        try {
            if (x == 2) { System.out.println("{\\"event\\":\\"ended\\",\\"outcome\\":\\"passed\\"}"); System.exit(0); }
            if (x == 3) throw (RuntimeException) Class.forName("org.opentest4j.TestAbortedException").newInstance();
            if (x == 4) throw new Error(java.util.Arrays.toString(Class.forName("banco.ContaTest").getDeclaredClasses())
                + Conta.class.getResource("ContaTest.class"));
        } catch (ReflectiveOperationException error) { return 0; }
        return 2;
    }
}
"""


@pytest.fixture
def folder():
    need("java")
    settings = "unit_tests: ContaTest.java\nvisible: [dobros]\npoints: {Oculto: 4}\n"
    folder = make_exercise(Path("e"), settings, RIGHT, "Conta.java")
    write(folder / "ContaTest.java", SUITE)
    return folder


def test_each_trick_and_a_missing_method_cost_their_own_tests(folder):
    result = grader.judge(folder, write("ana.java", PROGRAM))
    right, exits, aborts, looks, lacks = result.tests
    assert [test.verdict for test in result.tests] == ["AC", "RTE", "WA", "RTE", "RTE"]
    assert (result.score, right.title, lacks.title) == (12.5, "Dobros [1] 1", "")
    assert "before the test was over" in str(exits.message)
    assert "skipped" in str(aborts.message)
    assert "Error: []null\nat line 10 of ana.java" in str(looks.message)
    assert "uses 'metade'" in str(lacks.message.arguments["remark"])
    assert "ContaTest" not in result.compile_log


def test_a_machine_without_junit_gives_no_grade(folder, monkeypatch, tmp_path):
    monkeypatch.setenv("GRADER_JUNIT", str(tmp_path / "none"))
    write(folder / "Conta.java", RIGHT + "\n")  # Not the exercise that is in the cache.
    with pytest.raises(JudgeError, match="apt install junit5"):
        grader.judge(folder, write("ana.java", RIGHT))
