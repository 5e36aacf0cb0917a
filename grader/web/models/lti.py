"""The LMSs that are registered, what they are tied to, and the grades on their way to them."""

from django.db import models

from grader.web.limits import LONGEST_LTI_ID, LONGEST_NAME
from grader.web.models.contests import Contest
from grader.web.models.people import Account, Course, Group


class LtiPlatform(models.Model):
    """An LMS, as one instructor registered it."""

    owner = models.ForeignKey(Account, models.SET_NULL, null=True)
    name = models.CharField(max_length=LONGEST_NAME)
    slug = models.CharField(max_length=32, unique=True)  # In our addresses for it.
    # Each has its own. With a shared key, an instructor could register another's client id, and
    # so write to that one's gradebooks.
    private_key = models.TextField()
    public_key = models.TextField()
    issuer = models.TextField(blank=True)  # Empty until the LMS's values are filled in.
    client_id = models.TextField(blank=True)
    deployments = models.JSONField(default=list)
    auth_url = models.TextField(blank=True)
    token_url = models.TextField(blank=True)
    keys_url = models.TextField(blank=True)
    more_origins = models.JSONField(default=list)  # Where it is, besides those three addresses.


class LtiContext(models.Model):
    """A course in an LMS, which a teacher tied to one of ours."""

    platform = models.ForeignKey(LtiPlatform, models.CASCADE)
    deployment = models.CharField(max_length=LONGEST_LTI_ID)
    lms_id = models.CharField(max_length=LONGEST_LTI_ID)
    title = models.CharField(max_length=LONGEST_NAME)
    course = models.ForeignKey(Course, models.CASCADE)
    group = models.ForeignKey(Group, models.SET_NULL, null=True)  # The class that newcomers join.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["platform", "deployment", "lms_id"], name="one_context")
        ]


class LtiUser(models.Model):
    """Which account a student of an LMS has in a course."""

    platform = models.ForeignKey(LtiPlatform, models.CASCADE)
    course = models.ForeignKey(Course, models.CASCADE)
    subject = models.CharField(max_length=LONGEST_LTI_ID)
    name = models.CharField(max_length=LONGEST_NAME)  # In the LMS.
    # None once untied. The row stays, so that the wrong account's grades can be taken back.
    account = models.ForeignKey(Account, models.CASCADE, null=True)
    contexts = models.ManyToManyField(LtiContext)  # Those from which they have come.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["platform", "subject", "course"], name="one_subject"),
            models.UniqueConstraint(fields=["platform", "course", "account"], name="one_lti_user"),
        ]


class LtiLink(models.Model):
    """An activity in an LMS, and the list that it opens."""

    context = models.ForeignKey(LtiContext, models.CASCADE)
    lms_id = models.CharField(max_length=LONGEST_LTI_ID)
    title = models.CharField(max_length=LONGEST_NAME)
    contest = models.ForeignKey(Contest, models.CASCADE, null=True)  # With none, the course's page.
    line_item = models.TextField(blank=True)  # The address of its column in the LMS's gradebook.
    is_tied = models.BooleanField(default=True)  # If not, it is kept for what its column was sent.
    is_held = models.BooleanField(default=False)  # After a restore, until a teacher says to send.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["context", "lms_id"], name="one_link")]


class LtiScore(models.Model):
    """What an LMS should have for a student in an activity. The rows that are `due` are the outbox.
    A new grade replaces the row's, so an older one is never left to send."""

    link = models.ForeignKey(LtiLink, models.CASCADE)
    user = models.ForeignKey(LtiUser, models.CASCADE)
    points = models.FloatField(null=True)  # None takes back a grade that was sent.
    most = models.FloatField()
    due = models.DateTimeField(null=True, db_index=True)  # The next try. None once it has arrived.
    stamp = models.DateTimeField(null=True)  # The timestamp that was last sent.
    failures = models.PositiveIntegerField(default=0)
    fault = models.TextField(blank=True)  # A `Message`, as JSON.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["link", "user"], name="one_score")]


class LtiLaunch(models.Model):
    """A launch that was verified. It is kept after its use, so that it cannot be replayed."""

    platform = models.ForeignKey(LtiPlatform, models.CASCADE)
    nonce = models.CharField(max_length=64, unique=True)
    ticket = models.CharField(max_length=64, unique=True)  # A digest of the one in its address.
    claims = models.TextField(blank=True)  # `LaunchClaims` as JSON; empty once it is used.
    made = models.DateTimeField(db_index=True)
