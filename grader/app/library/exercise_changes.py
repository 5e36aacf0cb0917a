"""The changes to an exercise's files that make it what a form holds, and touch nothing else."""

from itertools import count
from pathlib import Path

from grader.app.library.entries import Changes
from grader.app.library.stored_exercise import StoredExercise
from grader.app.library.written import (
    SECTIONS,
    SETTINGS,
    WORD_LISTS,
    WrittenExercise,
    WrittenKind,
)
from grader.app.library.written_tests import FieldError, items_for
from grader.app.serving.advice import for_the_form
from grader.model.errors import InputError
from grader.model.messages import Message
from grader.problem.functions.signature import Signature, parse_signature
from grader.storage.yaml_parts import (
    entries_of,
    listed,
    nested,
    opened,
    put,
    put_within,
    scalar,
    word_list,
)
from grader.storage.yamlfile import Node, parse_yaml
from grader.workspace.lists import EXERCISES

_AT_A_LINE = {"path", "line", "cause"}


class ExerciseEdit:
    """Works out `changes`. Raises FieldError for a value that cannot be written."""

    def __init__(self, stored: StoredExercise, new: WrittenExercise) -> None:
        self._stored, self._old, self._new = stored, stored.written, new
        self._entries, self._changes = stored.own_entries(), dict[str, bytes | None]()
        if new.title != self._old.title:
            put(self._entries, "title", scalar(new.title) if new.title else None)
        self._statements()
        self._solution()
        self._starters()
        self._settings()
        self._tests()
        self._text = stored.text
        if self._entries != stored.own_entries():
            self._text = self._whole()
            self._changes[stored.file] = self._text.encode()

    @property
    def changes(self) -> Changes:
        return self._changes

    def located(self, fault: Message) -> tuple[str, Message]:
        """Find the field or the row that a fault is about, and drop the line that it names."""
        given, stored = fault.arguments, self._stored
        if "program" in given:
            return "solution", fault
        line, cause = given.get("line"), given.get("cause")
        is_here = given.keys() == _AT_A_LINE and str(given["path"]).endswith(stored.file)
        if not (is_here and isinstance(line, int) and isinstance(cause, Message)):
            return "", fault
        cause = for_the_form(cause)
        try:
            node = parse_yaml(self._text, Path())
        except InputError:  # It passes the limits.
            return "", cause
        for key in (EXERCISES, stored.member) if stored.member else ():
            if _key_at(node, line) != key:
                return "", fault
            node = node[key]
        key = _key_at(node, line)
        if key in SECTIONS and (rows := sum(item.line <= line for item in node[key].items())):
            return f"{key}-{rows - 1}", cause
        return (_key_at(node[key], line) if key and key in SETTINGS.values() else key), cause

    def _whole(self) -> str:
        own = "".join(self._entries.values())
        if not (member := self._stored.member):
            return own
        top = entries_of(self._stored.text)
        head, body = opened(top[EXERCISES])
        members = entries_of(body)
        members[member] = nested(opened(members[member])[0], own)
        top[EXERCISES] = nested(head, "".join(members.values()))
        return "".join(top.values())

    def _statements(self) -> None:
        for code, text in self._new.statements.items():
            if text == self._old.statements[code]:
                continue
            file, value = self._stored.statement_files.get(code, ""), None
            if file or not self._stored.own["statement"]:
                if (name := self._written(file, "statement.md", text)) == file:
                    continue
                value = name and scalar(name)
            elif text:
                value = scalar(text if "\n" in text else f"{text}\n")  # One line may name a file.
            if not code:
                put(self._entries, "statement", value or None)
            elif self._stored.own["statement"]:  # Otherwise its files are found by their names.
                put_within(self._entries, "statement", {code: value or None})

    def _solution(self) -> None:
        new, old, file = self._new, self._old, self._stored.solution_file
        if new.solution is None or (new.solution, new.language) == (old.solution, old.language):
            return
        if new.language != old.language:
            file = self._written(file, "", "")
        text = new.solution if new.solution.strip() else ""
        name = self._written(file, self._file_for("solution", new.language), text)
        if name != self._stored.solution_file:
            put(self._entries, "solution", scalar(name) if name else None)

    def _starters(self) -> None:
        files = dict(self._stored.starter_files)
        for key, text in self._new.starters.items():
            if text != self._old.starters.get(key, ""):
                files[key] = self._written(files.get(key, ""), self._file_for("starter", key), text)
        if (names := [*filter(None, files.values())]) != [*self._stored.starter_files.values()]:
            put(self._entries, "starter", word_list(names) if names else None)

    def _file_for(self, stem: str, language: str) -> str:
        return stem + (self._stored.languages[language].extensions[0] if language else "")

    def _written(self, file: str, usual_name: str, text: str) -> str:
        """Write or remove a text's file, and return its name. A shared one is left to its
        other use."""
        stored = self._stored
        is_own = file and not stored.is_shared(file)
        if not text:
            self._changes |= {file: None} if is_own else {}
            return ""
        if not is_own:
            folder = f"{stored.member}/" if stored.member else ""
            if stored.entry and stored.entry.is_lone_file:
                folder = f"{stored.entry.path.stem}/{folder}"
            usual, taken = Path(usual_name), {name.lower() for name in stored.files}
            names = (f"{folder}{usual.stem}{n or ''}{usual.suffix}" for n in count())
            file = next(name for name in names if name.lower() not in taken)
        self._changes[file] = text.encode()
        return file

    def _settings(self) -> None:
        if {*self._new.languages} != {*self._old.languages}:
            chosen = self._new.languages
            put(self._entries, "languages", word_list(chosen) if chosen else None)
        for key, text in self._new.settings.items():
            if text == self._old.settings.get(key, ""):
                continue
            words = filter(None, map(str.strip, text.split(",")))
            value = (word_list(words) if key in WORD_LISTS else scalar(text)) if text else None
            if above := SETTINGS[key]:
                put_within(self._entries, above, {key: value})
            else:
                put(self._entries, key, value)

    def _tests(self) -> None:
        signature = self._signature()
        is_new = self._new.settings.get("function", "") != self._old.settings.get("function", "")
        for section, rows in self._new.tests.items():
            if rows == self._old.tests[section] and not (is_new and rows):
                continue
            stored = self._stored.tests[section]
            items = items_for(section, rows, stored, signature, is_new_signature=is_new)
            head = opened(self._entries.get(section, f"{section}:\n"))[0]
            self._entries[section] = nested(head, listed(items))
            if not items:
                put(self._entries, section, "[]" if section == "tests" else None)

    def _signature(self) -> Signature | None:
        if self._new.kind is not WrittenKind.FUNCTION:
            return None
        try:
            return parse_signature(self._new.settings["function"])
        except InputError as error:
            raise FieldError("function", error.message) from None


def _key_at(node: Node, line: int) -> str:
    keys = [key for key, each in node.entries().items() if each.line <= line]
    return keys[-1] if keys else ""
