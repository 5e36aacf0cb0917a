"""Streams of choices that a search for a failing input can steer, and then shrink.

The search adds a word to a generator's call. `_draws=skew` or `_draws=plain` draws from the seed;
`_draws=3,0,7` replays. After the input, the generator then prints a NUL and the draws that it took.
"""

from __future__ import annotations

import random

from ._randomness import Random

# Past a replay's end every draw is 0, and a loop that waits for another would never end.
_MOST_PAST_THE_END = 20_000


class Recorded(Random):
    def __init__(self, seed: int, order: str) -> None:
        super().__init__(seed)
        self.taken: list[int] = []
        self._replayed = None
        if order not in ("skew", "plain"):
            self._replayed = [int(word) for word in order.split(",") if word]
        self._whim = random.Random(f"skew {seed}")
        self._skew = self._whim.choice((0.2, 0.5, 0.9)) if order == "skew" else 0
        self._last: dict[int, int] = {}

    def record(self) -> str:
        return "\0" + ",".join(map(str, self.taken))

    def _draw(self, bound: int) -> int:
        if bound == 1:
            return 0
        if self._replayed is not None:
            draw = min(self._next_replayed(self._replayed), bound - 1)
        elif self._skew and self._whim.random() < self._skew:
            draw = self._last[bound] = self._unusual(bound)
        else:
            draw = self._last[bound] = super()._draw(bound)
        self.taken.append(draw)
        return draw

    def _draws(self, count: int, bound: int) -> list[int]:
        return [self._draw(bound) for _ in range(count)]

    def _next_replayed(self, draws: list[int]) -> int:
        if len(self.taken) > len(draws) + _MOST_PAST_THE_END:
            raise ValueError("the draws ran out")
        return draws[len(self.taken)] if len(self.taken) < len(draws) else 0

    def _unusual(self, bound: int) -> int:
        """Uniform draws almost never give an end of the range, a tie, or a short number."""
        whim = self._whim
        short = whim.getrandbits(whim.randint(1, bound.bit_length())) % bound
        last = self._last.get(bound, 0)
        return whim.choice((0, 0, 1, bound - 1, bound - 1, bound - 2, last, last, short, short))
