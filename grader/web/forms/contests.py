"""The instructor's forms about a contest."""

import math
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django import forms

from grader.grading.policy import blank_policy
from grader.model.messages import Message, msg
from grader.storage.yamlfile import MAX_BYTES
from grader.web.forms.base import BaseForm, MomentField, NumberField, OnceForm, one_class_or_all
from grader.web.forms.editing import EditForm
from grader.web.limits import LONGEST_ANNOUNCEMENT, LONGEST_NAME, MOST_ATTEMPTS, MOST_MINUTES
from grader.web.models import Account, Contest, ContestKind
from grader.web.scores.attempts import rule_of
from grader.web.scores.policies import has_late_rule
from grader.web.services.contests import Extension

_KINDS = {
    ContestKind.PRACTICE: msg("Practice list: the best of each subtask counts"),
    ContestKind.OBI: msg("Timed contest, OBI style: the best of each subtask counts"),
    ContestKind.ICPC: msg("Timed contest, ICPC style: problems solved, then penalty time"),
}


def _minutes(*, required: bool = False) -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=MOST_MINUTES, required=required)


def _percent() -> NumberField:
    return NumberField(min_value=0, max_value=100, required=False)


class ImportedListForm(EditForm):
    """The few settings of a graded download."""

    title = forms.CharField(max_length=LONGEST_NAME)
    is_hidden = forms.BooleanField(required=False)
    explains = forms.BooleanField(required=False)
    shares_repairs = forms.BooleanField(required=False)

    def __init__(self, *data: Any, contest: Contest) -> None:
        super().__init__(*data)
        self.fields["group"] = one_class_or_all([contest.course])
        self.initial = {name: getattr(contest, name) for name in self.fields if name != "version"}

    def settings(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.initial}


class ContestForm(EditForm):
    """A contest's settings. Each problem also has a field `place-NAME`, for their order. The field
    `lists` chooses all the exercises of a list, which are then stored one by one."""

    title = forms.CharField(max_length=LONGEST_NAME)
    kind = forms.ChoiceField(
        choices=lambda: [(kind.value, str(words)) for kind, words in _KINDS.items()],
        widget=forms.RadioSelect,
    )
    problems = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    group = forms.Field()  # It is replaced by the course's classes.
    is_hidden = forms.BooleanField(required=False)
    start = MomentField()
    end = MomentField(required=False)
    late_end = MomentField(required=False)
    late_penalty = _percent()
    late_per_day = _percent()
    most_attempts = forms.IntegerField(min_value=1, max_value=MOST_ATTEMPTS, required=False)
    window_minutes = forms.IntegerField(min_value=1, max_value=MOST_MINUTES, required=False)
    freeze_minutes = _minutes()
    penalty_minutes = _minutes()
    shows_scoreboard = forms.BooleanField(required=False)
    explains = forms.BooleanField(required=False)
    shares_repairs = forms.BooleanField(required=False)

    def __init__(self, *data: Any, contest: Contest, known: Sequence[str]) -> None:
        super().__init__(*data)
        self.fields["group"] = one_class_or_all([contest.course])
        self._settings = [name for name in self.base_fields if name != "version"]
        self.initial = {name: getattr(contest, name) for name in self._settings}
        self._contest, names = contest, [*dict.fromkeys([*contest.problems, *known])]
        problems = self.fields["problems"]
        assert isinstance(problems, forms.ChoiceField)
        problems.choices = [(name, name) for name in names]
        self._lists: dict[str, list[str]] = {}
        for name in (name for name in known if ":" in name):
            self._lists.setdefault(name.rpartition(":")[0], []).append(name)
        self.fields["lists"] = forms.MultipleChoiceField(
            choices=[
                (name, msg("All of {name} ({count})", name=name, count=len(exercises)))
                for name, exercises in self._lists.items()
            ],
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )
        problems.required = not self.data.get("lists")
        for place, name in enumerate(names, 1):
            self.fields[f"place-{name}"] = forms.IntegerField(
                required=False,
                min_value=1,
                max_value=len(names),
                initial=place if name in contest.problems else None,
                widget=forms.NumberInput({"aria-label": msg("Place of {name}", name=name)}),
            )

    def clean(self) -> None:
        values = self.cleaned_data
        for name in ("freeze_minutes", "late_penalty", "late_per_day"):
            values[name] = values.get(name) or 0
        if values.get("penalty_minutes") is None:
            values["penalty_minutes"] = self._contest.penalty_minutes
        if "end" not in values or "start" not in values:
            return
        start, end = values["start"], values["end"]
        if not end and values.get("kind") in (ContestKind.OBI, ContestKind.ICPC):
            self.refuse(msg("A timed contest needs an end."), "end")
        elif end and end <= start:
            self.refuse(msg("The end must come after the start."), "end")
        elif timedelta(minutes=values["freeze_minutes"]) > (end or start) - start:
            self.refuse(
                msg("A freeze needs an end, and cannot begin before the start."), "freeze_minutes"
            )
        elif "late_end" in values and (why := self._fault_in_late_period()):
            self.refuse(why, "late_end")
        elif values.get("window_minutes") and (
            values.get("kind") != ContestKind.OBI or values["freeze_minutes"]
        ):
            why = msg(
                "Only a contest in OBI style, with no freeze, can give each one their own time."
            )
            self.refuse(why, "window_minutes")

    def _fault_in_late_period(self) -> Message | None:
        values = self.cleaned_data
        if not values["late_end"]:
            has_penalty = values["late_penalty"] or values["late_per_day"]
            return (
                msg("Say until when late work is taken, or remove its penalty.")
                if has_penalty
                else None
            )
        if values.get("kind") != ContestKind.PRACTICE:
            return msg("Only a practice list can have a late period.")
        if not values["end"] or values["late_end"] <= values["end"]:
            return msg("The late period needs an end before it.")
        if has_late_rule(self._contest):
            return msg("Its class.yaml, under Grades, has a rule for late work. Remove that first.")
        return None

    def settings(self) -> dict[str, Any]:
        """Return the contest's new values, by field."""
        values = self.cleaned_data
        listed = (name for each in values["lists"] for name in self._lists[each])
        chosen = dict.fromkeys([*values["problems"], *listed])
        problems = sorted(chosen, key=lambda name: values[f"place-{name}"] or math.inf)
        return {name: values[name] for name in self._settings} | {"problems": problems}


