import re

import pytest

from grader.judging.unit_tests.hiding import without_hidden
from grader.judging.unit_tests.reports import Listed

PYTHON = '''\
import pytest
SECRET_CASES = [1, 2]  # A secret remark.
def secret_helper(): return SECRET_CASES
def shared(): return "# kept"
@pytest.fixture(autouse=True)
def kept_fixture(): pass
@pytest.fixture
def secret_fixture(): return secret_helper()
class TestShown:
    def setup_method(self): self.kept = 1
    @pytest.mark.parametrize("x", SECRET_CASES)
    def test_secret(self, x, secret_fixture, kept_fixture):
        """A secret."""
        shared()
    def test_shown(self): shared()
class TestSecret:
    secret_value = 3
    def setup_method(self): pass
    def test_secret(self): pass
'''
JAVA = """\
class TestShown {
    static final int SECRET_VALUE = 3; /* A secret remark. */
    String kept = "// kept";
    @BeforeEach void keptSetUp() {}
    static IntStream secretCases() { return IntStream.of(SECRET_VALUE); }
    @ParameterizedTest @MethodSource("secretCases") @DisplayName("A secret")
    void test_secret(int x) { keptSetUp(); kept.length(); }
    @Test void test_shown() { kept.length(); }
    @Nested class TestSecret { @Test void test_secret() {} }
}
"""


def listed(owner, function, *above):
    return Listed(id=(function,), path=(*above, owner, function), definer=owner, function=function)


@pytest.mark.parametrize(
    ("grammar", "name", "text"), [("python", "t.py", PYTHON), ("java", "T.java", JAVA)]
)
def test_all_that_only_hidden_tests_use_goes_and_no_line_moves(grammar, name, text):
    hidden = [listed("TestShown", "test_secret"), listed("TestSecret", "test_secret")]
    [left] = without_hidden(
        {name: text}, grammar, [listed("TestShown", "test_shown")], hidden
    ).values()
    assert "secret" not in left.lower()
    for before, after in zip(text.split("\n"), left.split("\n"), strict=True):
        if re.search("(?i)kept|shown|autouse", before) and "secret" not in before.lower():
            assert after == before
    if grammar == "python":
        compile(left, name, "exec")


def test_a_file_of_hidden_tests_goes_whole():
    texts = {"a.py": "def test_a(): pass\n", "b.py": "X = 1\ndef test_b(): pass\n"}
    shown, hidden = (Listed(id=(n,), path=(n, f"test_{n}"), function=f"test_{n}") for n in "ab")
    assert without_hidden(texts, "python", [shown], [hidden]) == {"a.py": texts["a.py"]}
    assert without_hidden(texts, "python", [], [shown, hidden]) == {}
