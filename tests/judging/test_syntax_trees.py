"""Parsing many sources in one run of the sandbox."""

from grader.judging import syntax_trees
from grader.judging.parser_runs import call_parser
from grader.judging.syntax_trees import MAX_CHARACTERS, parse_in_sandbox
from reference.syntax import parse


def outline(root):
    return [(node.type, node.role, node.text, len(node.children)) for node in root.walk()]


def parsed(session, texts, **options):
    work = session.pool.submit(lambda box: parse_in_sandbox(box, session, texts, "c", **options))
    return work.result()


def test_the_trees_are_those_of_the_parser(session):
    texts = ["int f(int a) { return a + 1; } // ação", "", "#define N (1 + 2)\nint x = ;", ""]
    trees = parsed(session, texts, comments=True)
    assert [*map(outline, trees)] == [outline(parse(text, "c", comments=True)) for text in texts]
    assert [node.text for node in trees[0].find("comment")] == ["// ação"]


def test_a_text_that_is_too_long_or_too_slow_costs_no_other(session, monkeypatch):
    monkeypatch.setattr(syntax_trees, "TEXT_S", 0.1)
    slow = "a;" * (MAX_CHARACTERS // 2)
    trees = parsed(session, ["int a;", slow, "int b;", slow + " ", "int c;"])
    assert [tree and tree.text for tree in trees] == ["int a;", None, "int b;", None, "int c;"]


def test_a_call_that_fails_gives_its_cause(session):
    calls = [["1"], ["one"], ["3"]]
    work = session.pool.submit(lambda box: call_parser(box, "builtins.int", "c", calls, int))
    first, cause, third = work.result()
    assert (first, third) == (1, 3)
    assert "ValueError" in str(cause)
