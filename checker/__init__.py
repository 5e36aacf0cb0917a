"""The ICPC package format's default comparison, and tools for output validators and interactors.

Every test starts a new Python for its validator, so each name is loaded on first use, and the
validators' modules keep `typing` and `re` out of their run-time imports.
"""

__all__ = [
    "Case",
    "Dialogue",
    "Difference",
    "Expected",
    "FlagError",
    "Mismatch",
    "Options",
    "Reads",
    "Tokens",
    "WrongAnswerError",
    "compare",
    "find_mismatch",
    "interact",
    "matches",
    "needs_reads",
    "parse_flags",
    "survey",
    "validate",
    "without_prompts",
]

_MODULES = {
    "_answers": ("without_prompts",),
    "_matching": ("Expected", "Mismatch", "Reads"),
    "_modes": ("find_mismatch", "matches", "needs_reads"),
    "_survey": ("survey",),
    "_case": ("Case", "Dialogue"),
    "_compare": ("Difference", "compare"),
    "_options": ("FlagError", "Options", "parse_flags"),
    "_protocol": ("interact", "validate"),
    "_reader": ("Tokens", "WrongAnswerError"),
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from checker._answers import without_prompts
    from checker._case import Case, Dialogue
    from checker._compare import Difference, compare
    from checker._matching import Expected, Mismatch, Reads
    from checker._modes import find_mismatch, matches, needs_reads
    from checker._options import FlagError, Options, parse_flags
    from checker._protocol import interact, validate
    from checker._reader import Tokens, WrongAnswerError
    from checker._survey import survey
else:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                value = getattr(__import__(f"{__name__}.{module}", fromlist=names), name)
                globals()[name] = value
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
