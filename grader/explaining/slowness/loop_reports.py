"""Finding the loop to blame in the report of a counting build. Nothing here does input or output.

A report has lines `@EVENT SLOT ENTRIES TURNS LINE FILE`, and `@tick` after each 40 ms of CPU time.
A `loop` has turned since the last tick; its counts are totals. `calls` is the line that is most
often on the stack, and TURNS says how often. `overflow` is the same at a full stack.
It ends the run, as `repeats` and `end-of-input` do.

A program can forge a report, so only numbers and the names of its own files are taken from it.
"""

import re
from collections import Counter
from collections.abc import Collection
from enum import StrEnum
from pathlib import PurePosixPath

from msgspec import Struct

_EVENT = re.compile(r"(?m)^@([a-z-]+) (\d{1,5}) (\d{1,18}) (\d{1,18}) (\d{1,7}) (.*)$")
_LEAST_TICKS = 3


class Activity(StrEnum):
    """What a program was doing in the second half of a run."""

    REPEATS = "repeats"  # A loop came back to an earlier state.
    END_OF_INPUT = "end-of-input"  # A loop reads again and again, with nothing left.
    STUCK = "stuck"  # A loop went round, and was never left.
    BUSY = "busy"  # Loops came and went, and this one turned most.
    RECURSION = "calls"
    OVERFLOW = "overflow"  # A recursion filled the stack.


class Place(Struct, frozen=True):
    file: str
    line: int


class HotSpot(Struct, frozen=True):
    activity: Activity
    place: Place
    count: int  # Turns in the whole run, or the depth of a recursion.
    inner: Place | None = None  # A loop that turns more often, within a stuck one.


class _Event(Struct, frozen=True):
    name: str
    slot: int
    entries: int
    turns: int
    place: Place


def find_hot_spot(report: str, files: Collection[str]) -> HotSpot | None:
    ticks = [_events(text, files) for text in report.split("@tick\n")]
    for last in ticks.pop():
        if last.name in (Activity.REPEATS, Activity.END_OF_INPUT, Activity.OVERFLOW):
            return HotSpot(Activity(last.name), last.place, last.turns)
    if len(ticks) < _LEAST_TICKS:
        return None
    early, late = ticks[: len(ticks) // 2], ticks[len(ticks) // 2 :]
    before = {each.slot: each for tick in early for each in tick if each.name == "loop"}
    after = {each.slot: each for tick in late for each in tick if each.name == "loop"}
    seen = Counter(each.slot for tick in late for each in tick if each.name == "loop")
    calls = [each for tick in late for each in tick if each.name == Activity.RECURSION]
    # One that turned at few ticks has ended, or only waits for the others.
    lasting = [each for each in after.values() if 2 * seen[each.slot] > len(late)]
    busiest = max(lasting, key=lambda each: each.turns, default=None)
    for loop in lasting:
        if loop.slot in before and before[loop.slot].entries == loop.entries:
            inner = busiest.place if busiest and busiest.place != loop.place else None
            return HotSpot(Activity.STUCK, loop.place, loop.turns, inner)
    if 2 * len(calls) > len(late):
        [(place, _)] = Counter(each.place for each in calls).most_common(1)
        return HotSpot(Activity.RECURSION, place, max(each.turns for each in calls))
    return HotSpot(Activity.BUSY, busiest.place, busiest.turns) if busiest else None


def _events(text: str, files: Collection[str]) -> list[_Event]:
    by_name = {PurePosixPath(file).name: file for file in files}
    events = []
    for name, slot, entries, turns, line, path in _EVENT.findall(text):
        whole = [file for file in files if f"/{path}".endswith(f"/{file}")]
        if file := max(whole, key=len, default=by_name.get(path)):
            events.append(_Event(name, int(slot), int(entries), int(turns), Place(file, int(line))))
    return events
