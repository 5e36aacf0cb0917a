"""What teachers add to the tests' results, and the log of it."""

from django.db import models

from grader.web.limits import LONGEST_NAME
from grader.web.models.contests import Contest
from grader.web.models.people import Account, Course
from grader.web.models.submissions import SubmissionRecord


class Criterion(models.Model):
    """One line of a problem's rubric."""

    contest = models.ForeignKey(Contest, models.CASCADE)
    problem = models.CharField(max_length=255)
    title = models.CharField(max_length=LONGEST_NAME)
    worth = models.FloatField()  # Percent of the problem's points. The tests have the rest.


class ReviewRecord(models.Model):
    """A teacher's marking of one student's work on one problem. No result is stored in it, so a
    rejudge leaves it alone."""

    contest = models.ForeignKey(Contest, models.CASCADE)
    problem = models.CharField(max_length=255)
    account = models.ForeignKey(Account, models.PROTECT)
    last_seen = models.BigIntegerField(default=0)  # The student's last submission at that time.
    shares = models.JSONField(default=dict)  # What was earned of each criterion, from 0 to 1.
    adjustment = models.FloatField(default=0)
    points = models.FloatField(null=True)  # They replace all the rest.
    reason = models.TextField(blank=True)  # For `adjustment` or `points`.
    comment = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["contest", "problem", "account"], name="one_review")
        ]


class LineComment(models.Model):
    submission = models.ForeignKey(SubmissionRecord, models.CASCADE)
    file = models.TextField()
    line = models.PositiveIntegerField()
    text = models.TextField()


class SavedComment(models.Model):
    """A comment that a course's markers can use again."""

    course = models.ForeignKey(Course, models.CASCADE)
    text = models.TextField()


class TotalOverride(models.Model):
    """A student's grade on a whole list or, with no list, for the term."""

    course = models.ForeignKey(Course, models.CASCADE)
    contest = models.ForeignKey(Contest, models.CASCADE, null=True)
    account = models.ForeignKey(Account, models.PROTECT)
    share = models.FloatField(null=True)  # Of the highest grade. None excuses them from the list.
    reason = models.TextField()


class LogEntry(models.Model):
    """Who changed something that grades depend on, and how."""

    course = models.ForeignKey(Course, models.CASCADE)
    contest = models.ForeignKey(Contest, models.SET_NULL, null=True)
    problem = models.CharField(max_length=255, blank=True)
    student = models.ForeignKey(Account, models.SET_NULL, null=True)
    author = models.TextField()  # As text, so that it outlasts the account.
    made = models.DateTimeField()
    changes = models.JSONField()  # A list of `FieldChange`.