class AnnouncementForm(BaseForm):
    text = forms.CharField(max_length=LONGEST_ANNOUNCEMENT, widget=forms.Textarea({"rows": 3}))


class ExtraTimeForm(OnceForm):
    """Grants extra time; see `services.contests.grant_extra_time`."""

    minutes = _minutes()
    until = MomentField(required=False)
    attempts = forms.IntegerField(min_value=0, max_value=MOST_ATTEMPTS, required=False)
    replaces = _minutes()

    def __init__(self, *data: Any, contest: Contest, students: Sequence[Account]) -> None:
        super().__init__(*data)
        self._end = contest.end
        choices = [("", ""), *((str(each.pk), str(each)) for each in students)]
        self.fields["student"] = forms.ChoiceField(choices=choices)
        self.fields["minutes"].widget.attrs["min"] = 1

    def clean(self) -> None:
        values = self.cleaned_data
        if self.errors:
            return
        if all(values[name] is None for name in ("minutes", "until", "attempts")):
            self.refuse(msg("Say how much more they get."), "minutes")
        elif values["until"] and values["minutes"] is not None:
            self.refuse(msg("Give either minutes or a new end, not both."), "until")
        elif values["until"] and not (self._end and values["until"] > self._end):
            self.refuse(msg("The new end must come after the list's own."), "until")

    def extension(self) -> Extension:
        values = self.cleaned_data
        minutes, replaces = values["minutes"], values["replaces"]
        if values["until"] and self._end:
            minutes = math.ceil((values["until"] - self._end) / timedelta(minutes=1))
        is_total = bool(values["until"]) or replaces is not None or minutes == 0
        return Extension(minutes, is_total, replaces, values["attempts"])


class PolicyForm(EditForm):
    """A contest's class.yaml."""

    policy = forms.CharField(
        max_length=MAX_BYTES,
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 15, "class": "code", "spellcheck": "false", "wrap": "off"}),
    )
    saved_meanwhile: str | None = None  # The stored text, if it conflicts with the one sent.

    def __init__(self, *data: Any, contest: Contest) -> None:
        super().__init__(*data)
        text = contest.policy or blank_policy(contest.problems, rule_of(contest))
        self.initial = {"policy": text}
        self._contest = contest

    def stored_value(self, name: str) -> object:
        return self._contest.policy  # The blank one varies with the reader's language.

    def show_conflict(self, name: str, stored: Sequence[str]) -> None:
        self.saved_meanwhile = "".join(stored)


class DownloadForm(BaseForm):
    gradebook = forms.FileField(required=False)
    download = forms.ChoiceField(choices=[(each, each) for each in ("csv", "xlsx", "zip", "sheet")])
