"""Reads mapping.yaml, where the teacher settles files and students, and adds hints to it."""

import contextlib
import json
import os
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct, structs

from grader.classroom.intake.kinds import OWNER_DOUBTS, UNKNOWN_LANGUAGE, is_never_a_source
from grader.grading.doubts import SkippedFile
from grader.languages.sources import language_named
from grader.model.errors import InputError
from grader.model.language import Language
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.storage.files import read_capped, write_atomically
from grader.storage.text import Encoding, decoded
from grader.storage.yamlfile import MAX_BYTES, Node, parse_yaml

FORMAT = 1
MAPPING = "mapping.yaml"
_IGNORE = "ignore"
_MAX_NOTED_BYTES = MAX_BYTES * 3 // 4  # The teacher's own lines must also fit in MAX_BYTES.
_KEY = lazy_pattern(r"""^[ \t#]*("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s#][^\n]*?):(?=\s|$)""", re.M)


class StatedProject(Struct, frozen=True):
    """A folder or a zip that the mapping says is one program."""

    depth: int  # how many parts its path has
    entry: Node | None


class MappingRule(Struct, frozen=True, kw_only=True):
    """What the mapping says of one file, with what it says of the folders above it."""

    problem: str | None = None
    student: Node | None = None
    language: str | None = None
    ignore: bool = False
    project: StatedProject | None = None
    companions: tuple[Node, ...] | None = None  # the other files of the program that it starts
    depth: int = 0  # how many parts the path of the nearest entry has


_NO_RULE = MappingRule()


class MappingRules:
    def __init__(
        self, root: Node, problems: Sequence[str], languages: Mapping[str, Language]
    ) -> None:
        root.require_format(FORMAT)
        root.refuse_unknown_keys(("format", "files", "students"))
        self.ties = root["students"].entries()  # who each name in the download is
        self._unused: dict[str, Node] = {}
        self._rules: dict[str, MappingRule] = {}
        for key, node in root["files"].entries().items():
            if (path := normal_path(key)) in self._rules:
                raise node.error(msg("'{key}' appears twice. Keep one.", key=key))
            self._rules[path], self._unused[path] = _rule(node, problems, languages), node

    def of(self, parts: Sequence[str]) -> MappingRule:
        """Return a path's rule. What is said of a file outranks what is said of its folder."""
        rule = _NO_RULE
        for depth in range(1, len(parts) + 1 if self._rules else 0):
            if nearer := self._rules.get(path := "/".join(parts[:depth])):
                self._unused.pop(path, None)
                rule = structs.replace(
                    nearer,
                    problem=nearer.problem or rule.problem,
                    student=nearer.student or rule.student,
                    language=nearer.language or rule.language,
                    project=structs.replace(nearer.project, depth=depth)
                    if nearer.project
                    else rule.project,
                    companions=nearer.companions if depth == len(parts) else None,
                    depth=depth,
                )
        return rule

    @property
    def names_students(self) -> bool:
        return bool(self.ties) or any(rule.student for rule in self._rules.values())

    def rename(self, current: Callable[[str], str]) -> None:
        """Replace each name of a student with the one that they go by in this download."""
        self.ties = {current(name): node.rewritten(current) for name, node in self.ties.items()}
        for path, rule in self._rules.items():
            if rule.student:
                self._rules[path] = structs.replace(rule, student=rule.student.rewritten(current))

    def unused(self) -> list[Node]:
        """Return the entries that matched no path, except those within something ignored."""
        nodes = list(self._unused.items())
        return [node for path, node in nodes if not self.of(path.split("/")[:-1]).ignore]


def normal_path(path: str) -> str:
    return unicodedata.normalize("NFC", path).removeprefix("./").rstrip("/")


def _rule(node: Node, problems: Sequence[str], languages: Mapping[str, Language]) -> MappingRule:
    def problem(node: Node, others: Sequence[str] = ()) -> str:
        known = {unicodedata.normalize("NFC", name): name for name in (*problems, *others)}
        return known[node.rewritten(normal_path).choice(known)]

    if not node.is_map:
        said = problem(node, [_IGNORE])
        return MappingRule(ignore=True) if said == _IGNORE else MappingRule(problem=said)
    node.refuse_unknown_keys(("problem", "student", "language", "project", "entry", "with"))
    language = node["language"].text() if node["language"] else None
    try:
        language = language and language_named(language, languages).key
    except InputError as error:
        raise node["language"].error(error.message) from None
    is_project = node["entry"] or (node["project"] and node["project"].boolean())
    others = node["with"]
    return MappingRule(
        project=StatedProject(0, node["entry"] or None) if is_project else None,
        companions=(others,) if others.is_text else (*others.items(),) if others else None,
        problem=problem(node["problem"]) if node["problem"] else None,
        student=node["student"] or None,
        language=language,
    )


