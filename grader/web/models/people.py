"""Accounts, courses, classes, and who belongs to which."""

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from grader.web.limits import LONGEST_NAME, LONGEST_USERNAME


class Course(models.Model):
    """A subject in one term. Lists, classes and grades all belong to one."""

    name = models.CharField(max_length=LONGEST_NAME)
    term = models.CharField(max_length=LONGEST_NAME, blank=True)
    scale = models.FloatField(default=10)  # The highest grade of the term.
    join_code = models.CharField(max_length=16, blank=True)  # It joins the course and no class.
    shows_term = models.BooleanField(default=False)  # Students see their grade for the term.

    def __str__(self) -> str:
        return f"{self.name} · {self.term}" if self.term else self.name


class Group(models.Model):
    """A class of students."""

    course = models.ForeignKey(Course, models.CASCADE)
    name = models.CharField(max_length=LONGEST_NAME)
    join_code = models.CharField(max_length=16, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "name"], name="one_class_name")]

    def __str__(self) -> str:
        return self.name


class Account(AbstractBaseUser):
    username = models.CharField(max_length=LONGEST_USERNAME, unique=True)
    name = models.CharField(max_length=LONGEST_NAME)
    roster_id = models.CharField(max_length=LONGEST_NAME, blank=True)
    is_instructor = models.BooleanField(default=False)  # May create and teach courses.
    is_admin = models.BooleanField(default=False)  # May change any account, but not any course.
    is_active = models.BooleanField(default=True)
    groups = models.ManyToManyField(Group, related_name="members", blank=True)

    objects = BaseUserManager["Account"]()
    USERNAME_FIELD = "username"

    def __str__(self) -> str:
        return f"{self.name} ({self.username})"


class Role(models.IntegerChoices):
    """What an account is in a course. Each may do all that the lower ones may."""

    STUDENT = 1
    ASSISTANT = 2
    TEACHER = 3


class Membership(models.Model):
    course = models.ForeignKey(Course, models.CASCADE)
    account = models.ForeignKey(Account, models.CASCADE)
    role = models.PositiveSmallIntegerField(default=1)
    used_code = models.BooleanField(default=False)  # So the name and id are the student's own word.
    is_team = models.BooleanField(default=False)  # The account is a team's, and has no term grade.
    institution = models.TextField(blank=True)
    members = models.TextField(blank=True)
    location = models.TextField(blank=True)  # Where balloons go.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "account"], name="one_role")]


class RosterImport(models.Model):
    """What one roster changed, so that it can be undone."""

    course = models.ForeignKey(Course, models.CASCADE)
    receipt = models.CharField(max_length=64)
    file_name = models.CharField(max_length=255)
    made = models.DateTimeField()
    changes = models.JSONField()  # A `RosterChanges`.
