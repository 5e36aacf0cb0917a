"""The letter and the colour by which each of a contest's problems goes, on every page."""

import re
from itertools import count

from msgspec import Struct

from grader.model.letters import letter
from grader.web.models import Contest

# Balloons that can be told apart across a room.
COLOURS = (
    *("#e6194b", "#4363d8", "#ffe119", "#3cb44b", "#f58231", "#911eb4", "#42d4f4", "#f032e6"),
    *("#ffffff", "#000000", "#9a6324", "#a9a9a9", "#bfef45", "#fabed4", "#000075", "#800000"),
)
# As in `C`, `maratona:C`, `C-soma` or, once uploaded, `c-c1`.
_OWN_LETTER = re.compile(r"(?:.*:)?([A-Za-z])(?:[-_. ].*)?")


class Label(Struct, frozen=True):
    letter: str
    colour: str

    def with_title(self, title: str) -> str:
        """Return `C. Soma`, or only `C` for a problem that is called by nothing but its letter."""
        bare = re.sub(r"(-\d+)?-c\d+$", "", title.rpartition(":")[2])
        return self.letter if bare.upper() == self.letter else f"{self.letter}. {title}"


def labels_of(contest: Contest) -> dict[str, Label]:
    """Give each problem its stored label. Else, if all the problems are named by different letters,
    each keeps its own; and else they are lettered in order."""
    stored = {
        name: Label(*contest.labels[name]) for name in contest.problems if name in contest.labels
    }
    own, taken = own_letters(contest.problems), {each.letter for each in stored.values()}
    unused = (each for each in map(letter, count()) if each not in taken)
    colours = [each for each in COLOURS if each not in {e.colour for e in stored.values()}]
    labels: dict[str, Label] = {}
    for name in contest.problems:
        if not (label := stored.get(name)):
            chosen = own[name] if name in own and own[name] not in taken else next(unused)
            label = Label(
                chosen, colours.pop(0) if colours else COLOURS[len(labels) % len(COLOURS)]
            )
            taken.add(chosen)
        labels[name] = label
    return labels


def own_letters(names: list[str]) -> dict[str, str]:
    """Return each name's letter, if all of them are or start with a different one."""
    found = {name: own[1].upper() for name in names if (own := _OWN_LETTER.fullmatch(name))}
    is_lone_word = len(names) == 1 and not re.fullmatch(r"(.*:)?.(-c\d+)?", names[0])
    return found if len({*found.values()}) == len(names) and not is_lone_word else {}


def as_stored(labels: dict[str, Label]) -> dict[str, list[str]]:
    return {name: [each.letter, each.colour] for name, each in labels.items()}