def note_unsettled(path: Path, skipped: Sequence[SkippedFile], problems: Sequence[str]) -> None:
    """Add a commented line for each unsettled file that the mapping does not mention yet."""
    path = Path(os.path.realpath(path))
    old = read_capped(path, MAX_BYTES) if path.exists() else _template(problems).encode()
    text, encoding = decoded(old)
    text = re.sub(r"\r(?!\n)", "\n", text)  # YAML ends a line there too, and `re` does not.
    mentioned = _mentioned(text, path)
    new = {each.path: each for each in skipped if each.unsettled and each.path not in mentioned}
    newline = "\r\n" if "\r\n" in text else "\n"
    at, indent, opening = _insertion_point(text, newline)
    lines, size = [], len(old)
    for each in new.values():
        line = f"{indent}# {_entry(each, problems, encoding)}{newline}"
        if (size := size + len(encoding.encode(line))) > _MAX_NOTED_BYTES:
            break
        lines.append(line)
    if lines:
        write_atomically(path, encoding.encode(text[:at] + opening + "".join(lines) + text[at:]))


def _template(problems: Sequence[str]) -> str:
    lines = (
        msg("To settle a file, remove the # before it, replace each ?, and run the command again."),
        msg("A file or a folder takes a problem, a student and a language, or the word ignore:"),
        f'  "ana/a.txt": {{problem: {_quoted(problems[0])}, student: Ana, language: c}}',
        '  "ana/a.pdf": ignore',
        msg("To say which files make one program, name its folder, its entry, or its files:"),
        '  "bia/v2": {project: true}',
        '  "caio/src": {entry: main.c}',
        '  "davi/main.c": {with: [lista.c, lista.h]}',
        msg("The problems are: {names}", names=", ".join(map(_quoted, problems))),
    )
    head = "".join(f"# {line}\n" for line in lines)
    tie = msg("name in the download: name or id on the roster")
    return f"{head}format: {FORMAT}\n\nstudents:\n  # {tie}\n\nfiles:\n"


def _mentioned(text: str, path: Path) -> set[str]:
    keys = []
    start = re.search(r"^files:", text, re.MULTILINE)  # The examples above it are no mention.
    for key in _KEY.findall(text, start.start() if start else 0):
        try:
            keys.append(json.loads(key) if key.startswith('"') else key.strip("'"))
        except ValueError:  # An escape that only YAML has.
            with contextlib.suppress(InputError):
                keys.append(parse_yaml(key, path).text())
    with contextlib.suppress(InputError, UnicodeError):
        keys += parse_yaml(text, path)["files"].entries()
    return set(map(normal_path, keys))


def _insertion_point(text: str, newline: str) -> tuple[int, str, str]:
    """Return where `files` ends, the indentation there, and what must be written first."""
    ending = newline if text and not text.endswith("\n") else ""
    block = re.search(r"^[\"']?files[\"']?[ \t]*:.*\n?((?:(?:[ \t#].*|\r)?(?:\n|\Z))*)", text, re.M)
    if not block:
        return len(text), "  ", f"{ending}files:{newline}"
    indent = re.search(r"^( +)[^\s#]", block[1], re.MULTILINE)
    return block.end(), indent[1] if indent else "  ", ending if block.end() == len(text) else ""


def _entry(file: SkippedFile, problems: Sequence[str], encoding: Encoding) -> str:
    needs_student = file.student is None or file.why in OWNER_DOUBTS
    blanks = ['student: "?"'] if needs_student else []
    if len(problems) > 1 and file.why not in OWNER_DOUBTS:
        blanks.append('problem: "?"')
    if file.why == UNKNOWN_LANGUAGE:
        blanks.append('language: "?"')
    only_ignore = is_never_a_source(file) or not blanks
    value = _IGNORE if only_ignore else f"{{{', '.join(blanks)}}}"
    line = _escaped(f"{_quoted(file.path)}: {value}  # {file.why}")
    if encoding.name == "cp1252":
        return "".join(c if c.encode("cp1252", "ignore") else _escape(c) for c in line)
    return line


def _quoted(text: str) -> str:
    return _escaped(json.dumps(text, ensure_ascii=False))


def _escaped(text: str) -> str:
    """Escape control characters, which YAML refuses even in a comment, or takes for its end."""
    return "".join(c if c.isprintable() else _escape(c) for c in text)


def _escape(character: str) -> str:
    return f"\\U{ord(character):08x}"
