"""Naming the teacher's own files in messages, in place of their copies in the cache."""

import re
from pathlib import Path

from msgspec import structs

from grader.model.findings import Finding
from grader.model.limits import MIB
from grader.model.messages import Message, msg
from grader.problem.exercises.model import Exercise
from grader.problem.package import Problem
from grader.storage.files import read_small_file
from grader.storage.text import clean_text

_NAME_AND_LINE = re.compile(r"(.*?)(?::(\d+))?", re.DOTALL)


def home_of(problem: Problem) -> Path:
    """Return the folder in which the teacher keeps a problem."""
    return problem.exercise.settings.path.parent.resolve() if problem.exercise else problem.folder


def statement_file(exercise: Exercise, name: str) -> Path | None:
    """Find the file that gave one of `statement_files`. None for a text written in the YAML."""
    copy = exercise.statement_files[name]
    for path in exercise.sources:
        may_be = path.suffix.lower() in (".md", ".txt", ".pdf") and path.is_file()
        data = (may_be and read_small_file(path, len(copy) + MIB)) or b""
        if data and (data == copy or clean_text(data).encode().endswith(copy.lstrip(b"\n"))):
            return path
    return None


def relocated(problem: Problem, message: Message) -> Message:
    """Put the teacher's file and line wherever a message names a file of an exercise's layout."""
    if not (exercise := problem.exercise):
        return message

    def moved(key: str, value: str | float | Message) -> str | float | Message:
        if isinstance(value, Message):
            return relocated(problem, value)
        if (key, value) == ("folder", "statement"):
            return home_of(problem).name
        if not isinstance(value, str) or not value.startswith(str(problem.folder)):
            return value
        path, line = _origin(exercise, value.removeprefix(str(problem.folder)).lstrip("/"))
        return msg("{path}, line {line}", path=path, line=line) if line else str(path)

    arguments = {key: moved(key, value) for key, value in message.arguments.items()}
    return exercise.as_given(structs.replace(message, arguments=arguments))


def relocated_finding(problem: Problem, finding: Finding) -> Finding:
    path = finding.path
    if problem.exercise and path.is_relative_to(problem.folder):
        path = _origin(problem.exercise, str(path.relative_to(problem.folder)))[0]
    return Finding(finding.level, path, relocated(problem, finding.message))


def _origin(exercise: Exercise, place: str) -> tuple[Path, int | None]:
    """Trace a name in the layout, which may end in `:LINE`, to a file and perhaps a line."""
    found, settings = _NAME_AND_LINE.fullmatch(place), exercise.settings
    assert found
    (part, _, name), line = found[1].partition("/"), int(found[2]) if found[2] else None
    if part == "submissions" and exercise.solution:
        return exercise.solution, line
    if part == "statement" and name in exercise.statement_files:
        if path := statement_file(exercise, name):
            return path, line
        return settings.path, _line_in_yaml(exercise, name, line or 1)
    tests = (test for test in exercise.tests if part == "data" and name.startswith(f"{test.name}."))
    node = next((test.node for test in tests), settings)
    return node.path, node.line


def _line_in_yaml(exercise: Exercise, name: str, line: int) -> int:
    """Find a line of a statement that is written in place, by its text, as YAML may fold lines."""
    node = exercise.settings["statement"]
    written = exercise.statement_files[name].decode(errors="replace").split("\n")
    wanted = "".join(written[line - 1 : line]).strip()
    lines = clean_text(read_small_file(node.path, MIB) or b"").split("\n")
    later = enumerate(lines[node.line - 1 :], node.line)
    return next((number for number, text in later if wanted in text), node.line)
