"""The comparison `words`: the answer's words end the output, and nothing takes them back."""

from __future__ import annotations

import re
from itertools import repeat
from typing import NamedTuple

from checker._essentials import essential_words
from checker._matching import Expected, Mismatch, Reads
from checker._prompts import Line, lines_of, without_opening, without_requests
from checker._statements import Statements, statements_of_answer
from checker._wording import (
    ALTERNATIVES,
    COPULAS,
    OPPOSITES,
    Clause,
    Phrase,
    clauses_in,
    ends_in_a_negation,
    has_negation,
    is_a_farewell,
    is_a_number,
    is_negated,
    without_negation,
    without_numbers,
    words_in,
)

_SENTENCE_END = re.compile(r"(?<=[.!]) ")


class _Lead(NamedTuple):
    """Text that comes before some of the answer's words, on their line or on one of its own."""

    line: Line
    length: int  # How many of the line's words it has.
    followed_by: Phrase = ()


def compare_words(expected: Expected, output: str, reads: Reads | None) -> Mismatch | None:
    if not words_in(expected.answer) and (signs := expected.answer.split()):
        return _compare_signs(signs, output, reads)
    test = _WordsTest(expected)
    mismatch = _compare(test, expected, output, reads)
    if not mismatch or (essentials := essential_words(expected)) in ([], test.phrases):
        return mismatch
    shorter = expected._replace(answer="\n".join(map(" ".join, essentials)))
    other = _compare(_EssentialsTest(shorter, test.phrases), shorter, output, reads)
    return other and mismatch._replace(
        may_be_prompts=other.may_be_prompts or mismatch.may_be_prompts
    )


def _compare(
    test: _WordsTest, expected: Expected, output: str, reads: Reads | None
) -> Mismatch | None:
    lines = lines_of(output, reads)
    if (
        test.words
        and words_in(output) == words_in(expected.answer)
        and not (reads or "?" in output)
    ):
        return None
    mismatch = None
    statements, has_input = Statements(test.lines, test.known), bool(expected.given.strip())
    for each in statements.readings(lines, reads.source, has_input=has_input) if reads else [lines]:
        stated = statements.among(each, knows_reads=bool(reads))
        if not (mismatch := test.compare(stated)):
            return None
        if (rest := test.without_asides(stated)) != stated and not test.compare(rest):
            return None
    assert mismatch
    letters = "".join(words_in(output))
    could_be = all(word.strip("-") in letters for word in test.words[:20])
    return mismatch._replace(may_be_prompts=not reads and could_be)


def _compare_signs(signs: list[str], output: str, reads: Reads | None) -> Mismatch | None:
    """Compare an answer that has no words, such as "=" or a drawing."""
    lines = without_requests(without_opening(lines_of(output, reads)))
    texts = [re.split(r"[^\W_][:?.]?", line.text)[-1] for line in lines]
    if (found := " ".join(texts).split()) == signs:
        return None
    return Mismatch("ending", " ".join(signs), " ".join(found), may_be_prompts=not reads)


