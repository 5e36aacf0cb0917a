"""An exercise's `examples` and `tests`."""

import re
import unicodedata
from itertools import pairwise
from pathlib import Path

from grader.model.messages import msg
from grader.problem.cases import SAMPLE, SECRET
from grader.problem.exercises.folder import ExerciseFolder
from grader.problem.exercises.keys import refuse_empty, refuse_other_keys
from grader.problem.exercises.model import ExerciseTest
from grader.problem.matching import MATCHING_KEYS, read_matching
from grader.storage.yamlfile import Node

MAX_TESTS = 1000
_KEYS = (*MATCHING_KEYS, "input", "output", "regex", "name", "args", "files", "writes", "code")
_TITLE_LENGTH = 100
_GIVEN_KEYS = {"input", "args", "files", "code"}
MOST_POINTS = 1_000_000
_FILE_NAME = re.compile(r"[^/\\\x00-\x1f.][^/\\\x00-\x1f]{0,59}")
_TEST_FILE = re.compile(r"\S{1,200}\.(?:in|out|ans|sol|txt)")


def read_tests(
    settings: Node, folder: ExerciseFolder, *, has_solution: bool
) -> tuple[ExerciseTest, ...]:
    tests = []
    for key, part in (("examples", SAMPLE), ("tests", SECRET)):
        items = _items(settings[key], _KEYS if part == SAMPLE else (*_KEYS, "points"))
        for number, node in enumerate(items, 1):
            name = f"{part}/{number:0{len(str(len(items)))}}"
            tests.append(_read_test(node, name, settings, folder))
    if not any(test.points for test in tests if test.name.startswith(SECRET)):
        cause = msg(
            "the exercise needs a test that is worth points. Add one under 'tests', such as "
            "'- input: 1 2'. Examples are worth nothing."
        )
        raise settings["tests"].error(cause)
    for test in tests:
        if not has_solution and None in (test.output, *test.written_files.values()):
            cause = msg(
                "this test has no answer, and the exercise has no solution to give it. Add "
                "'output' here, or name a program in 'solution'."
            )
            raise test.node.error(cause)
    return tuple(tests)


def _items(node: Node, known: tuple[str, ...]) -> list[Node]:
    """Return the entries of `examples` or `tests`, each a map of known keys."""
    if node.is_map or node.is_text:
        raise node.error(msg("start each test under '{key}:' with '- input:'.", key=node.key))
    if len(items := node.items()) > MAX_TESTS:
        cause = msg("'{key}' passes the limit of {count} tests.", key=node.key, count=MAX_TESTS)
        raise node.error(cause)
    for item in items:
        if not item.is_map:
            raise item.error(msg("a test must be like '- input: 1 2', with any 'output' below it."))
        refuse_other_keys(item, known)
        refuse_empty(item, (*MATCHING_KEYS, "regex", "points", "code"))
    for first, second in pairwise(items):
        keys = first.entries().keys(), second.entries().keys()
        if keys[0].isdisjoint(keys[1]) and any(map(_GIVEN_KEYS.isdisjoint, keys)):
            cause = msg(
                "this starts a new test, and it or the one before has no input. If they are one "
                "test, remove this '-'. If not, add input: '' to the one that reads nothing."
            )
            raise second.error(cause)
    return items


def _read_test(node: Node, name: str, settings: Node, folder: ExerciseFolder) -> ExerciseTest:
    if "output" in node.entries():
        if node["regex"]:
            cause = msg("a test has 'output' or 'regex', and not both. Keep one.")
            raise node["regex"].error(cause)
        if not node["output"] and not node["output"].as_typed():
            cause = msg(
                "'output' is empty. Remove it, and the solution gives the answer. If the program "
                "must print nothing, write output: ''."
            )
            raise node["output"].error(cause)
    inherited = {key: settings[key] for key in MATCHING_KEYS if settings[key]}
    test = ExerciseTest(
        name=name + label_of(node["name"]),
        title=title_from(node["name"]),
        node=node,
        input=_content(node["input"], folder) or b"",
        output=b"" if node["regex"] else _content(node["output"], folder),
        points=node["points"].number(0, MOST_POINTS) if node["points"] else 1,
        matching=read_matching(node.with_value(inherited | node.entries())),
        args=_arguments(node["args"]),
        code=node["code"].text() if node["code"] else "",
        given_files={k: v or b"" for k, v in _files(node["files"], folder, copied=True).items()},
        written_files=_files(node["writes"], folder, copied=False),
    )
    _refuse_a_file_s_name(test, folder)
    return test


def _refuse_a_file_s_name(test: ExerciseTest, folder: ExerciseFolder) -> None:
    """Refuse `input: 1.in`, unless the test gives the program a file of that name."""
    for value in (test.node["input"], test.node["output"]):
        name = value.text() if value.is_text else ""
        is_the_test_s = name in test.given_files or name in test.written_files
        if _TEST_FILE.fullmatch(name) and not is_the_test_s and folder.has(name):
            cause = msg(
                "'{key}' is the text {name}, not that file. For the file, write "
                "'{key}: {{file: {name}}}'. For the text, write '{key}: |' and the name below it.",
                key=value.key,
                name=name,
            )
            raise value.error(cause)


def title_from(node: Node) -> str:
    """Turn a test's own name into one line, for students to read."""
    return " ".join(node.as_typed().split())[:_TITLE_LENGTH]


def label_of(node: Node) -> str:
    """Turn a test's own name into the end of a file's name."""
    letters = unicodedata.normalize("NFKD", node.as_typed()).encode("ascii", "ignore").decode()
    return "".join(f"-{word}" for word in re.findall(r"[a-z0-9]+", letters.lower()))[:40]


def _arguments(node: Node) -> tuple[str, ...]:
    if node and not node.is_text:
        return tuple(item.as_typed() for item in node.items())
    if {'"', "'"} & set(node.as_typed()):
        cause = msg("quotes do not join the words of 'args'. Write a list, as in [a, 'b c'].")
        raise node.error(cause)
    return tuple(node.as_typed().split())


def _content(node: Node, folder: ExerciseFolder) -> bytes | None:
    """Read text as it was typed, with its last line ended, or a file given as {file: NAME}."""
    if node.is_map and [*node.entries()] == ["file"]:
        return folder.read_data(node["file"])
    if node and not node.is_text:
        cause = msg(
            "'{key}' must be text. If it starts with [ or {{, put it in quotes. For several lines, "
            "write '{key}: |' and the lines below it. For a file, write '{key}: {{file: NAME}}'.",
            key=node.key,
        )
        raise node.error(cause)
    if not (text := node.as_typed()):
        return b"" if node else None
    return folder.counted(node, (text if text.endswith("\n") else f"{text}\n").encode())


def _files(node: Node, folder: ExerciseFolder, *, copied: bool) -> dict[str, bytes | None]:
    """Read a map of names to texts, or a list of names. If `copied`, those are in the folder."""
    found: dict[str, bytes | None] = {}
    if node.is_map:
        found = {name: _content(each, folder) for name, each in node.entries().items()}
    for item in [] if node.is_map else [node] if node.is_text else node.items():
        name = Path(item.text().replace("\\", "/")).name if copied else item.text()
        if name in found:
            raise item.error(msg("'{key}' appears twice. Keep one.", key=name))
        found[name] = folder.read_data(item) if copied else None
    for name in found:
        if not _FILE_NAME.fullmatch(name):
            raise node.error(msg("'{key}' must be a file's name, with no folder.", key=name))
    return found
