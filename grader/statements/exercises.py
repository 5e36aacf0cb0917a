"""What an exercise's sheet has beyond a package's: its examples' files, and its solution."""

import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import structs

from grader.model.limits import KIB
from grader.model.messages import Message, msg, verbatim
from grader.problem.cases import FILES_FOLDER, SAMPLE
from grader.problem.exercises.layout import WRITES_FOLDER
from grader.problem.exercises.model import Exercise, ExerciseTest
from grader.problem.exercises.solution_folder import solution_files
from grader.statements.document import Content, Element, Sample, Text
from grader.statements.samples import visible
from grader.storage.files import read_small_file
from grader.storage.text import clean_text

_MAX_FILE_KIB = 16


def with_example_details(
    text: Text, exercise: Exercise, files: Mapping[str, str], language: str
) -> Text:
    """Follow each example with its arguments and files, and end with the provided files.

    `files` is TestFiles.files.
    """
    examples = [test for test in exercise.tests if test.name.startswith(f"{SAMPLE}/")]

    def detailed(contents: tuple[Content, ...]) -> Iterator[Content]:
        for each in contents:
            if isinstance(each, Element):
                each = structs.replace(each, children=tuple(detailed(each.children)))
            if not isinstance(each, Sample):
                yield each
                continue
            details = [*_details(examples[each.number - 1], each.number, files)]
            if code := examples[each.number - 1].code:
                label = msg("Code of example {number}", number=each.number)
                yield from _labelled(label, verbatim(code), language)
            if code and not each.turns[0].text:
                label = msg("Output of example {number}", number=each.number)
                details.insert(0, (label, verbatim(each.turns[1].text)))
            elif not details or any(turn.text for turn in each.turns):
                yield each
            for label, shown in details:
                yield from _labelled(label, shown, language)

    return structs.replace(text, body=(*detailed(text.body), *_provided(exercise, language)))


def _provided(exercise: Exercise, language: str) -> Iterator[Content]:
    """Show the files of `include`, against which a student is to write the program."""
    for name, data in exercise.published_files.items():
        label = msg("File {name}, provided with the exercise", name=name)
        is_shown = len(data) <= _MAX_FILE_KIB * KIB and "\0" not in (text := clean_text(data))
        shown = verbatim(text) if is_shown else msg("({size} bytes, not shown)", size=len(data))
        yield Element("p", (Element("strong", (visible(label.render(language)),)),))
        yield Element("pre", (visible(shown.render(language)).removesuffix("\n"),))


def plain_text(*body: Content) -> Text:
    return Text(body=body, notes=(), images={}, findings=())


def solution_text(solution: Path) -> Text:
    body = []
    for name, data in solution_files(solution).items():
        if solution.is_dir():
            body.append(Element("p", (Element("strong", (visible(name.partition("/")[2]),)),)))
        body.append(Element("pre", (visible(clean_text(data)).strip("\n"),)))
    return plain_text(*body)


def _labelled(label: Message, shown: Message, language: str) -> Iterator[Element]:
    yield Element("p", (Element("strong", (visible(label.render(language)),)),))
    yield Element("pre", (visible(shown.render(language)).removesuffix("\n"),))


def _details(
    test: ExerciseTest, number: int, files: Mapping[str, str]
) -> Iterator[tuple[Message, Message]]:
    if test.args:
        yield msg("Arguments in example {number}", number=number), verbatim(shlex.join(test.args))
    for name in test.given_files:
        label = msg("File {name}, given in example {number}", name=name, number=number)
        yield label, _content(files[test.name + FILES_FOLDER + name])
    for name in test.written_files:
        label = msg("File {name}, to be written in example {number}", name=name, number=number)
        yield label, _content(files[test.name + WRITES_FOLDER + name])
    if test.matching and test.matching.mode == "regex":
        label = msg("Pattern that the output must match in example {number}", number=number)
        yield label, verbatim("\n".join(test.matching.patterns))


def _content(path: str) -> Message:
    data = read_small_file(Path(path), _MAX_FILE_KIB * KIB)
    if data is None or "\0" in (text := clean_text(data)):
        return msg("({size} bytes, not shown)", size=Path(path).stat().st_size)
    return verbatim(text)
