"""Grouping the students who make the same mistake on a problem."""

from msgspec import Struct

from grader.model.explanation import AdviceKind, Counterexample, Explanation, Repair
from grader.model.messages import Message, msg

_UNNAMED = msg("the same wrong outputs, for which the problem has no hint")


class Mistake(Struct):
    """A mistake, the keys of those who made it, and the shortest counterexample among them."""

    label: Message
    students: list[str]
    example: Counterexample | None = None


class SameRepair(Struct):
    """The keys of the students whom one change puts right, and that change in the first's code."""

    example: Repair
    students: list[str]


class Mistakes:
    def __init__(self) -> None:
        self._by_name: dict[str, Mistake] = {}
        self._by_repair: dict[str, SameRepair] = {}
        self.explained = False

    @property
    def repaired(self) -> bool:
        return bool(self._by_repair)

    def note(self, student: str, explanation: Explanation) -> None:
        self.explained = True
        if repair := explanation.repair:
            same = self._by_repair.setdefault(repair.key or repair.source, SameRepair(repair, []))
            if student not in same.students[-1:]:
                same.students.append(student)
        # After another hint, a slow loop only says where that mistake is.
        later = (each for each in explanation.advice[1:] if each.kind is not AdviceKind.SLOW_LOOP)
        named = {each.label.render("en"): each.label for each in (*explanation.advice[:1], *later)}
        if not named and explanation.signature:
            named = {explanation.signature: _UNNAMED}
        for name, label in named.items():
            mistake = self._by_name.setdefault(name, Mistake(label, []))
            if student not in mistake.students[-1:]:
                mistake.students.append(student)
            examples = filter(None, (mistake.example, explanation.counterexample))
            mistake.example = min(examples, key=lambda each: len(each.input), default=None)

    def commonest_first(self) -> list[Mistake]:
        """List the mistakes. One with no name is left out unless several students made it."""
        groups = (m for m in self._by_name.values() if m.label != _UNNAMED or m.students[1:])
        return sorted(groups, key=lambda mistake: -len(mistake.students))

    def repairs(self) -> list[SameRepair]:
        """List the repairs, the commonest first, and then the smallest."""
        found = self._by_repair.values()
        return sorted(found, key=lambda same: (-len(same.students), len(same.example.lines)))
