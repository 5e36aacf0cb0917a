"""A whole bank, as a list of exercises. Each is tried with its own answer before it is kept."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

import yaml
from msgspec import Struct

from grader.exchange.bundle import Bundle, write_folder
from grader.exchange.coderunner.conversion import convert
from grader.exchange.coderunner.questions import Question, read_questions
from grader.exchange.importing.draft import Draft, ImportSource
from grader.exchange.naming import unaccented, untaken
from grader.model.errors import InputError
from grader.model.messages import Message, msg
from grader.problem.extras import EXTRAS
from grader.storage.yamlfile import MAX_BYTES
from grader.workspace.lists import EXERCISES, MAX_EXERCISES

_NAME_CHARACTERS = 40
_MOST_BYTES = MAX_BYTES // 2  # The list must still be read after its teacher has added to it.
_DIFFERENCES = msg(
    "Unlike CodeRunner, grader goes on after a test that crashes, lets a program write to stderr, "
    "forgives beginners' habits, never takes 7.50 for 7.5, and shows students only the examples. "
    "Penalties for each try, prechecks and general feedback are not kept."
)


class Bank(Struct, frozen=True, kw_only=True):
    """A converted bank."""

    draft: Draft
    names: tuple[str, ...]  # Of its exercises.
    left_out: tuple[Message, ...]  # Each other question, with the reason.


class _Dumper(yaml.SafeDumper):
    """Writes as a teacher would: lines of text as a block, and no anchors."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, _style_of(value) or style)


def _style_of(text: str) -> str | None:
    """Choose a block for plain lines, and escapes wherever blanks could be lost or misread."""
    if re.search(r"\A\s|[^\S\n](?:\n|\Z)|\n\n\Z", text):
        return '"'
    return "|" if "\n" in text else None


def from_coderunner(path: Path, origin: ImportSource, try_out: Callable[[Path], Message]) -> Bank:
    """Convert a bank. `try_out` runs an exercise's solution, and raises InputError if it fails.
    It returns a note if that cannot be done here."""
    whole, left_out, size = Draft(), [], 0
    entries: dict[str, object] = {}
    grades: dict[str, str] = {}
    for number, question in enumerate(questions := list(read_questions(path))):
        origin.context.progress.step(msg("Importing the questions"), number, len(questions))
        name = untaken(_name_for(question), entries)
        try:
            entry, draft = _tried(question, name, origin, origin.work / str(number), try_out)
            if (
                size + (more := len(_as_list({name: entry}))) > _MOST_BYTES
                or len(entries) == MAX_EXERCISES
            ):
                raise InputError(msg("the list is full. Export the bank a category at a time."))
        except InputError as error:
            left_out.append(_about(question.name or name, error.message))
            continue
        entries[name], size = entry, size + more
        grades[name] = (
            re.sub(r"\.0*$|(\.\d*?)0+$", r"\1", question.option("defaultgrade")[:20]) or "1"
        )
        whole.files |= draft.files
        whole.lost += [_about(name, note) for note in draft.lost]
    if len(set(grades.values())) > 1:
        weights = ", ".join(f"{name}: {grade}" for name, grade in grades.items() if grade != "1")
        note = msg(
            "Every exercise is worth 100. To weigh them as the bank does, put this in the class's "
            "policy: weights: {{{weights}}}",
            weights=weights,
        )
        whole.lost.append(note)
    whole.lost.append(_DIFFERENCES)
    whole.files[EXTRAS] = _as_list(entries)
    return Bank(draft=whole, names=tuple(entries), left_out=tuple(left_out))


def _tried(
    question: Question,
    name: str,
    origin: ImportSource,
    folder: Path,
    try_out: Callable[[Path], Message],
) -> tuple[dict[str, object], Draft]:
    entry, draft = convert(question, name, origin.context.languages)
    given = {"time_limit": origin.time_limit, "memory": origin.memory_limit}
    limits = entry["limits"]
    assert isinstance(limits, dict)
    limits |= {key: value for key, value in given.items() if value}
    write_folder(Bundle(files=draft.files | {EXTRAS: _as_list({name: entry})}), folder)
    try:
        note = try_out(folder / f"{EXTRAS}:{name}")
    except InputError as error:
        cause = error.message.arguments.get("cause", error.message)  # Without our own file's name.
        raise InputError(msg("it does not work here: {cause}", cause=cause)) from None
    draft.lost += filter(None, [note])
    return entry, draft


def _name_for(question: Question) -> str:
    words = re.findall(r"[a-z0-9]+", re.sub(r"\{\{.*?\}\}", "", unaccented(question.name).lower()))
    return "-".join(words)[:_NAME_CHARACTERS].strip("-") or "question"


def _about(name: str, cause: Message) -> Message:
    return msg("{path}: {cause}", path=name, cause=cause)


def _as_list(entries: Mapping[str, object]) -> bytes:
    text = yaml.dump(
        {EXERCISES: entries}, None, _Dumper, sort_keys=False, allow_unicode=True, width=1000
    )
    return text.encode()
