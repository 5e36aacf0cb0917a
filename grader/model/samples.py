"""What is kept of a run on a sample, to show it. Nothing like it is kept of a secret test."""

from msgspec import Struct

Span = tuple[int, int]  # The start and end of some characters, as in a slice.


class Excerpt(Struct, frozen=True):
    """A text, or the start of a long one."""

    text: str
    cut: bool = False
    marks: tuple[Span, ...] = ()  # Where it differs from the text beside it, in order.


class ComparedText(Struct, frozen=True, kw_only=True):
    """What a program printed or wrote, beside what was expected."""

    expected: Excerpt
    found: Excerpt | None  # None for a file that it did not write.


class SampleRun(Struct, frozen=True, kw_only=True):
    """A sample as it was when a program ran on it, and what the program made of it."""

    input: Excerpt
    output: ComparedText
    args: tuple[str, ...] = ()
    code: str = ""  # The test's own, which ran after the program's.
    given_files: dict[str, Excerpt] = {}
    written_files: dict[str, ComparedText] = {}
    expects_pattern: bool = False  # The output is held against a regular expression.
    has_other_answers: bool = False  # The problem's own checker may accept other outputs too.
    # Set where the input is a call and the output its value: what the function printed meanwhile.
    printed: Excerpt | None = None
    is_dialogue: bool = False  # Only the output is kept: the judge alone may read the input.
