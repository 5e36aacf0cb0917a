"""What a contest has besides submissions: who takes part how, questions, and the jury's acts."""

from django.db import models

from grader.web.models.contests import Contest
from grader.web.models.people import Account


class Participation(models.Model):
    """An account's part in a contest. One that has no row takes part in the ordinary way."""

    contest = models.ForeignKey(Contest, models.CASCADE)
    account = models.ForeignKey(Account, models.CASCADE)
    is_guest = models.BooleanField(default=False)
    is_disqualified = models.BooleanField(default=False)
    started = models.DateTimeField(null=True)  # Its own window, or its virtual participation.
    is_virtual = models.BooleanField(default=False)
    answers_read = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["contest", "account"], name="one_part")]


class Clarification(models.Model):
    """A question to the jury, and its answer."""

    contest = models.ForeignKey(Contest, models.CASCADE)
    account = models.ForeignKey(Account, models.SET_NULL, null=True)
    problem = models.CharField(max_length=255, blank=True)
    question = models.TextField()
    asked = models.DateTimeField()
    answer = models.TextField(blank=True)
    answered = models.DateTimeField(null=True)
    answered_by = models.TextField(blank=True)
    is_public = models.BooleanField(default=False)


class JuryAct(models.Model):
    """One correction, with what it replaced. `jury/corrections.py` has the kinds."""

    contest = models.ForeignKey(Contest, models.CASCADE)
    kind = models.CharField(max_length=16)
    target = models.CharField(max_length=255)  # A key or a problem's name.
    subject = models.TextField()  # The target in words, as it was called then.
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)
    reason = models.TextField(blank=True)
    author = models.TextField()
    made = models.DateTimeField()
    undone_by = models.TextField(blank=True)
    undone = models.DateTimeField(null=True)


class Balloon(models.Model):
    """A balloon that was delivered."""

    contest = models.ForeignKey(Contest, models.CASCADE)
    account = models.ForeignKey(Account, models.CASCADE)
    problem = models.CharField(max_length=255)
    delivered = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["contest", "account", "problem"], name="one_balloon")
        ]
