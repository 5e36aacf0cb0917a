"""gen/GEN: a line for each test, and the subtasks into which they fall."""

import re
from pathlib import Path

from msgspec import Struct

from grader.exchange.importing.draft import text_of, within
from grader.exchange.importing.scored_groups import require_few_tests
from grader.model.messages import msg
from grader.storage.yamlfile import Node

GEN = "gen/GEN"


class GenTest(Struct, frozen=True):
    place: Node
    args: tuple[str, ...]  # For the generator.
    copy: str = ""  # Or else the file that is the input.


class GenSubtask(Struct):
    place: Node
    points: int
    count: int = 0


class GenFile(Struct, frozen=True):
    path: Path
    tests: list[GenTest]
    subtasks: list[GenSubtask]
    dependencies: list[Node]  # Lines that task-maker reads, and CMS does not.


def read_gen(folder: Path) -> GenFile | None:
    if not (path := within(folder, GEN)).exists():
        return None
    gen = GenFile(path, [], [], [])
    for number, line in enumerate(re.split(r"[\r\n]", text_of(path)), 1):
        call, _, comment = map(str.strip, line.partition("#"))
        place = Node(path, number, "ST", None)
        word, colon, rest = comment.partition(":")
        command = word if colon else ""
        if "\0" in call:
            raise place.error(msg("an argument cannot hold a null character. Remove it."))
        if call and command in ("ST", "COPY"):
            raise place.error(msg("a test and a command share this line. Give each its own."))
        if command == "ST":
            if gen.tests and not gen.subtasks:
                cause = msg("this test is in no subtask. Put a line '#ST: 0' before it.")
                raise gen.tests[0].place.error(cause)
            gen.subtasks.append(GenSubtask(place, place.with_value(rest.strip()).integer(0, 100)))
        elif call or command == "COPY":
            gen.tests.append(GenTest(place, tuple(call.split()), "" if call else rest.strip()))
            if gen.subtasks:
                gen.subtasks[-1].count += 1
        elif command == "STDEP":
            gen.dependencies.append(place)
        require_few_tests(path, max(len(gen.tests), len(gen.subtasks), len(gen.dependencies)))
    return gen
