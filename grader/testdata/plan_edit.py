"""Adding a test to generators/plan.yaml, and leaving the author's comments and layout alone."""

import itertools
import json
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.problem.package import inside
from grader.storage.yaml_edit import Entry, YamlText
from grader.testdata.plan import PLAN, Plan

_LITERAL_BYTES = 2000


def entry_for(name: str, given: bytes, generator: str, args: Sequence[str] | None) -> Entry:
    """Make a test's entry. The input is written out if no `args` make it, or if it is short, so
    that it outlives changes to the generator."""
    text = given.decode(errors="replace")
    short = len(given) <= _LITERAL_BYTES and text.endswith("\n") and text.encode() == given
    if short or args is None:
        return {"name": name, "input": text}
    return {"name": name, "generator": generator, "args": list(args)}


def next_name(folder: Path, plan: Plan, group: str) -> str:
    names = {case.name.rpartition("/")[2] for case in plan.cases if case.group == group}
    names |= {path.stem for path in (folder / "data" / group).glob("*.in")}
    return name_after(names)


def name_after(names: Collection[str]) -> str:
    """Name a new test, with a number after those of its group's other tests."""
    numbers = [found[0] for name in names if (found := re.match(r"\d{1,9}", name))]
    last = max(numbers, key=int, default="00")
    candidates = (f"{n:0{len(last)}}-found" for n in itertools.count(int(last) + 1))
    return next(name for name in candidates if name not in names)


def add_test(folder: Path, group: str, entry: Entry) -> None:
    path = inside(folder, folder / PLAN).resolve()
    file = YamlText(path)
    if text := next(file.with_item(("groups", group), "tests", entry), None):
        file.text = text
        file.save()
        return
    raise InputError(
        msg(
            "{path} could not be edited safely. Add this to the tests of {group}:\n- {entry}",
            path=path,
            group=group,
            entry=json.dumps(entry),
        )
    )
