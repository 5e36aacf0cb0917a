"""What problem.xml says of the tests and of how they are judged."""

import re
from fractions import Fraction
from pathlib import Path
from xml.etree.ElementTree import Element

from msgspec import Struct

from grader.exchange.importing.draft import within
from grader.exchange.importing.xmlfile import read_xml
from grader.model.errors import InputError, file_error
from grader.model.messages import Message, msg
from grader.problem.named_files import FileNames, is_file_name
from grader.problem.package import unsupported_error

DESCRIPTOR = "problem.xml"
_NUMBER = re.compile(r"\d{1,15}(\.\d{0,20})?([eE][+-]?\d)?", re.ASCII)
_BLANK = re.compile(r"%(0\d)?d")
_STANDARD_STREAMS = ("", "stdin", "stdout", "standard input", "standard output")


class PolygonTest(Struct, frozen=True, kw_only=True):
    """A test as problem.xml lists it. Its files may not exist yet."""

    number: int
    input: Path
    answer: Path
    sample: bool
    group: str
    points: Fraction
    command: str  # The generator's command line, if it has one.
    from_file: str  # What a generator of several tests calls this one.


class Descriptor(Struct, frozen=True, kw_only=True):
    folder: Path
    root: Element
    testset: Element
    tests: tuple[PolygonTest, ...]
    points_are_percent: bool
    file_names: FileNames

    @property
    def path(self) -> Path:
        return self.folder / DESCRIPTOR

    def error(self, cause: Message) -> InputError:
        return file_error(self.path, cause)


def read_descriptor(folder: Path) -> Descriptor:
    root = read_xml(path := within(folder, DESCRIPTOR))
    testsets = sorted(root.findall("judging/testset"), key=lambda each: each.get("name") != "tests")
    judging = root.find("judging")
    if judging is None or not testsets or not (listed := _listed_tests(folder, testsets[0])):
        raise file_error(path, msg("it lists no tests. Add some in Polygon, and build it again."))
    _refuse_unsupported(path, judging)
    tests = (
        PolygonTest(
            number=number,
            input=numbered(folder, testsets[0], "input-path-pattern", number, "tests/%02d"),
            answer=numbered(folder, testsets[0], "answer-path-pattern", number, "tests/%02d.a"),
            sample=test.get("sample") == "true",
            group=test.get("group", ""),
            points=number_in(path, "points", test.get("points", "0")),
            command=test.get("cmd", "").strip(),
            from_file=test.get("from-file", ""),
        )
        for number, test in enumerate(listed, 1)
    )
    return Descriptor(
        folder=folder,
        root=root,
        testset=testsets[0],
        tests=tuple(tests),
        points_are_percent=judging.get("treat-points-from-checker-as-percent") == "true",
        file_names=_file_names(path, root, judging),
    )


def _listed_tests(folder: Path, testset: Element) -> list[Element]:
    """Return an element for each test, even in old packages, which give only a count."""
    if listed := testset.findall("tests/test"):
        return listed
    count = number_in(folder / DESCRIPTOR, "test-count", testset.findtext("test-count") or "0")
    return [Element("test")] * min(int(count), sum(1 for _ in folder.glob("*/*")))


def _refuse_unsupported(path: Path, judging: Element) -> None:
    if judging.get("run-count", "1") != "1":
        raise unsupported_error(path, f"run-count={judging.get('run-count')}")


def _file_names(path: Path, root: Element, judging: Element) -> FileNames:
    """Return the files that solutions read and write in place of the standard streams."""
    names = []
    for key in ("input-file", "output-file"):
        name = judging.get(key, "").strip()
        names.append("" if name in _STANDARD_STREAMS else name)
        if names[-1] and (root.find("assets/interactor") is not None or not is_file_name(name)):
            cause = msg(
                "solutions use the file {name}, which this problem cannot have in grader. "
                "Empty '{key}' here, and change the solutions and the statement to match.",
                name=name,
                key=key,
            )
            raise file_error(path, cause)
    return FileNames(*names)


def numbered(folder: Path, testset: Element, key: str, number: int, default: str) -> Path:
    pattern = (testset.findtext(key) or default).strip()
    if len(_BLANK.findall(pattern)) != 1:
        cause = msg("'{key}' must be like tests/%02d, not '{found}'.", key=key, found=pattern)
        raise file_error(folder / DESCRIPTOR, cause)
    return within(folder, _BLANK.sub(lambda blank: blank[0] % number, pattern))


def number_in(path: Path, key: str, text: str | None) -> Fraction:
    if not _NUMBER.fullmatch(text := (text or "").strip()):
        cause = msg("'{key}' must be a number from 0 up, not '{found}'.", key=key, found=text[:40])
        raise file_error(path, cause)
    return Fraction(text)
