"""Lists and contests."""

from django.db import models

from grader.web.limits import LONGEST_NAME
from grader.web.models.people import Account, Course, Group


class Category(models.Model):
    """Lists that count together in the term's grade, such as homework or exams."""

    course = models.ForeignKey(Course, models.CASCADE)
    name = models.CharField(max_length=LONGEST_NAME, blank=True)
    weight = models.FloatField(default=1)
    drop_lowest = models.PositiveIntegerField(default=0)


class ContestKind(models.TextChoices):
    PRACTICE = "practice"
    OBI = "obi"
    ICPC = "icpc"
    IMPORTED = "imported"  # A download that `grader class` graded. It can only be marked.
    PREVIEW = "preview"  # Where a course's teachers try problems as a student would.


class Contest(models.Model):
    """A timed contest, or a practice list."""

    course = models.ForeignKey(Course, models.CASCADE)
    title = models.CharField(max_length=LONGEST_NAME)
    kind = models.CharField(max_length=16)
    group = models.ForeignKey(Group, models.RESTRICT, null=True)  # With none, the whole course's.
    is_hidden = models.BooleanField(default=False)  # From students.
    problems = models.JSONField(default=list)  # Their names in the workspace.
    labels = models.JSONField(default=dict)  # A letter and a colour by name, where they are fixed.
    withdrawn = models.JSONField(default=list)  # The problems that the jury took out.
    start = models.DateTimeField()
    end = models.DateTimeField(null=True)
    late_end = models.DateTimeField(null=True)  # From `end` until then, work is taken as late.
    late_penalty = models.FloatField(default=0)  # Percent, once.
    late_per_day = models.FloatField(default=0)  # Percent, for each day begun.
    most_attempts = models.PositiveIntegerField(null=True)  # On each problem.
    window_minutes = models.PositiveIntegerField(null=True)  # From when each one chooses to start.
    freeze_minutes = models.PositiveIntegerField(default=0)
    frozen_since = models.DateTimeField(null=True)  # Keeps a freeze when the times are changed.
    unfrozen = models.BooleanField(default=False)
    penalty_minutes = models.PositiveIntegerField(default=20)
    shows_scoreboard = models.BooleanField(default=False)
    is_public = models.BooleanField(default=False)  # Its scoreboard needs no account.
    allows_upsolving = models.BooleanField(default=False)
    allows_virtual = models.BooleanField(default=False)
    shows_editorials = models.BooleanField(default=False)
    explains = models.BooleanField(default=False)
    shares_repairs = models.BooleanField(default=False)
    policy = models.TextField(blank=True)  # The text of a class.yaml.
    marks_released = models.BooleanField(default=False)
    category = models.ForeignKey(Category, models.RESTRICT, null=True)  # Only a preview has none.
    weight = models.FloatField(default=1)  # Within its category.

    def __str__(self) -> str:
        return f"{self.title} ({self.group})" if self.group else self.title

    @property
    def is_timed(self) -> bool:
        return self.kind in (ContestKind.OBI, ContestKind.ICPC)

    @property
    def scored_problems(self) -> list[str]:
        return [name for name in self.problems if name not in self.withdrawn]


class ExtraTime(models.Model):
    """A student's extension."""

    contest = models.ForeignKey(Contest, models.CASCADE)
    account = models.ForeignKey(Account, models.CASCADE)
    minutes = models.PositiveIntegerField()
    attempts = models.PositiveIntegerField(default=0)  # More, on each problem.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["contest", "account"], name="one_extra_time")
        ]


class Announcement(models.Model):
    contest = models.ForeignKey(Contest, models.CASCADE)
    text = models.TextField()
    posted = models.DateTimeField()


class ImportedDownload(models.Model):
    """What an imported list has in place of problems in the workspace. Both are MessagePack."""

    contest = models.OneToOneField(Contest, models.CASCADE, primary_key=True)
    columns = models.BinaryField()
    # For each account that the download had, why any of its grades were withheld, by problem.
    withheld = models.BinaryField()
