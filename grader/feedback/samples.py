"""The samples' files, for a student to try again at home."""

from contextlib import suppress

from msgspec import Struct

from grader.problem.cases import SAMPLE
from grader.problem.groups import Suite
from grader.storage.text import clean_text

_SHOWN_BYTES = 2000


class SampleText(Struct, frozen=True):
    input: str
    answer: str


def sample_texts(suite: Suite, *, interactive: bool = False) -> dict[int, SampleText]:
    """By the sample's number. An interactive problem's files are for its interactor alone."""
    texts = {}
    for group in suite.groups:
        if group.name == SAMPLE and not interactive:
            for number, case in enumerate(group.cases, 1):
                with suppress(OSError):  # The result is worth showing without them.
                    texts[number] = SampleText(_start_of(case.input), _start_of(case.answer))
    return texts


def _start_of(path: str) -> str:
    with open(path, "rb") as stream:
        data, cut = stream.read(_SHOWN_BYTES), bool(stream.read(1))
    if cut:
        # Half a character at the end would make UTF-8 look like cp1252.
        try:
            data.decode()
        except UnicodeDecodeError as error:
            data = data[: error.start] if error.reason == "unexpected end of data" else data
    return clean_text(data).removesuffix("\n") + "\n[…]" * cut
