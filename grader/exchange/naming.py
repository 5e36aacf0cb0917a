"""Names that every judge takes, in an order that plain sorting keeps."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from msgspec import structs

from grader.problem.cases import SAMPLE, SECRET
from grader.problem.groups import Suite
from grader.storage.text import path_text

_LONGEST = 200  # Room is left for a number and an extension.
_RESERVED = ("test_group", "testdata")


def valid_name(name: str) -> str:
    letters = unicodedata.normalize("NFKD", path_text(name))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    plain = re.sub(r"\.c\+\+$", ".cpp", plain)
    return re.sub(r"^[.-]|[^a-zA-Z0-9_.-]", "_", plain[-_LONGEST:]) or "_"


def valid_path(path: str) -> str:
    return "/".join(map(valid_name, path.split("/")))


def unique_paths(paths: Iterable[str]) -> dict[str, str]:
    """A path that is valid already stays."""
    given = list(paths)
    taken, renamed = set(given), {}
    for path in given:
        new = valid_path(path)
        while new != path and new in taken:
            folder, slash, name = new.rpartition("/")
            new = f"{folder}{slash}_{name}"
        taken.add(new)
        renamed[path] = new
    return renamed


def in_order(names: Sequence[str]) -> list[str]:
    """As they are if that will do, else with their numbers padded, else numbered."""
    valid = [valid_path(name) for name in names]
    width = max((len(digits) for name in valid for digits in re.findall(r"\d+", name)), default=0)
    padded = [re.sub(r"\d+", lambda found: found[0].zfill(width), name) for name in valid]
    for chosen in (valid, padded):
        folders = {name[: slash.start()] for name in chosen for slash in re.finditer("/", name)}
        if (
            chosen == sorted(set(chosen))
            and folders.isdisjoint(chosen)
            and all(name == valid_path(name) for name in chosen)
            and not any(name.rpartition("/")[2] in _RESERVED for name in chosen)
        ):
            return chosen
    return [
        f"{digits}-{valid_name(name)}" for digits, name in zip(numbers(valid), valid, strict=True)
    ]


def numbers(things: Sequence[object]) -> list[str]:
    return [str(index).zfill(len(str(len(things)))) for index in range(1, len(things) + 1)]


def with_valid_names(suite: Suite) -> Suite:
    """The same groups and tests, in the same order."""
    subtasks = [g.name.partition("/")[2] for g in suite.groups if g.name not in (SAMPLE, SECRET)]
    renamed = {SAMPLE: SAMPLE, SECRET: SECRET} | {
        f"{SECRET}/{old}": f"{SECRET}/{new}"
        for old, new in zip(subtasks, in_order(subtasks), strict=True)
    }
    groups = []
    for group in suite.groups:
        name = renamed[group.name]
        tests = in_order([case.name.removeprefix(f"{group.name}/") for case in group.cases])
        cases = tuple(
            structs.replace(case, name=f"{name}/{test}")
            for case, test in zip(group.cases, tests, strict=True)
        )
        requires = frozenset(renamed[other] for other in group.requires)
        groups.append(structs.replace(group, name=name, cases=cases, requires=requires))
    return structs.replace(suite, groups=tuple(groups))