class _WordsTest:
    """A test's words, ready to be compared with one reading of an output after another."""

    def __init__(self, expected: Expected) -> None:
        self.lines = statements_of_answer(expected.answer)
        self.phrases = [words_in(line.text) for line in self.lines]
        self.words = tuple(word for phrase in self.phrases for word in phrase)
        self.own = set(self.phrases)
        self.given = words_in(expected.given)
        # Where the answer is picked from the input, the words that it leaves out.
        is_picked = set(self.words) <= set(self.given)
        self.unpicked = set(self.given) - set(self.words) if is_picked else set()
        self.known = self.own | {words_in(rival) for rival in expected.rivals}
        self.known |= {(other,) for one, other in OPPOSITES if (one,) in self.known}
        self.known.discard(())
        self.rivals = self.known - self.own if len(self.phrases) == 1 else self.known
        # Those that echo their test's numbers would echo this one's here: "3 é ímpar".
        self.patterns = {*map(without_numbers, self.rivals)} - {*map(without_numbers, self.own)}
        self.lengths = sorted({len(phrase) for phrase in self.known})

    def compare(self, lines: list[Line]) -> Mismatch | None:
        printed = [words_in(line.text) for line in lines]
        if not self.words:
            said = (line for line in lines if not line.asks)
            return next((Mismatch("extra", "", n.text.strip(), n.number) for n in said), None)
        leads = self._as_a_whole(lines, printed) or self._line_by_line(lines, printed)
        if isinstance(leads, Mismatch):
            return leads
        return next(filter(None, map(self._objection, leads)), None) or self._other_pick(leads)

    def without_asides(self, lines: list[Line]) -> list[Line]:
        """Drop farewells, and lines such as "Você digitou 4" that share no word with an answer."""
        meaningful = {word for phrase in self.known for word in phrase} - COPULAS
        has_numbers = any(is_a_number(word) for word in self.words)
        echoed = set() if has_numbers else {word for word in self.given if is_a_number(word)}

        def is_an_aside(line: Line) -> bool:
            words = words_in(line.text)
            is_an_echo = line.has_letters and words[-1] in echoed and not has_negation(line.text)
            return self._takes_leave(words) or (is_an_echo and meaningful.isdisjoint(words))

        def shortened(line: Line) -> Line:
            *said, last = _SENTENCE_END.split(line.text.rstrip())
            is_leaving = said and words_in("".join(said)) and self._takes_leave(words_in(last))
            return line._replace(text=" ".join(said)) if is_leaving else line

        return [shortened(line) for line in lines if not is_an_aside(line)] if self.words else lines

    def _takes_leave(self, words: Phrase) -> bool:
        return is_a_farewell(words) and words not in self.known and words[-1:] not in self.known

    def _as_a_whole(self, lines: list[Line], printed: list[Phrase]) -> list[_Lead] | None:
        """Match the answer with the last words of the output, however lines part them."""
        words = tuple(word for phrase in printed for word in phrase)
        if words[-len(self.words) :] != self.words:
            return None
        leads: list[_Lead] = []
        left = len(words) - len(self.words)
        for line, phrase in zip(lines, printed):
            if left < len(phrase):
                return [*leads, _Lead(line, left, self.phrases[0])]
            leads.append(_Lead(line, len(phrase)))
            left -= len(phrase)
        return leads

    def _line_by_line(self, lines: list[Line], printed: list[Phrase]) -> list[_Lead] | Mismatch:
        """Match each line of the answer with the end of one of the output's last lines."""
        spare = max(0, len(lines) - len(self.phrases))
        leads = [_Lead(line, len(words)) for line, words in zip(lines[:spare], printed)]
        for at, (wanted, phrase) in enumerate(zip(self.lines, self.phrases), spare):
            if at == len(lines):
                return Mismatch("missing", wanted.text.strip())
            line, words = lines[at], printed[at]
            if words[-len(phrase) :] != phrase:
                return Mismatch("ending", wanted.text.strip(), line.text.strip(), line.number)
            leads.append(_Lead(line, len(words) - len(phrase), phrase))
        return leads

    def _objection(self, lead: _Lead) -> Mismatch | None:
        """Find a negation or another answer in the words that lead up to the answer's."""
        clauses, left, goes_on = [], lead.length, False
        for clause in clauses_in(lead.line.text):
            if left > 0:
                goes_on = left < len(clause.words)  # The answer's words are in this same clause.
                clauses.append(Clause(clause.words[:left], "") if goes_on else clause)
            left -= len(clause.words)
        if not clauses:
            return None
        last, following = clauses[-1], lead.followed_by
        agrees = is_negated(Clause(following or self.phrases[0], ""))
        is_denied = any(map(ends_in_a_negation, clauses)) or bool(
            following and last.mark == ":" and is_negated(last)
        )
        if (goes_on and is_negated(last, following)) or (is_denied and not agrees):
            return Mismatch("negated", "", lead.line.text.strip(), lead.line.number)
        marks = ["", *(clause.mark for clause in clauses)]
        if self._offers_another(lead, words_in(lead.line.text)) or any(
            self._is_another(clause.words, clause.mark, agrees)
            or (mark == ":" and clause.words[:1] in self.rivals and len(clause.words[0]) > 2)
            for mark, clause in zip(marks, clauses)
        ):
            return Mismatch("several", "", lead.line.text.strip(), lead.line.number)
        return None

    def _other_pick(self, leads: list[_Lead]) -> Mismatch | None:
        """Find another word of the input with the answer's label: "Maior: sol", "Maior: banana"."""
        labels = {words_in(each.line.text)[: each.length] for each in leads if each.followed_by}
        for line in (each.line for each in leads if not each.followed_by):
            words = words_in(line.text)
            if words[1:] and words[:-1] in labels and words[-1] in self.unpicked:
                return Mismatch("several", "", line.text.strip(), line.number)
        return None

    def _reverses(self, words: Phrase, agrees: bool) -> bool:
        """Tell whether a clause is the answer but for a negation, which no test need show."""
        claim = without_negation(words)
        is_alike = len(self.phrases) == 1 and bool(claim) and claim == without_negation(self.words)
        return is_alike and is_negated(Clause(words, "")) != agrees

    def _offers_another(self, lead: _Lead, words: Phrase) -> bool:
        before, phrase = words[: lead.length], lead.followed_by
        if phrase:
            end = lead.length + len(phrase)
            longer = (words[end - n : end] for n in self.lengths if len(phrase) < n <= end)
            if before[-1] in ALTERNATIVES or any(each in self.known for each in longer):
                return True
            if (before[-1] + phrase[0], *phrase[1:]) in self.known:  # "im par"
                return True
        elif any(before[-n:] in self.own for n in self.lengths) and len(self.phrases) > 1:
            return True
        # One item too many at the head of a list: of numbers, or of words picked from the input.
        if before == self.given and len(before) > 1:
            return False
        if self.words[0][-1].isdigit() and all(is_a_number(word) for word in before):
            return ":" not in lead.line.text and "=" not in lead.line.text
        return self.unpicked.issuperset(before)

    def _is_another(self, words: Phrase, mark: str, agrees: bool) -> bool:
        """Tell whether a clause gives an answer that is not the one that follows it."""
        bare = tuple(word for word in words if word not in COPULAS | ALTERNATIVES) or words
        rivals = self.rivals
        if agrees and bare in (("nao",), ("no",)):
            return False  # "Não, não é primo"
        if mark != ":" and self._reverses(words, agrees):
            return True
        if mark != ":" and (plain := without_numbers(words)) and plain in self.patterns:
            return True
        if bare in rivals and not (mark == ":" and bare[0][-1].isdigit()):
            return not bare[0][-1].isdigit() or bare != self.given[: len(bare)]
        if mark == ":":
            return False  # A label, such as "Par ou ímpar:".
        if len(bare) > 1 and all((word,) in self.known for word in bare):
            return any((word,) in rivals for word in bare)
        for length in self.lengths:
            for at in range(len(words) - length + 1):
                phrase = words[at : at + length]
                # A letter or a number is as likely an article or an echo.
                if phrase in rivals and len("".join(phrase)) > 1 and not "".join(phrase).isdigit():
                    return not {"nao", "not"} & {*words[:at]}
        return False


class _EssentialsTest(_WordsTest):
    """A test without its answer's farewell and echo. An output may omit them, but not misquote."""

    def __init__(self, expected: Expected, whole: list[Phrase]) -> None:
        super().__init__(expected)
        self._has_echo = bool(expected.echo)
        self._body = [line for line in whole if " ".join(line) != expected.farewell]

    def compare(self, lines: list[Line]) -> Mismatch | None:
        if self._has_echo and (altered := self._misquoting(lines[-len(self._body) :])):
            return Mismatch("extra", "", altered[0].text.strip(), altered[0].number)
        return super().compare(lines)

    def _misquoting(self, lines: list[Line]) -> list[Line]:
        """Find the lines with a number that is no echo, or with another line's echo."""
        quoted = {word for words in self._body for word in words}
        own = map(set, self._body) if len(self._body) == len(lines) else repeat(quoted)
        texts = {word for word in self.given if len(word) > 1}  # A letter may be an article.
        return [
            line
            for line, words in zip(lines, own)
            if any(is_a_number(w) or w in texts for w in {*words_in(line.text)} - words)
        ]
