"""What the database knows of the workspace's problems."""

from django.db import models

from grader.web.models.people import Course


class ProblemRecord(models.Model):
    """A problem as it was last read, so that grades need none of its files."""

    name = models.CharField(max_length=255, primary_key=True)
    title = models.TextField()
    max_score = models.FloatField()
    edition = models.CharField(max_length=64)  # The content key of its files.
    is_inherited = models.BooleanField(default=False)  # `edition` is 0.1.0's kind of key.


class ProblemOwner(models.Model):
    """A course whose teachers may use and edit something in problems/. What has no such row was
    put there by hand, and every instructor may use it."""

    name = models.CharField(max_length=255)  # Of a problem, or of a list of exercises.
    # A deleted course leaves its row, so that its problems are not opened to everybody.
    course = models.ForeignKey(Course, models.SET_NULL, null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "course"], name="one_owner")]
