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


class Mode(models.IntegerChoices):
    """How a submission takes part. Only an official one counts in the ranking and the grades."""

    OFFICIAL = 0
    UPSOLVING = 1
    VIRTUAL = 2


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
    mode = models.PositiveSmallIntegerField(default=0)
    is_void = models.BooleanField(default=False)
    # The jury set its verdict and score. The judge's own are still in `Details.result`.
    is_ruled = models.BooleanField(default=False)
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


class RejudgeState(models.TextChoices):
    PREVIEW = "preview"
    APPLIED = "applied"
    UNDONE = "undone"


class Rejudge(models.Model):
    contest = models.ForeignKey(Contest, models.CASCADE)
    started = models.DateTimeField()
    state = models.CharField(max_length=8, default="applied")


class Change(models.Model):
    """One submission of a rejudge. `verdict_after` is empty until it is judged."""

    rejudge = models.ForeignKey(Rejudge, models.CASCADE)
    submission = models.ForeignKey(SubmissionRecord, models.CASCADE)
    verdict_before = models.CharField(max_length=8)
    score_before = models.FloatField()
    verdict_after = models.CharField(max_length=8, blank=True)
    score_after = models.FloatField(default=0)
    # What undoing brings back, and what a preview would put in force. Results are MessagePack.
    result_before = models.BinaryField(default=b"")
    edition_before = models.CharField(max_length=64, blank=True)
    kept_before = models.CharField(max_length=64, blank=True)
    result_after = models.BinaryField(default=b"")
    edition_after = models.CharField(max_length=64, blank=True)
