"""What the answers of a function's tests have in common."""

import math
from collections.abc import Iterable, Iterator

from grader.problem.functions.calls import parse_outcome
from grader.problem.functions.values import leaves

_WIDTHS = (31, 53, 63)  # The bits of an int, of JavaScript's exact integers, and of a long.


class AnswerKinds:
    """The answers that ask no more of a function than the tests' do: ask with `answer in kinds`.

    An integer that needs a wider type, an exception, None or a real that is not finite is a sign
    that the call is one which the exercise never meant."""

    def __init__(self, answers: Iterable[bytes]) -> None:
        self._seen = {demand for answer in answers for demand in _demands(answer)}

    def __contains__(self, answer: bytes) -> bool:
        return self._seen.issuperset(_demands(answer))


def _demands(answer: bytes) -> Iterator[object]:
    try:
        outcome = parse_outcome(answer.decode())
    except ValueError:
        yield ValueError
        return
    if outcome.returned is None:
        yield outcome.raised
    for leaf in leaves([outcome.returned, outcome.after]):
        if type(leaf) is int:
            yield from (bits for bits in _WIDTHS if not -(1 << bits) <= leaf < 1 << bits)
        elif type(leaf) is float and not math.isfinite(leaf):
            yield repr(leaf)
