"""Submissions, their results, and rejudges."""

from django.db import models

from grader.model.results import Verdict
from grader.web.limits import LONGEST_NAME
from grader.web.models.contests import Contest
from grader.web.models.people import Account


class Waiting(models.IntegerChoices):
    """What a submission waits for. The lower is served first."""

    FOR_JUDGING = 1
    FOR_REJUDGING = 2


class SubmissionRecord(models.Model):
    """A submission and its verdict.

    The rows that are `waiting` are the queue. Nothing marks one as running, so a crash leaves
    nothing to repair. A rejudge raises `round`, and keeps the old result until there is a new
    one."""

    account = models.ForeignKey(Account, models.PROTECT)
    contest = models.ForeignKey(Contest, models.CASCADE)
    problem = models.CharField(max_length=255)
    language = models.CharField(max_length=LONGEST_NAME)
    file_name = models.CharField(max_length=255)
    trial = models.BooleanField()  # It runs on the samples, and never counts.
    received = models.DateTimeField()
    ticket = models.CharField(max_length=64, blank=True, default="")  # Names the sending page.
    receipt = models.CharField(max_length=64, unique=True)  # The same if a form is resent.
    waiting = models.PositiveSmallIntegerField(null=True, db_index=True)
    round = models.PositiveIntegerField(default=1)
    verdict = models.CharField(max_length=8, blank=True)
    score = models.FloatField(default=0)
    max_score = models.FloatField(default=0)
    groups = models.BinaryField(default=b"")  # MessagePack.
    failed_sample = models.BooleanField(default=False)  # Set only beside a full score.
    edition = models.CharField(max_length=64, blank=True)  # The problem's content key then.
    # A later edition for which an instructor chose to keep this result.
    kept_for = models.CharField(max_length=64, blank=True, default="")
    worker = models.CharField(max_length=255, blank=True)
    explanation_wanted = models.DateTimeField(null=True, db_index=True)
    failure = models.CharField(
        max_length=64, blank=True, default=""
    )  # Equal where they fail alike.
    # Only for an imported one that was late: the share of its score that this left.
    kept_share = models.FloatField(null=True)

    class Meta:
        db_table = "web_submission"
        indexes = [models.Index(fields=["contest", "account", "problem"], name="own_submissions")]

    @property
    def has_result(self) -> bool:
        return self.verdict not in ("", Verdict.JE)


class Details(models.Model):
    """A submission's large parts, which lists do without."""

    submission = models.OneToOneField(SubmissionRecord, models.CASCADE, primary_key=True)
    source = models.BinaryField()  # UTF-8. It is in bytes, since PostgreSQL's text has no NUL.
    uploaded = models.BinaryField(default=b"")  # The file as it was sent, where that differs.
    # The rest are MessagePack. The first two are only for several files, a folder or a zip.
    files = models.BinaryField(default=b"")  # Each file as it was sent, by its path.
    texts = models.BinaryField(default=b"")  # Each file of code as text, the entry first.
    result = models.BinaryField(default=b"")
    explanation = models.BinaryField(default=b"")


class Rejudge(models.Model):
    contest = models.ForeignKey(Contest, models.CASCADE)
    started = models.DateTimeField()


class Change(models.Model):
    """One submission of a rejudge. `verdict_after` is empty until it is judged."""

    rejudge = models.ForeignKey(Rejudge, models.CASCADE)
    submission = models.ForeignKey(SubmissionRecord, models.CASCADE)
    verdict_before = models.CharField(max_length=8)
    score_before = models.FloatField()
    verdict_after = models.CharField(max_length=8, blank=True)
    score_after = models.FloatField(default=0)
