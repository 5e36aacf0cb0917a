"""What the database holds."""

from datetime import datetime

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from grader.model.results import Verdict
from grader.web.limits import LONGEST_NAME, LONGEST_USERNAME


class Group(models.Model):
    """A class of students."""

    name = models.CharField(max_length=LONGEST_NAME, unique=True)

    def __str__(self) -> str:
        return self.name


class Account(AbstractBaseUser):
    username = models.CharField(max_length=LONGEST_USERNAME, unique=True)
    name = models.CharField(max_length=LONGEST_NAME)
    roster_id = models.CharField(max_length=LONGEST_NAME, blank=True)
    is_instructor = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    groups = models.ManyToManyField(Group, related_name="members", blank=True)

    objects = BaseUserManager["Account"]()
    USERNAME_FIELD = "username"

    def __str__(self) -> str:
        return f"{self.name} ({self.username})"


class ContestKind(models.TextChoices):
    PRACTICE = "practice"
    OBI = "obi"
    ICPC = "icpc"


class Contest(models.Model):
    """A timed contest, or a practice list."""

    title = models.CharField(max_length=LONGEST_NAME)
    kind = models.CharField(max_length=16)
    group = models.ForeignKey(Group, models.PROTECT, null=True)  # With none, it is for everybody.
    problems = models.JSONField(default=list)  # Their names in the workspace.
    start = models.DateTimeField()
    end = models.DateTimeField(null=True)
    freeze_minutes = models.PositiveIntegerField(default=0)
    frozen_since = models.DateTimeField(null=True)  # Keeps a freeze when the times are changed.
    unfrozen = models.BooleanField(default=False)
    penalty_minutes = models.PositiveIntegerField(default=20)
    shows_scoreboard = models.BooleanField(default=False)
    explains = models.BooleanField(default=False)
    shares_repairs = models.BooleanField(default=False)
    policy = models.TextField(blank=True)  # The text of a class.yaml.


class ExtraTime(models.Model):
    contest = models.ForeignKey(Contest, models.CASCADE)
    account = models.ForeignKey(Account, models.CASCADE)
    minutes = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["contest", "account"], name="one_extra_time")
        ]


class Announcement(models.Model):
    contest = models.ForeignKey(Contest, models.CASCADE)
    text = models.TextField()
    posted = models.DateTimeField()


class Receipt(models.Model):
    """A form that was carried out, and must not be carried out again if it is resent."""

    key = models.CharField(max_length=64, primary_key=True)
    received = models.DateTimeField()

    @classmethod
    def add_if_new(cls, key: str, now: datetime) -> bool:
        """Store a form's receipt, and tell whether it is new. Call it in the transaction that
        carries the form out, so that a failure leaves no receipt."""
        return cls.objects.get_or_create(key=key, defaults={"received": now})[1]


class ProblemRecord(models.Model):
    """A problem as it was last read, so that grades need none of its files."""

    name = models.CharField(max_length=255, primary_key=True)
    title = models.TextField()
    max_score = models.FloatField()
    edition = models.CharField(max_length=64)  # The content key of its files.
    is_inherited = models.BooleanField(default=False)  # `edition` is 0.1.0's kind of key.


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

    class Meta:
        db_table = "web_submission"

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
