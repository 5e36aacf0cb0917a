"""An exercise's files, read into what a form holds."""

import posixpath
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import yaml

from grader.app.library.entries import LibraryEntry, text_in
from grader.app.library.written import (
    MOST_ROWS,
    SECTIONS,
    SETTINGS,
    WORD_LISTS,
    TestExtras,
    WrittenExercise,
    WrittenKind,
)
from grader.app.library.written_tests import StoredTest
from grader.model.errors import InputError
from grader.model.language import Language
from grader.model.messages import NO_MESSAGE
from grader.problem.exercises.folder import ExerciseFolder
from grader.problem.exercises.including import included_items
from grader.problem.exercises.recognising import sources_in
from grader.problem.exercises.statement import file_named_by, statements_in
from grader.problem.extras import EXTRAS
from grader.problem.functions.signature import parse_signature
from grader.storage.yaml_parts import can_be_split, entries_of, items_of, opened
from grader.storage.yamlfile import Node, parse_yaml
from grader.workspace.lists import EXERCISES, VPL_CASES, scalars_in

_SHOWN = {"format", "title", "statement", "solution", "starter", "languages", *SECTIONS}


class StoredExercise:
    """An exercise's YAML and the files that it names. With no `entry`, it is a new one."""

    def __init__(
        self, languages: Mapping[str, Language], entry: LibraryEntry | None = None, member: str = ""
    ) -> None:
        self.languages, self.entry, self.member = languages, entry, member
        self.files = entry.files() if entry else {}
        self.file = entry.settings_file if entry else EXTRAS
        self.text = self._text_of(self.file) if entry else "format: 1\n"
        self.root = parse_yaml(self.text, Path(self.file))
        self.own = self.root[EXERCISES][member] if member else self.root
        # The files that hold the form's texts, by name.
        self.statement_files: dict[str, str] = {}
        self.starter_files: dict[str, str] = {}
        self.solution_file = ""
        self.tests: dict[str, list[StoredTest]] = {section: [] for section in SECTIONS}
        self.written = self._read(entry) if entry else WrittenExercise()

    @cached_property
    def extras(self) -> dict[str, TestExtras]:
        return {each.row.extras: each.extras for tests in self.tests.values() for each in tests}

    @property
    def other_keys(self) -> list[str]:
        """List the keys that the form does not show."""
        shown = _SHOWN | {above or key for key, above in SETTINGS.items()}
        return [key for key in self.own.entries() if key not in shown]

    def usual(self, defaults: Node) -> dict[str, str]:
        """Return what its list, or else config.yaml's `defaults`, gives each setting."""
        found = dict.fromkeys(SETTINGS, "")
        for node in (defaults, self.root) if self.member else (defaults,):
            with suppress(InputError):  # Trying the exercise tells of it.
                found |= {key: text for key in SETTINGS if (text := _setting(node, key))}
        return found

    def own_entries(self) -> dict[str, str]:
        entries = entries_of(self.text)
        for key in (EXERCISES, self.member) if self.member else ():
            entries = entries_of(opened(entries[key])[1])
        return entries

    def is_shared(self, file: str) -> bool:
        """Tell whether a file is named twice, or is part of another exercise's solution."""
        file, members = _as_path(file), self.root[EXERCISES].entries().values()
        solutions = (each["solution"] for each in members if each.is_map)
        folders = tuple(f"{_as_path(each.as_typed())}/" for each in solutions if each.is_text)
        named = [*map(_as_path, scalars_in(self.root.plain()))]
        return named.count(file) > 1 or file.startswith(folders)

    def language_of(self, name: str) -> str:
        ending = Path(name).suffix.lower()
        return next((key for key, each in self.languages.items() if ending in each.extensions), "")

    def _read(self, entry: LibraryEntry) -> WrittenExercise:
        own, folder = self.own, ExerciseFolder(entry.top)
        is_a_list = bool(self.root[EXERCISES])
        if not own or is_a_list != bool(self.member) or own["unit_tests"]:
            raise InputError(NO_MESSAGE)
        if not can_be_split(self.text):
            raise InputError(NO_MESSAGE)
        signature = parse_signature(own["function"].text()) if own["function"] else None
        entries = self.own_entries()
        for section in (each for each in SECTIONS if own[each]):
            items = items_of(opened(entries[section])[1])
            self.tests[section] = [StoredTest(item, signature) for item in items]
            if [parse_yaml(item, own.path).plain() for item in items] != own[section].plain():
                raise InputError(NO_MESSAGE)
        rows = {section: tuple(each.row for each in self.tests[section]) for section in SECTIONS}
        has_code = any(row.code for each in rows.values() for row in each)
        kind = WrittenKind.CODE if has_code else WrittenKind.PROGRAM
        starters, solution = self._starters(folder), self._solution(folder)
        keys = {name: key for key, each in self.languages.items() for name in each.aliases}
        return WrittenExercise(
            kind=WrittenKind.FUNCTION if signature else kind,
            title=_title(own["title"]),
            statements=self._statements(folder),
            solution=solution,
            language=self.language_of(self.solution_file),
            starters=starters,
            languages=tuple(keys.get(w, w) for w in own["languages"].words() if w != "all"),
            settings={key: _setting(own, key) for key in SETTINGS},
            tests=rows,
        )

    def _statements(self, folder: ExerciseFolder) -> dict[str, str]:
        """Read those that are text. A PDF is left out."""
        given = statements_in(self.own["statement"], folder, look_around=not self.member)
        texts = {}
        for code, node in given.items():
            if not (name := file_named_by(node.as_typed(), node, folder)):
                texts[code] = node.as_typed()
            elif not name.lower().endswith(".pdf"):
                self.statement_files[code] = self._name_of(node.with_value(name), folder)
                texts[code] = self._text_of(self.statement_files[code])
        return texts if given else {"": ""}

    def _starters(self, folder: ExerciseFolder) -> dict[str, str]:
        node = self.own["starter"]
        for item in [node] if node.is_text else node.items():
            name = self._name_of(item, folder)
            if not (key := self.language_of(name)) or key in self.starter_files:
                raise InputError(NO_MESSAGE)
            self.starter_files[key] = name
        return {key: self._text_of(name) for key, name in self.starter_files.items()}

    def _solution(self, folder: ExerciseFolder) -> str | None:
        if node := self.own["solution"]:
            if folder.find(node, or_folder=True).is_dir():
                return None
            found = [self._name_of(node, folder)]
        else:
            others = {*self.starter_files.values(), *(e.text() for e in included_items(self.own))}
            found = [] if self.member else sources_in(folder.path, self.languages.values())
            found = [name for name in found if name not in others]
        if found[1:] or not all(map(self.language_of, found)):
            return None
        self.solution_file = "".join(found)
        return self._text_of(found[0]) if found else ""

    def _name_of(self, node: Node, folder: ExerciseFolder) -> str:
        return folder.find(node).relative_to(folder.path).as_posix()

    def _text_of(self, name: str) -> str:
        if name not in self.files or (text := text_in(self.files[name])) is None:
            raise InputError(NO_MESSAGE)
        return text


def _as_path(name: str) -> str:
    """Give the many spellings of a file's name one form."""
    return posixpath.normpath(unicodedata.normalize("NFC", name.strip().replace("\\", "/")))


def _title(node: Node) -> str | None:
    """None where a field of one line cannot hold it."""
    return None if node.is_map or "\n" in (text := node.as_typed().strip()) else text


def _setting(settings: Node, key: str) -> str:
    node = settings[SETTINGS[key]][key] if SETTINGS[key] else settings[key]
    return ", ".join(node.one_or_more_texts()) if key in WORD_LISTS else node.as_typed().strip()


def stored_exercise(
    languages: Mapping[str, Language], entry: LibraryEntry, member: str
) -> StoredExercise | None:
    """Read an exercise for the form. None where only its files can be edited."""
    is_another_kind = any((entry.path / name).exists() for name in ("problem.yaml", VPL_CASES))
    try:
        stored = None if is_another_kind else StoredExercise(languages, entry, member)
    except (InputError, yaml.YAMLError, KeyError, ValueError):
        return None
    if not stored or "tests" not in stored.own.entries():
        return None
    return stored if sum(map(len, stored.tests.values())) <= MOST_ROWS else None
