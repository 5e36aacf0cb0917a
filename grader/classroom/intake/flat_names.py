"""Finds the student's name within a file's name, where no folder or LMS gives it."""

import re
from collections.abc import Collection

from grader.classroom.intake.matching import (
    EXERCISE,
    Fit,
    NameMatcher,
    is_filler,
    plain_words,
    words_in,
)
from grader.grading.students import plain_name
from grader.model.patterns import lazy_pattern

_COPY_NUMBER = lazy_pattern(r"\s*\(\d{1,3}\)")


def name_key(name: str) -> str:
    """Reduce a name to lowercase letters and digits, so that `Ana Sá` equals `ana_sa`."""
    return re.sub(r"[\W_]+", "", name.lower() if name.isascii() else plain_name(name))


def is_copy(name: str) -> bool:
    return bool(_COPY_NUMBER.search(name))


def without_copy_number(name: str) -> str:
    """Take off the `(1)` that a download or a copy adds to a name that is taken."""
    return _COPY_NUMBER.sub("", name)


def split_name(stem: str, matcher: NameMatcher, known: Collection[str]) -> tuple[str, str]:
    """Split a stem into the student's name, which may be empty, and the rest, which may name a
    problem. `known` has the `name_key` of each student on the teacher's lists."""
    stem = without_copy_number(stem)
    original, dash, name = stem.rpartition(" - ")
    if dash and name_key(name) in known:
        return name.strip(), original
    if dash and name_key(original) not in known and _trimmed(name):
        fits = [matcher.mentions(plain_words(side)) for side in (original, name)]
        if fits[0] or not (matcher.is_problem(name) or any(m.fit is Fit.MISSPELT for m in fits[1])):
            return name.strip(), original
    words = words_in(stem)
    plain = tuple(word.plain for word in words)
    mentions = [each for each in matcher.mentions(plain) if each.fit is not Fit.PARTIAL]
    sides = [(stem, "")]
    if mentions:
        for each in sorted(mentions, key=lambda each: -each.first):
            start, end = words[each.first].start, words[each.last].end
            sides += [(stem[:start], stem[start:]), (stem[end:], stem[:end])]
    elif len(words) > 1:
        ends = [
            (stem[: words[-1].start], stem[words[-1].start :]),
            (stem[words[0].end :], stem[: words[0].end]),
        ]
        sides += [
            (name, rest)
            for name, rest in ends
            if matcher.is_problem(rest) and not _is_glued(name, rest, stem)
        ]
    for name, rest in sides:  # Before trimming, since Sol is also a surname.
        if name_key(name) in known:
            return " ".join(re.findall(r"[^\s_]+", name)).strip(" -."), rest or stem
    for name, rest in sides:
        if name_key(_trimmed(name)) in known:
            return _trimmed(name), rest or stem
    if len({each.problem for each in mentions}) > 1:
        return "", stem
    for name, rest in sides[1:] or sides:
        if name := _trimmed(name):
            return name, rest or stem
    return "", stem


def _is_glued(name: str, rest: str, stem: str) -> bool:
    """Tell whether the split falls within a word: the 1 of `aluno1` is no problem's name."""
    at = len(name) if stem.startswith(name) else len(rest)
    return stem[at - 1 : at + 1].isalnum()


def _trimmed(text: str) -> str:
    """Drop `final`, `v2` and `questao 1`. A bare number stays: `ana2` may be another Ana."""
    kept: list[str] = []
    labelled = False  # The last word was one that a number follows, such as `questao`.
    for token in re.findall(r"[^\s_]+", re.sub(r"(?<!\w)-|-(?!\w)", " ", text)):
        parts = []
        for part in token.strip(".,").split("-"):
            words = plain_words(part)
            is_number = bool(words) and words[-1].isdigit() and len(words[-1]) < 3
            is_letter = len(part) == 1 and part.isalpha()
            is_initial = is_letter and not re.search(rf"{part}[\s_-]\d", text)
            unnumbered = words[:-1] if is_number and (words[1:] or labelled) else words
            if not is_initial and all(map(is_filler, unnumbered)):
                labelled = bool(words and re.fullmatch(f"{EXERCISE}|v|versao|lista", words[-1]))
            else:
                parts.append(part)
                labelled = False
        kept += ["-".join(parts)] if parts else []
    name = " ".join(kept)
    return "" if re.fullmatch(r"\w?|\d\d", name) else name
