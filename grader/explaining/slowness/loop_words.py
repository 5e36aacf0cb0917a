"""Saying which loop is to blame, and judging whether it ever ends."""

import re
from collections.abc import Mapping

from grader.explaining.sanitizer import quoted
from grader.explaining.slowness.counting_builds import OwnFile
from grader.explaining.slowness.loop_reports import Activity, Place
from grader.explaining.slowness.timed_runs import CountedRun
from grader.model.explanation import Advice, AdviceKind
from grader.model.messages import Message, msg

_LEAST_TURNS = 10_000
_LEAST_DEPTH = 1000
_DEPTH_FOR_EACH = 5
_NUMBER = re.compile(rb"(?<![\d.])\d+")
_MOST_DIGITS = 30
# What can change from turn to turn, and is not in the state that is compared.
_HIDDEN_STATE = re.compile(
    r"clock|\btime\s*\(|gettime|chrono|alarm|signal|thread|random_device|rdtsc|mmap|\bfork\b"
    r"|\bf?open\s*\(|fstream"
)
_HARMLESS = re.compile(r"#\s*include.*|\bsrand\s*\([^;]*")
# The head of a loop that counts up to a bound, or goes through arrangements. It may be very long.
_BOUNDED = re.compile(
    r"\bfor\b.*\bin\s+[\w.]*(?:range|permutations|product|combinations)|<<|\*\*|\d{7}|\de\d"
    r"|\bfor\s*\([^;]*;\s*(\w+)\s*<[^;|]*;\s*(?:\1\s*\+[+=]|\+\+\s*\1\b)"
    r"|\bfor\s*\([^;]*;\s*(\w+)\s*>[^;|]*;\s*(?:\2\s*-[-=]|--\s*\2\b)"
    r"|\bwhile\s*\(\s*\w+\s*--"
    r"|^(?!.*\b(?:for|while|do)\b)\s*\w+\s*\([^)]*,"  # A macro, such as rep(i, n).
)
_ARRANGES = re.compile(r"(?:next|prev)_?[pP]ermutation")
_ENDLESS = msg("a loop never ends")

Files = Mapping[str, OwnFile]


def proven_endless(run: CountedRun, files: Files, given: bytes, where: Message) -> Advice | None:
    """Blame a loop that was seen to repeat itself. `where` names the input, as in "On a sample"."""
    spot = run.spot
    if spot.activity is Activity.END_OF_INPUT:
        cause = msg("never ends: it goes on reading after the end of the input")
    # Until the input is used up, the loop may only be passing over lines that are all alike.
    elif spot.activity is Activity.REPEATS and spot.count > len(given):
        if any(_HIDDEN_STATE.search(_HARMLESS.sub("", file.text)) for file in files.values()):
            return None
        cause = msg("never ends: its variables come back to the same values")
    else:
        return None
    return _about_a_loop(AdviceKind.ENDLESS, _ENDLESS, spot.place, files, where, cause)


def likely_endless(run: CountedRun, files: Files, given: bytes, where: Message) -> Advice | None:
    """Blame a loop or a recursion that has gone far beyond anything that the input could ask."""
    spot = run.spot
    scale = max([len(given), *(int(each[:_MOST_DIGITS]) for each in _NUMBER.findall(given))])
    is_cut_short = run.was_stopped or spot.activity is Activity.OVERFLOW
    if not is_cut_short or not (code := _code_at(spot.place, files)):
        return None
    if spot.activity in (Activity.RECURSION, Activity.OVERFLOW):
        if spot.count < max(_LEAST_DEPTH, _DEPTH_FOR_EACH * scale):
            return None
        text = msg(
            "{where}, the recursion on {place} seems never to end. Check its base case: {code}",
            where=where,
            place=_named(spot.place, files),
            code=quoted(code),
        )
        return _at(spot.place, files, AdviceKind.ENDLESS, msg("a recursion never ends"), text)
    if spot.activity is not Activity.STUCK or spot.count < max(_LEAST_TURNS, scale**2):
        return None
    turns = _at_least(spot.count)
    if _BOUNDED.search(code) or _ARRANGES.search(files[spot.place.file].text):
        label = msg("a loop goes round too many times")
        cause = msg("went round over {turns}, though the input is small", turns=turns)
        return _about_a_loop(AdviceKind.SLOW_LOOP, label, spot.place, files, where, cause)
    cause = msg(
        "seems never to end: it went round over {turns}, though the input is small",
        turns=turns,
    )
    return _about_a_loop(AdviceKind.ENDLESS, _ENDLESS, spot.place, files, where, cause)


def where_time_goes(run: CountedRun, files: Files) -> Advice | None:
    spot = run.spot
    inner = spot.inner or spot.place
    if spot.activity is Activity.OVERFLOW or not (code := _code_at(inner, files)):
        return None
    label, place = msg("the time goes in one loop"), _named(spot.place, files)
    if spot.activity is Activity.RECURSION:
        label = msg("the time goes in a recursion")
        what = msg("the recursive calls on {place}", place=place)
    elif spot.inner:
        what = msg(
            "the loop on {place}, whose busiest inner loop is on {inner}",
            place=place,
            inner=_named(inner, files),
        )
    else:
        what = msg("the loop on {place}", place=place)
    text = msg("Most of the time goes in {what}: {code}", what=what, code=quoted(code))
    if run.was_stopped:
        text = msg("When it was stopped, it was in {what}: {code}", what=what, code=quoted(code))
    if spot.activity is Activity.BUSY:  # The time may go in what calls it, such as a recursion.
        label = msg("one loop goes round most often")
        text = msg(
            "The loop that goes round most often is on {place}: {code}",
            place=place,
            code=quoted(code),
        )
    return _at(inner, files, AdviceKind.SLOW_LOOP, label, text)


def _about_a_loop(
    kind: AdviceKind, label: Message, place: Place, files: Files, where: Message, cause: Message
) -> Advice | None:
    if not (code := _code_at(place, files)):
        return None
    text = msg(
        "{where}, the loop on {place} {cause}. The line is: {code}",
        where=where,
        place=_named(place, files),
        cause=cause,
        code=quoted(code),
    )
    return _at(place, files, kind, label, text)


def _at(place: Place, files: Files, kind: AdviceKind, label: Message, text: Message) -> Advice:
    file = files[place.file].shown_as
    return Advice(kind=kind, label=label, text=text, line=place.line, file=file)


def _code_at(place: Place, files: Files) -> str:
    lines = files[place.file].text.split("\n")
    return lines[place.line - 1].strip() if 0 < place.line <= len(lines) else ""


def _named(place: Place, files: Files) -> Message:
    if file := files[place.file].shown_as:
        return msg("line {line} of {file}", line=place.line, file=file)
    return msg("line {line}", line=place.line)


def _at_least(count: int) -> Message:
    """Round down to a power of ten, since the count depends on how long we waited."""
    if count >= 10**7:
        return msg("{count} million times", count=10 ** (len(str(count)) - 7))
    if count >= 10**6:
        return msg("a million times")
    return msg("{count} thousand times", count=10 ** (len(str(count)) - 4))
