"""Somebody else's text, with nothing hidden in it."""

import re

_UNUSUAL = re.compile(r"[^\t\n -~]")


def visible(text: str) -> str:
    """Spells out what would not show or would reorder the text: control codes, bidirectional marks,
    odd spaces, and the halves of characters that a bad file name leaves."""
    return text if text.isprintable() else _UNUSUAL.sub(_spelt_out, text)


def _spelt_out(match: re.Match[str]) -> str:
    return match[0] if match[0].isprintable() else f"⟨U+{ord(match[0]):04X}⟩"
