"""What a student has not sent yet."""

from django.db import models

from grader.web.models.contests import Contest
from grader.web.models.people import Account


class Draft(models.Model):
    """The content of a student's editor on one problem."""

    account = models.ForeignKey(Account, models.CASCADE)
    contest = models.ForeignKey(Contest, models.CASCADE)
    problem = models.CharField(max_length=255)
    saved = models.DateTimeField()
    content = models.BinaryField()  # MessagePack.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["account", "contest", "problem"], name="one_draft")
        ]
