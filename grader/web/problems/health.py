"""How the judging of a contest's problems stands."""

from collections import Counter

from msgspec import Struct

from grader.model.results import Verdict
from grader.web.models import Contest, Submission
from grader.web.problems.shelf import Shelf, Shelved


class Health(Struct, frozen=True):
    """Of one problem. `outdated` counts the results of an earlier edition."""

    name: str
    shelved: Shelved
    waiting: int
    errors: int
    outdated: int


def health_of(contest: Contest, shelf: Shelf) -> list[Health]:
    rows = Submission.objects.filter(contest=contest)
    kinds = Counter(rows.values_list("problem", "trial", "waiting", "verdict", "edition"))
    found = []
    for name in contest.problems:
        shelved, waiting, errors, outdated = shelf.get(name), 0, 0, 0
        key = shelved.edition and shelved.edition.prepared.key
        for (problem, trial, waits, verdict, edition), count in kinds.items():
            if problem == name and waits:
                waiting += count
            elif problem == name and not trial:
                errors += count * (verdict == Verdict.JE)
                outdated += count * (shelved.ready and edition != key)
        found.append(Health(name, shelved, waiting, errors, outdated))
    return found
