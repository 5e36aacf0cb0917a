"""A term's total, and marks beside the tests' score."""

from hypothesis import given
from hypothesis import strategies as st

from grader.grading.attempts import Attempt, Origin
from grader.grading.finishing import finished
from grader.grading.gradebook import Column, Mark, Override
from grader.grading.policy import Exceptions
from grader.grading.reviews import Review, RubricLine
from grader.grading.students import Student
from grader.grading.term import ListGrade, TermCategory, TermList, TermRules
from grader.model.results import UNBOUNDED, Verdict

ANA = Student(key="a", name="Sample Student")
EXCUSED = ListGrade(None, is_excused=True)


def total(points, *, drop=0, override=None, categories=None, **each):
    """`each` has a list for any field of TermList. A number stands for that ListGrade."""
    lists = [TermList(**{"title": "", "max_total": 100} | {k: v[n] for k, v in each.items()}) for n in range(len(points))]  # fmt: skip
    rules = TermRules(lists=lists, categories=categories or [TermCategory(drop_lowest=drop)])
    grades = [ListGrade(p) if isinstance(p, int) else p for p in points]
    return rules.row(ANA, grades, override).total


def test_lists_are_averaged_as_percentages_by_their_weights():
    assert total([100, 5], max_total=[200, 5], weight=[3, 1]) == 6.25
    assert total([100, 0, 40], weight=[1, 0, 1], is_due=[True, True, False]) == 10
    assert total([80, EXCUSED, None]) == 8
    assert total([EXCUSED, None]) is None


def test_the_lowest_percentage_is_dropped_and_one_list_always_stays():
    assert total([90, 5, 40], max_total=[300, 5, 100], drop=1) == 7
    assert total([50, 100, EXCUSED], drop=2) == 10
    assert total([0, 0, 100], weight=[1, 3, 1], drop=1) == 5


def test_a_category_in_which_nothing_counts_gives_its_weight_to_the_others():
    kinds = [TermCategory("lists", 40, 1), TermCategory("exams", 60)]
    assert total([100, 0, 50], category=[0, 0, 1], categories=kinds) == 7
    assert total([100, 0, None], category=[0, 0, 1], categories=kinds) == 10


def test_a_withheld_or_unbounded_list_withholds_the_total_unless_it_does_not_count():
    assert total([100, 90, ListGrade(None)], drop=1) is None
    assert total([100, ListGrade(None)], weight=[1, 0]) == 10
    assert total([100, 7], max_total=[100, UNBOUNDED]) is None
    assert total([ListGrade(None)], override=Override(7.5)) == 7.5


@given(st.lists(st.tuples(st.integers(0, 100), st.integers(1, 5)), min_size=1, max_size=6))
def test_dropping_never_lowers_a_total(lists):
    points, weights = zip(*lists, strict=True)
    totals = [total(points, weight=weights, drop=count) for count in range(3)]
    assert totals == sorted(totals)
    assert min(points) / 10 <= totals[0] <= max(points) / 10


def marked(review, *, rubric=True, kept=1.0, number=5, **own):
    """The points of work that the tests gave half of 200, by a rubric worth 30%."""
    lines = (RubricLine("style", "Style", 20), RubricLine("names", "Names", 10))
    column = Column(name="p", title="p", max_score=200, rubric=lines if rubric else ())
    attempt = Attempt(student="a", problem="p", origin=Origin(path="", name=""), key="", number=number, language="c", verdict=Verdict.WA, score=100, groups=(), worker="", kept=kept, counts=True)  # fmt: skip
    exceptions = Exceptions(reviews={"p": review} if review else {}, **own)
    mark = finished(Mark(points=100 * kept, attempts=(attempt,)), column, exceptions)
    assert bool(mark.withheld) == (mark.points is None)
    return mark.points


def test_a_rubric_shares_the_points_with_the_tests_and_lateness_costs_both():
    review = Review(last_seen=5, shares={"style": 1, "names": 0.5})
    assert [marked(review), marked(review, kept=0.5)] == [70 + 40 + 10, 60]
    assert marked(review, adjustments={"p": 500}) == 200
    assert marked(review, points={"p": Override(3)}) == 3


def test_work_has_no_grade_until_all_of_its_rubric_is_marked():
    assert marked(None) is None
    assert marked(Review(last_seen=5, shares={"style": 1})) is None
    assert marked(Review(last_seen=5, points=0)) == 0


def test_points_given_for_older_work_are_not_carried_over_but_a_comment_withholds_nothing():
    assert marked(Review(last_seen=4, shares={"style": 1, "names": 1})) is None
    assert marked(Review(last_seen=4, adjustment=30), rubric=False) is None
    assert marked(Review(last_seen=5, adjustment=-130), rubric=False) == 0
    assert marked(Review(last_seen=4, comment="See me."), rubric=False) == 100
