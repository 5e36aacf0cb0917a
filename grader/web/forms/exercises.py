"""The form in which an exercise is written."""

import re
from collections.abc import Mapping, Sequence

import msgspec
from django import forms
from django.http import QueryDict
from msgspec import structs

from grader.app.library.written import (
    MOST_ROWS,
    NO_EXTRAS,
    SECTIONS,
    SETTINGS,
    WrittenExercise,
    WrittenKind,
    WrittenTest,
)
from grader.model.language import Language
from grader.model.messages import Message, msg
from grader.web.forms.base import OnceForm
from grader.web.forms.editing import EditForm
from grader.web.limits import LONGEST_NAME

_Rows = dict[str, tuple[WrittenTest, ...]]
_ROW_FIELD = re.compile(r"(examples|tests)-([0-9]{1,6})-input")
_NUMBERS = ("tolerance", "deduct", "time_limit", "memory")
COMPARISONS = {
    "tokens": msg("The same words and numbers, however they are spaced"),
    "numbers": msg("The same numbers; prompts and labels are forgiven"),
    "words": msg("The same last words; prompts, case and accents are forgiven"),
    "exact": msg("The same lines, with their spaces"),
    "near-exact": msg("The same lines, but for blank lines, repeated spaces and case"),
}
_CREDITS = {
    "per-test": msg("Each test earns its points"),
    "all-or-nothing": msg("100 if every test passes, or else 0"),
}


