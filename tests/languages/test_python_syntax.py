"""Python's compile command, which only checks the syntax."""

import pytest

import grader
from support import judge_text, need, write


@pytest.mark.parametrize("language", ["python", "pypy"])
@pytest.mark.parametrize(
    ("line", "error", "words"),
    [
        ("print 1", "SyntaxError", "needs parentheses"),
        ("if 1:\nprint(1)", "IndentationError", "indented further"),
        ("if 1:\n\tx = 1\n        y = 2", "TabError", "Tabs and spaces"),
    ],
)
def test_the_log_quotes_the_line_and_nothing_of_ours(problem, language, line, error, words):
    result = judge_text(problem, language, f"import sys\n{line}\n")
    assert result.verdict == "CE" and words in str(result.plain_words)
    place, quoted, *_, last = result.compile_log.splitlines()
    assert place.endswith(f"line {line.count(chr(10)) + 2}") and last.startswith(error)
    assert quoted.strip() == line.splitlines()[-1].strip()


def test_an_error_in_a_project_s_module_is_named_by_its_file(problem, tmp_path):
    need("python")
    write("ana/main.py", "import conta\nprint(conta.mais(*map(int, input().split())))\n")
    write("ana/conta.py", "def mais(a, b)\n    return a + b\n")
    result = grader.judge(problem, tmp_path / "ana", jobs=1)
    assert result.verdict == "CE" and "colon is missing" in str(result.plain_words)
    assert 'conta.py", line 1' in result.compile_log
