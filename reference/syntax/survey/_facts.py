"""What a survey finds."""

from dataclasses import dataclass
from enum import StrEnum


class FactKind(StrEnum):
    CALL = "call"  # A library's function, called or passed on.
    METHOD = "method"  # The same, of a value whose type may be unknown.
    NAME = "name"  # A library's type, module or object.
    PERHAPS_IMPORTED = "perhaps imported"  # One of those, as it would be if it came by a `*`.
    IMPORT = "import"
    KEYWORD = "keyword"  # Such as `for`. Also `comprehension` and `lambda`, however written.
    FUNCTION = "function"  # This and the next are the program's own definitions.
    CLASS = "class"
    RECURSION = "recursion"  # Named after the function that calls itself, directly or not.
    UNPARSED = "unparsed"  # The grammar could not read something here.


@dataclass(frozen=True)
class Fact:
    """The first place where a program does something."""

    kind: FactKind
    name: tuple[str, ...]  # With aliases undone, as in ("math", "sqrt").
    line: int
    is_reached: bool = True  # Some chain of calls from the program's start leads here.
    is_certain: bool = True  # If not, it depends on a type that is unknown.
    file: str = ""  # Its name, where the program has several.
