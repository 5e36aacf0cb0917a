"""What the repairs of one problem share: its right programs, and what has worked before."""

import threading
from collections import Counter
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from grader.explaining.data import ExplanationData
from grader.judging.syntax_trees import parse_in_sandbox
from grader.problem.rules import grammar_of
from grader.repairing.alignment.patches import Donors
from grader.repairing.mutations.program import NUMBERS

_MOST_DONORS = 40
_LOCK = threading.Lock()
_KEPT: "WeakKeyDictionary[ExplanationData, dict[tuple[str, str], Experience]]" = WeakKeyDictionary()


class Experience:
    """For one language, and in a project for one file."""

    def __init__(self, data: ExplanationData, grammar: str, file: str) -> None:
        # A classmate may have special-cased the tests, which only fresh ones would show.
        doubted = () if data.fresh_tests() else data.classmates
        trusted = (each for each in data.accepted() if each not in doubted)
        right = [each.texts for each in trusted if grammar_of(each.language) == grammar]
        texts = [each.get(file) or next(iter(each.values())) for each in right[:_MOST_DONORS]]
        parsed = data.context.pool.submit(
            lambda box: parse_in_sandbox(box, data.context, texts, grammar) if texts else []
        )
        roots = [root for root in parsed.result() if root]
        self.donors = Donors(roots, grammar)
        numbers = (dict.fromkeys(node.text for node in root.find(*NUMBERS)) for root in roots)
        self.numbers = [n for n, _ in Counter(n for each in numbers for n in each).most_common()]
        self.successes: frozenset[str] = frozenset()  # The keys of patches that were in a repair.

    def note_success(self, keys: Iterable[str]) -> None:
        with _LOCK:
            self.successes |= {*keys}


def experience_of(data: ExplanationData, grammar: str, file: str) -> Experience:
    """Return the one that is kept for as long as `data` is. Not for the pool's threads."""
    with _LOCK:
        kept = _KEPT.setdefault(data, {})
        if found := kept.get((grammar, file)):
            return found
    made = Experience(data, grammar, file)
    with _LOCK:
        return kept.setdefault((grammar, file), made)
