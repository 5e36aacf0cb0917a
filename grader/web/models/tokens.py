"""The tokens with which programs use the API."""

from django.db import models

from grader.web.limits import LONGEST_NAME
from grader.web.models.people import Account


class ApiToken(models.Model):
    """A token, of which only a digest is kept."""

    account = models.ForeignKey(Account, models.CASCADE)
    name = models.CharField(max_length=LONGEST_NAME)
    digest = models.CharField(max_length=64, unique=True)
    # Of the account's password hash when it was made, so that a new password ends it.
    password_digest = models.CharField(max_length=64)
    made = models.DateTimeField()
    used = models.DateTimeField(null=True)
