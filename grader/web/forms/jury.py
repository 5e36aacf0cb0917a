"""The forms with which a jury runs a contest, and competitors ask it."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar

from django import forms

from grader.feedback.verdict_names import VERDICT_NAMES
from grader.model.messages import msg
from grader.model.results import Verdict
from grader.web.forms.base import BaseForm, CommentField, NumberField, OnceForm
from grader.web.forms.editing import EditForm
from grader.web.labels import Label, labels_of
from grader.web.limits import LONGEST_COMMENT, LONGEST_NAME, LONGEST_QUESTION
from grader.web.models import Clarification, Contest, Membership

_LETTERS = r"^[A-Za-z0-9]{1,3}\Z"


class ReasonForm(BaseForm):
    reason = forms.CharField(max_length=LONGEST_COMMENT)


class RulingForm(ReasonForm):
    """Sets a verdict. With no points, Accepted has them all and any other verdict none."""

    verdict = forms.ChoiceField(
        choices=lambda: [(v.value, str(n)) for v, n in VERDICT_NAMES.items() if v is not Verdict.JE]
    )
    points = NumberField(required=False, min_value=0, max_value=10**12)

    def __init__(self, *data: Any, most: float) -> None:
        super().__init__(*data)
        self.auto_id, self._most = "ruling_%s", most

    def clean(self) -> None:
        if self.errors:
            return
        verdict, points = self.cleaned_data["verdict"], self.cleaned_data["points"]
        if (points or 0) > self._most:
            self.refuse(
                msg("The problem is worth {most}, so this is too much.", most=float(self._most)),
                "points",
            )
        elif points and verdict == Verdict.CE:
            self.refuse(msg("What does not compile has no points."), "points")
        elif points is None and verdict == Verdict.AC and math.isinf(self._most):
            self.refuse(msg("This problem's score has no maximum, so give the points."), "points")

    def ruling(self) -> list[object]:
        verdict, points = self.cleaned_data["verdict"], self.cleaned_data["points"]
        usual = self._most if verdict == Verdict.AC else 0
        return [
            verdict,
            usual if points is None else points,
            None if math.isinf(self._most) else self._most,
        ]


class OpeningForm(EditForm):
    """What the jury opens to the public, and to the competitors afterwards."""

    is_public = forms.BooleanField(required=False)
    allows_upsolving = forms.BooleanField(required=False)
    allows_virtual = forms.BooleanField(required=False)
    shows_editorials = forms.BooleanField(required=False)
    explains = forms.BooleanField(required=False)

    def __init__(self, *data: Any, contest: Contest) -> None:
        super().__init__(*data)
        self.initial = {name: getattr(contest, name) for name in self.fields if name != "version"}

    def settings(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.initial}


class LabelsForm(EditForm):
    """Has `letter-NAME` and `colour-NAME` for each problem."""

    def __init__(self, *data: Any, contest: Contest) -> None:
        super().__init__(*data)
        self._names = contest.problems
        for name, label in labels_of(contest).items():
            self.fields[f"letter-{name}"] = forms.RegexField(
                _LETTERS, strip=True, initial=label.letter
            )
            self.fields[f"colour-{name}"] = forms.RegexField(
                r"^#[0-9a-fA-F]{6}\Z", initial=label.colour, widget=forms.ColorInput
            )

    def clean(self) -> None:
        if not self.errors and len({each.letter for each in self.labels().values()}) < len(
            self._names
        ):
            self.refuse(msg("Two problems have the same letter."))

    def labels(self) -> dict[str, Label]:
        values = self.cleaned_data
        return {
            name: Label(values[f"letter-{name}"].upper(), values[f"colour-{name}"].lower())
            for name in self._names
        }


class CompetitorForm(EditForm):
    is_team = forms.BooleanField(required=False)
    institution = forms.CharField(max_length=LONGEST_NAME, required=False)
    members = forms.CharField(max_length=5 * LONGEST_NAME, required=False)
    location = forms.CharField(max_length=LONGEST_NAME, required=False)

    def __init__(self, *data: Any, member: Membership) -> None:
        super().__init__(*data)
        self.initial = {name: getattr(member, name) for name in self.fields if name != "version"}

    def settings(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.initial}


class QuestionForm(OnceForm):
    text = forms.CharField(max_length=LONGEST_QUESTION, widget=forms.Textarea({"rows": 3}))

    def __init__(self, *data: Any, titles: Mapping[str, str]) -> None:
        super().__init__(*data)
        choices = [("", str(msg("The contest in general"))), *titles.items()]
        self.fields["problem"] = forms.ChoiceField(choices=choices, required=False)


class AnswerForm(EditForm):
    """Takes a text, or a button's `stock` answer."""

    STOCK: ClassVar = {"no_comment": msg("No comment."), "read": msg("Read the statement again.")}
    text = CommentField()
    is_public = forms.BooleanField(required=False)

    def __init__(self, *data: Any, question: Clarification) -> None:
        super().__init__(*data)
        self.initial = {"text": question.answer, "is_public": question.is_public}

    def clean(self) -> None:
        if stock := self.STOCK.get(self.data.get("stock", "")):
            self.cleaned_data["text"] = str(stock)
        elif not self.errors and not self.cleaned_data["text"]:
            self.refuse(msg("Write an answer."), "text")
