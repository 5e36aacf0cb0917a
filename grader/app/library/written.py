"""An exercise as a form holds it."""

from enum import StrEnum

from msgspec import Struct, field

SECTIONS = ("examples", "tests")
REGEX, SILENCE = "regex", "nothing"  # Beside the comparisons, how a test may be matched.
NO_EXTRAS = "-"
MOST_ROWS = 500  # An exercise with more examples and tests is edited as files.


class WrittenKind(StrEnum):
    PROGRAM = "program"
    FUNCTION = "function"
    CODE = "code"


class WrittenTest(Struct, frozen=True, kw_only=True):
    """An example or a test. A function's has its arguments in `input`, spelt as in Python."""

    input: str = ""
    output: str = ""  # Empty where the solution gives it.
    code: str = ""
    name: str = ""
    points: str = ""
    match: str = ""
    extras: str = NO_EXTRAS  # A digest of what the stored test has beyond these fields.


class TestExtras(Struct, frozen=True):
    """What a stored test has that a form only mentions."""

    keys: tuple[str, ...]
    files: dict[str, str]  # The file that holds its `input` or its `output`.


class WrittenExercise(Struct, frozen=True, kw_only=True):
    """An exercise's own values. An empty one is left to its list, or to config.yaml."""

    kind: WrittenKind = WrittenKind.PROGRAM
    title: str | None = ""  # None where a text box cannot hold it.
    # By language code; a lone one has an empty code.
    statements: dict[str, str] = field(default_factory=lambda: {"": ""})
    solution: str | None = ""  # None as for `title`.
    language: str = ""  # The solution's.
    starters: dict[str, str] = {}  # By language key.
    languages: tuple[str, ...] = ()
    settings: dict[str, str] = {}  # By the keys of SETTINGS.
    tests: dict[str, tuple[WrittenTest, ...]] = field(
        default_factory=lambda: dict.fromkeys(SECTIONS, ())
    )


# Each setting that is one line, and the key under which it stands, if any.
SETTINGS = {
    **dict.fromkeys(("function", "changes", "compare", "tolerance", "credit"), ""),
    **dict.fromkeys(("forbid", "require", "deduct"), "rules"),
    **dict.fromkeys(("time_limit", "memory"), "limits"),
}
WORD_LISTS = ("changes", "forbid", "require")