class TextField(forms.CharField):
    """A text box whose text is kept as it was typed."""

    def __init__(self, rows: int, editor: str = "") -> None:
        attributes = {"rows": rows, "class": "code", "spellcheck": "false", "data-editor": editor}
        super().__init__(required=False, strip=False, widget=forms.Textarea(attributes))

    def to_python(self, value: object) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class ExerciseForm(EditForm, OnceForm):
    """An exercise. Its rows come in fields such as `tests-0-input`, and are gathered into `rows`,
    so that they are merged with another teacher's save as one value."""

    rows = forms.CharField(required=False)

    def __init__(
        self,
        data: QueryDict | None,
        stored: WrittenExercise,
        offered: Mapping[str, Language],
        usual: Mapping[str, str],
        *,
        is_new: bool,
    ) -> None:
        if data is not None:
            data = data.copy()
            data["rows"] = _encoded(_rows_in(data))
        super().__init__(data)
        self.stored, self._is_new, self.row_faults = stored, is_new, dict[str, Message]()
        self.saved_meanwhile: dict[str, str] = {}  # The stored texts that conflict with those sent.
        self.statements = {f"statement_{c}".rstrip("_"): c for c in stored.statements}
        own = {stored.language, *stored.starters}
        sources = {key: each.name for key, each in offered.items() if each.extensions}
        sources |= {key: key for key in own - {"", *sources}}
        self.starters = {f"starter_{key}": name for key, name in sources.items()}
        # With no solution, the tests' code is in the one language that is accepted.
        first = next((key for key in (*stored.languages, "python", *sources) if key in sources), "")
        self.initial = {
            **{name: stored.statements[code] for name, code in self.statements.items()},
            **{f"starter_{key}": text for key, text in stored.starters.items()},
            **stored.settings,
            "title": stored.title,
            "solution": stored.solution,
            "language": stored.language or first,
            "languages": [*stored.languages],
            "rows": _encoded(stored.tests),
        }
        self._add_fields(sources, {key: each.name for key, each in offered.items()}, usual)

    def _add_fields(
        self, sources: dict[str, str], offered: dict[str, str], usual: Mapping[str, str]
    ) -> None:
        stored, fields = self.stored, self.fields
        if stored.title is not None:
            fields["title"] = forms.CharField(max_length=LONGEST_NAME, required=self._is_new)
        fields |= {name: TextField(10, "markdown") for name in self.statements}
        if stored.solution is not None:
            fields["language"] = forms.ChoiceField(choices=[*sources.items()])
            fields["solution"] = TextField(10, self["language"].value() or "")
        fields |= {f"starter_{key}": TextField(6, key) for key in sources}
        accepted = {key: key for key in stored.languages} | offered
        fields["languages"] = forms.MultipleChoiceField(
            choices=[*accepted.items()], required=False, widget=forms.CheckboxSelectMultiple
        )
        is_function = stored.kind is WrittenKind.FUNCTION
        for key in SETTINGS.keys() - ({"compare"} if is_function else {"function", "changes"}):
            attributes = {"inputmode": "decimal"} if key in _NUMBERS else {"spellcheck": "false"}
            fields[key] = forms.CharField(
                required=key == "function", widget=forms.TextInput(attributes)
            )
        for key, choices in (("compare", COMPARISONS), ("credit", _CREDITS)):
            if key in fields:
                value = stored.settings.get(key, "")
                default = choices.get(usual[key], next(iter(choices.values())))
                labels = {value: value, "": msg("{choice} (default)", choice=default), **choices}
                fields[key] = forms.ChoiceField(choices=[*labels.items()], required=False)

    @property
    def shown_rows(self) -> _Rows:
        return msgspec.json.decode(self["rows"].value(), type=_Rows)

    def clean(self) -> None:
        rows = self.shown_rows
        if sum(map(len, rows.values())) > MOST_ROWS:
            self.refuse(msg("This form holds at most {count} tests.", count=MOST_ROWS))

    def written(self) -> WrittenExercise:
        values, stored = self.cleaned_data, self.stored
        settings = {key: values[key] for key in SETTINGS if key in values}
        languages = tuple(values["languages"])
        lost_its_solution = values.get("solution") == "" and (self._is_new or stored.solution)
        if stored.kind is WrittenKind.CODE and lost_its_solution:  # It told the code's language.
            languages = languages or (values["language"],)
        return structs.replace(
            stored,
            title=values.get("title"),
            statements={code: values[name] for name, code in self.statements.items()},
            solution=values.get("solution"),
            language=values.get("language", "") if values.get("solution") else "",
            starters={name.removeprefix("starter_"): values[name] for name in self.starters},
            languages=languages,
            settings={k: v.replace(",", ".") if k in _NUMBERS else v for k, v in settings.items()},
            tests=self.shown_rows,
        )

    def show_conflict(self, name: str, stored: Sequence[str]) -> None:
        if name == "rows":
            rows = msgspec.json.decode(stored[0], type=_Rows).values()
            parts = (
                (r.name, r.code, r.input, r.output and f"→ {r.output}") for e in rows for r in e
            )
            self.saved_meanwhile[name] = "\n\n".join("\n".join(filter(None, p)) for p in parts)
        elif isinstance(self.fields[name], TextField):
            self.saved_meanwhile[name] = "".join(stored)
        else:
            super().show_conflict(name, stored)

    def show_fault(self, field: str, why: Message) -> None:
        """Put a fault at its field or its row, or else at the top."""
        if field.partition("-")[0] in SECTIONS:
            self.row_faults[field] = why
        else:
            self.refuse(why, field if field in self.fields else None)


def _encoded(rows: _Rows) -> str:
    return msgspec.json.encode(rows).decode()


def _rows_in(data: QueryDict) -> _Rows:
    """Gather the rows as they were ordered, but for those to remove and the blank spare ones."""
    rows: dict[str, list[WrittenTest]] = {section: [] for section in SECTIONS}
    found = [(each[1], each[2]) for each in map(_ROW_FIELD.fullmatch, data) if each]
    for section, number in found:
        sent = {
            key: data.get(f"{section}-{number}-{key}", "").replace("\r\n", "\n")
            for key in WrittenTest.__struct_fields__
        }
        if any(sent.values()) and f"{section}-{number}-remove" not in data:
            sent["points"] = sent["points"].strip().replace(",", ".")
            rows[section].append(WrittenTest(**sent | {"extras": sent["extras"] or NO_EXTRAS}))
    # A program that reads nothing has one test, in which there is nothing to type.
    return {"examples": tuple(rows["examples"]), "tests": tuple(rows["tests"]) or (WrittenTest(),)}
