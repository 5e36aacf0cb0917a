"""The forms for a rubric, and for one student's mark."""

import math
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

from django import forms

from grader.grading.gradebook import Column
from grader.grading.reviews import CommentOnLine, Review, RubricLine
from grader.model.messages import msg
from grader.storage.text import tidied
from grader.web.forms.base import CommentField, NumberField, OnceForm
from grader.web.forms.editing import EditForm
from grader.web.limits import LONGEST_COMMENT, LONGEST_NAME, NEW_LINE_COMMENTS, RUBRIC_LINES
from grader.web.models import LineComment
from grader.web.services.marking import CommentEdits

_BLANK_LINES = 3
_MOST = 10**9


class RubricForm(EditForm):
    """Has `title-KEY` and `worth-KEY` for each line, and for some blank ones."""

    for_all = forms.BooleanField(required=False)

    def __init__(self, *data: Any, column: Column) -> None:
        super().__init__(*data)
        blanks = min(
            _BLANK_LINES if column.rubric else 2 * _BLANK_LINES, RUBRIC_LINES - len(column.rubric)
        )
        self.keys = [*(line.key for line in column.rubric), *(f"new{n}" for n in range(blanks))]
        for key in self.keys:
            self.fields[f"title-{key}"] = forms.CharField(max_length=LONGEST_NAME, required=False)
            self.fields[f"worth-{key}"] = NumberField(
                min_value=0.001, max_value=100, required=False
            )
        for line in column.rubric:
            self.initial.update({f"title-{line.key}": line.title, f"worth-{line.key}": line.worth})

    def clean(self) -> None:
        if self.errors:
            return
        for key in self.keys:
            if self.cleaned_data[f"title-{key}"] and not self.cleaned_data[f"worth-{key}"]:
                self.refuse(msg("Say what it is worth."), f"worth-{key}")
            elif (
                key.startswith("new")
                and self.cleaned_data[f"worth-{key}"]
                and not self.cleaned_data[f"title-{key}"]
            ):
                self.refuse(msg("Say what it is for."), f"title-{key}")
        if not self.errors and (total := sum(line.worth for line in self.lines())) > 100.001:
            self.refuse(msg("These add up to {total}%. The most is 100%.", total=total))

    def lines(self) -> list[RubricLine]:
        values = self.cleaned_data
        kept = (key for key in self.keys if values[f"title-{key}"])
        return [RubricLine(key, values[f"title-{key}"], values[f"worth-{key}"]) for key in kept]


class ReviewForm(OnceForm, EditForm):
    """One student's mark on one problem.

    It has `criterion-KEY` for each line of the rubric, and `line-KEY` for each stored comment. Each
    new comment repeats `new_file`, `new_line` and `new_text`."""

    adjustment = NumberField(required=False)
    points = NumberField(required=False, min_value=0, max_value=_MOST)
    reason = forms.CharField(required=False, max_length=LONGEST_COMMENT)
    comment = CommentField()
    keep = forms.BooleanField(required=False)
    # What the page showed: the submission, and the student's last one at that time.
    submission = forms.IntegerField(required=False, widget=forms.HiddenInput)
    last_seen = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)

    def __init__(
        self,
        *data: Any,
        initial: Mapping[str, int],
        column: Column,
        review: Review | None,
        comments: Sequence[LineComment],
        line_counts: Mapping[str, int],
    ) -> None:
        """`line_counts` has the files of the submission that is shown."""
        super().__init__(*data)
        self._column, self._comments, self._files = column, comments, line_counts
        review = review or Review()
        self.initial = {k: getattr(review, k) for k in ("points", "reason", "comment")} | {
            **initial
        }
        self.initial["adjustment"] = review.adjustment or None
        for line in column.rubric:
            most, share = self.most_for(line), review.shares.get(line.key)
            field = NumberField(required=False, min_value=0, max_value=round(most, 3))
            self.fields[f"criterion-{line.key}"] = field
            self.initial[f"criterion-{line.key}"] = share and share * most
        for each in comments:
            self.fields[f"line-{each.pk}"] = CommentField(rows=2, initial=each.text)

    def most_for(self, line: RubricLine) -> float:
        return line.worth * self._column.max_score / 100

    @property
    def typed_comments(self) -> list[tuple[str, str, str]]:
        """The new comments as they were sent: each one's file, line and text."""
        parts = (self.listed(f"new_{name}") for name in ("file", "line", "text"))
        rows = zip_longest(*parts, fillvalue="")
        return [(file, line, tidied(text).strip()) for file, line, text in rows if text.strip()]

    def clean(self) -> None:
        values, most = self.cleaned_data, self._column.max_score
        adjustment, points = values.get("adjustment"), values.get("points")
        if adjustment and points is not None:
            self.refuse(msg("Give either an adjustment or the points, not both."), "points")
        elif abs(adjustment or points or 0) > most:
            why = msg("The problem is worth {most}, so this is too much.", most=float(most))
            self.refuse(why, "adjustment" if adjustment else "points")
        elif points is not None and self.data["points"].strip().startswith("+"):
            self.refuse(msg("This would replace the points. To add, use Adjustment."), "points")
        if (adjustment or points is not None) and not values.get("reason"):
            self.refuse(msg("Give the reason. The student will read it."), "reason")
        if len(self.typed_comments) > NEW_LINE_COMMENTS:
            self.refuse(msg("Save at most {most} new comments at a time.", most=NEW_LINE_COMMENTS))
        for file, line, text in self.typed_comments:
            count = self._files.get(file, 0)
            if not (
                line.isascii() and line.isdigit() and len(line) < 9 and 1 <= int(line) <= count
            ):
                self.refuse(msg("Give each new comment a line, from 1 to {most}.", most=count))
            elif len(text) > LONGEST_COMMENT or "\0" in text:
                self.refuse(
                    msg(
                        "A comment is plain text of at most {most} characters.",
                        most=LONGEST_COMMENT,
                    )
                )

    def review(self) -> Review:
        values, shares = self.cleaned_data, {}
        for line in self._column.rubric:
            if (earned := values[f"criterion-{line.key}"]) is not None:
                shares[line.key] = min(1, earned / (round(self.most_for(line), 3) or math.inf))
        is_changed = values["adjustment"] or values["points"] is not None
        return Review(
            last_seen=min(values["last_seen"] or 0, self.initial["last_seen"]),
            shares=shares,
            adjustment=values["adjustment"] or 0,
            points=values["points"],
            reason=values["reason"] if is_changed else "",
            comment=values["comment"],
        )

    def edits(self) -> CommentEdits:
        sent = (each for each in self._comments if f"line-{each.pk}" in self.data)
        submission = str(self.initial["submission"])
        return CommentEdits(
            changed={each.pk: self.cleaned_data[f"line-{each.pk}"] for each in sent},
            new=[CommentOnLine(submission, f, int(n), text) for f, n, text in self.typed_comments],
        )
