"""How near a wrong output is to the answer."""

from difflib import SequenceMatcher

from grader.model.patterns import lazy_pattern
from grader.repairing.mutations.formats import NUMBER

_TOKEN = lazy_pattern(r"\w+|\S|\n")
_MOST_TOKENS = 150


def nearness(output: str, answer: str) -> float:
    """Return from 0 to 1. The numbers count for half, and the text around them for the rest, so
    that mending either is progress. A number that is merely closer is not."""
    found, wanted = NUMBER.findall(output), NUMBER.findall(answer)
    decimals = min((len(n.partition(".")[2]) for n in (*found, *wanted) if "." in n), default=0)
    values = [[f"{float(n):.{min(decimals, 9)}f}" for n in each] for each in (found, wanted)]
    forms = [
        _TOKEN.findall(NUMBER.sub(lambda n: f" n{len(n[0].partition('.')[2])} ", text.strip()))
        for text in (output, answer)
    ]
    return (_alike(*values) + _alike(*forms)) / 2


def _alike(one: list[str], other: list[str]) -> float:
    return SequenceMatcher(None, one[:_MOST_TOKENS], other[:_MOST_TOKENS], False).ratio()
