"""The form that takes a roster, and the teacher's answers to its preview."""

from collections import Counter
from pathlib import Path
from typing import Any

import msgspec
from django import forms
from msgspec import structs

from grader.app.serving.reports import ListedStudent, roster_rows, team_rows
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.web.forms.base import OnceForm, as_file, invalid, name_of, one_class_or_all
from grader.web.limits import LONGEST_NAME, ROSTER_ROWS
from grader.web.models import Contest, Course
from grader.web.roster_plan import NEW, SKIP, RosterPlan


class PlanForm(OnceForm):
    """Confirms a `RosterPlan`. The field `row-N` has what to do with each person, and `plan` tells
    what was shown. With `preview`, it only asks to see the plan."""

    plan = forms.CharField(required=False)

    def settle(self, plan: RosterPlan) -> bool:
        """Put the teacher's answers into the plan, and tell whether it can be carried out."""
        if self.cleaned_data["plan"] not in ("", plan.key):
            self.refuse(msg("The course's people have changed meanwhile. Check this again."))
            return False
        for number, each in enumerate(plan.students):
            answer = self.data.get(f"row-{number}")
            if answer in (NEW, SKIP, *(str(account.pk) for account in each.candidates)):
                each.choice = str(answer)
        if "preview" in self.data:
            return False
        chosen = Counter(each.account for each in plan.students if each.account)
        if twice := [account for account, count in chosen.items() if count > 1]:
            self.refuse(msg("Two rows cannot both be {name}. Change one.", name=twice[0]))
        elif not all(each.choice for each in plan.students):
            self.refuse(msg("Nothing was changed yet. Answer the questions below."))
        return not self.errors


class RosterForm(PlanForm):
    """Takes a file, or the `rows` that its preview carries."""

    file = forms.FileField(required=False)
    group = forms.CharField(
        max_length=LONGEST_NAME, required=False, widget=forms.TextInput({"list": "groups"})
    )
    rows = forms.CharField(required=False)
    file_name = forms.CharField(required=False, max_length=255)
    students: list[ListedStudent]

    def __init__(self, *data: Any) -> None:
        super().__init__(*data)
        self.fields["file"].widget.attrs["required"] = True

    def clean(self) -> None:
        values = self.cleaned_data
        if self.errors:
            return
        try:
            if values["file"]:
                with as_file(values["file"]) as path:
                    rows = self.read(path)
                values["file_name"] = name_of(values["file"])
            else:
                rows = msgspec.json.decode(values["rows"], type=list[ListedStudent])[:ROSTER_ROWS]
        except InputError as error:
            return self.refuse(error.message, "file")
        except msgspec.DecodeError:
            raise invalid(msg("Choose a file.")) from None
        self.students = [
            structs.replace(r, class_name=r.class_name or values["group"]) for r in rows
        ]

    def read(self, path: Path) -> list[ListedStudent]:
        return roster_rows(path, ROSTER_ROWS)

    @property
    def held(self) -> str:
        return msgspec.json.encode(self.students).decode()


class TeamsForm(RosterForm):
    is_theirs_alone = forms.BooleanField(required=False, initial=True)

    def __init__(self, *data: Any, contest: Contest) -> None:
        super().__init__(*data)
        self.initial = {"group": contest.group.name if contest.group else msg("Teams")}

    def read(self, path: Path) -> list[ListedStudent]:
        return team_rows(path, ROSTER_ROWS)


class DownloadImportForm(PlanForm):
    """Takes a marking.zip, or the key under which the server holds it."""

    file = forms.FileField(required=False)
    held = forms.CharField(required=False)
    title = forms.CharField(max_length=LONGEST_NAME)

    def __init__(self, *data: Any, course: Course) -> None:
        super().__init__(*data)
        self.fields["file"].widget.attrs["required"] = True
        self.fields["group"] = one_class_or_all([course])
