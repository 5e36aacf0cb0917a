"""What a student sees of an example, and of a partial score."""

from serving import judged, rows_of, without_clock
from support import make_exercise

TESTS = """\
examples: [{input: -1 0}]
tests:
  - input: 1 2
  - {input: -70707 1, name: <b>Negative</b> sum, points: 3}
"""
WRONG = "s = sum(map(int, input().split()))\nprint(s if s > 0 else f'<i>{s}')"


def test_an_example_is_shown_and_a_secret_test_only_by_its_name_and_cost(workspace, own_school):
    make_exercise(workspace / "problems/sinal", TESTS)
    school = own_school()
    [ana], contest = school.students(1), school.contest(problems=["sinal"])
    page = ana.get(judged(ana, contest, WRONG, "sinal")).text
    assert "<mark>-1</mark>" in page and "<mark>&lt;i&gt;-1</mark>" in page
    assert "&lt;b&gt;Negative&lt;/b&gt; sum Wrong answer 75" in rows_of(page)
    assert "7070" not in without_clock(page)
