"""How an output is matched with its answer, where the standard comparison is not wanted."""

import re
import warnings

from msgspec import Struct

from grader.model.messages import msg
from grader.storage.yamlfile import Node

TOKENS = "tokens"  # The standard comparison, in which case matters.
MODES = (TOKENS, "exact", "words", "numbers", "near-exact")
MATCHING_KEYS = ("compare", "tolerance")
MAX_PATTERN = 2000  # characters
LEARNT = "learnt"  # In fetched examples, the key with what the secret tests show. See rivals.py.


class Matching(Struct, frozen=True, kw_only=True):
    """One way to compare. `mode` names its checker; see judging/checkers/modes.py."""

    mode: str
    tolerance: float | None = None  # For real numbers. None leaves it to the mode.
    patterns: tuple[str, ...] = ()  # For a mode that needs no answer file, such as `regex`.
    # What the problem's other tests tell; see `checker.Expected`.
    rivals: tuple[str, ...] = ()
    picks: bool = False
    fixed: tuple[str, ...] = ()
    unrounded: bool = False
    farewell: str = ""
    units: tuple[str, ...] = ()
    echo: tuple[int, ...] = ()
    passing_status: int | None = None  # On a terminal, this exit status passes with any output.
    fail_message: str = ""  # On a terminal, what a student who fails is told.


def read_matching(settings: Node) -> Matching | None:
    """Read `compare`, `tolerance` and `regex`. None stands for the standard comparison."""
    if settings["regex"]:
        return Matching(mode="regex", patterns=(read_pattern(settings["regex"]),))
    mode = settings["compare"].choice(MODES, default=TOKENS)
    tolerance = settings["tolerance"].number(0, 0.5) if settings["tolerance"] else None
    return None if mode == TOKENS and not tolerance else Matching(mode=mode, tolerance=tolerance)


def read_pattern(node: Node) -> str:
    """Read a regular expression. Raises InputError if it does not compile."""
    pattern = node.as_typed().removesuffix("\n")
    if not 0 < len(pattern) <= MAX_PATTERN:
        raise node.error(msg("'regex' must have from 1 to {most} characters.", most=MAX_PATTERN))
    if "[:" in pattern and re.search(r"\[:[a-z]+:\]", pattern):
        raise node.error(msg("'regex' has no classes such as [:digit:]. Write [0-9] or [a-z]."))
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        cause = msg(
            "'regex' is not a regular expression: {why}. To mean a sign such as ( or * itself, "
            "put a backslash before it, and the whole pattern in single quotes.",
            why=str(error),
        )
        raise node.error(cause) from None
    return pattern
