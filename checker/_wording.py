"""Words, whatever their case, accents and punctuation, and the few whose meaning matters."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from checker._numerals import numerals

Phrase = tuple[str, ...]

ALTERNATIVES = frozenset(["ou", "or"])
COPULAS = frozenset(["e", "eh", "is", "es"])
_PAIRS = (
    *(("sim", "nao"), ("s", "n"), ("yes", "no"), ("si", "no"), ("true", "false")),
    *(("verdadeiro", "falso"), ("par", "impar"), ("even", "odd"), ("aprovado", "reprovado")),
)
OPPOSITES = (*_PAIRS, *(pair[::-1] for pair in _PAIRS))
_NEGATIONS = frozenset(
    [
        *("nao", "naum", "nunca", "jamais", "nem", "nenhum", "nenhuma", "tampouco", "ni"),
        *("not", "never", "non", "neither", "nor", "cannot", "cant", "isnt", "arent", "wasnt"),
        *("doesnt", "dont", "didnt", "wont", "hasnt", "nicht", "kein", "keine", "pas"),
    ]
)
# These deny only the word after them: "sem solução", but "a divisão sem resto é exata".
_NEAR_NEGATIONS = frozenset(["sem", "without", "sin"])
_AFTER_NO = frozenset(["es", "son", "esta", "hay", "tiene", "existe"])  # Spanish
_FILLERS = frozenset([*COPULAS, "um", "uma", "o", "a", "an", "the", "foi", "esta", "sei", "numero"])
_CONSEQUENCES = frozenset(["logo", "portanto", "entao", "so", "therefore", "thus", "mas", "but"])
_FAREWELL = re.compile(
    r"(?:(?:fim|final)(?: d[aeo] (?:programa|execucao|exercicio)(?: [0-9]+)?)?"
    r"|programa (?:encerrado|finalizado|terminado)|(?:encerrando|finalizando)(?: o programa)?"
    r"|(?:muito )?obrigad[oa](?: por (?:usar|utilizar)(?: (?:o|meu|nosso|este))* programa)?"
    r"|volte sempre|ate (?:logo|mais|a proxima)|tchau|(?:the )?end(?: of(?: the)? program)?"
    r"|(?:good ?)?bye|thanks|thank you| )+"
)
_SHORT_NEGATION = re.compile(r"(?<!\w)n\u0303(?!\w)")  # ñ, for não
_ACCENT = re.compile("[\u0300-\u036f]|(?<=[^\\W\\d])['\u2019](?=[^\\W\\d])")
# A word, with the sign of a grade or a blood type; a lone < or >; or a mark that ends a clause.
_PIECE = re.compile(
    r"(?<![^\W\d_])(?:[a-fo]|ab)[-+](?![\w+-])|[^\W0-9_]+|(?<=\s)[<>]=?(?=\s)|(?P<mark>[,;:.!?])"
)
_CACHED_LENGTH = 100


class Clause(NamedTuple):
    words: Phrase
    mark: str  # The punctuation that ends it, if any.


def words_in(text: str) -> Phrase:
    return _words_in_line(text) if len(text) <= _CACHED_LENGTH else _words_in(text)


def _words_in(text: str) -> Phrase:
    return tuple(word for clause in clauses_in(text) for word in clause.words)


_words_in_line = lru_cache(maxsize=1 << 14)(_words_in)  # Each reading splits the same lines again.


def is_a_number(word: str) -> bool:
    return word[-1].isdigit()


def without_numbers(words: Phrase) -> Phrase:
    return tuple(word for word in words if not is_a_number(word))


def clauses_in(text: str) -> list[Clause]:
    """Split a text at its punctuation, and before words such as "logo". None is empty."""
    clauses: list[Clause] = []
    words: list[str] = []
    for piece, is_mark in _pieces(text):
        if words and (is_mark or piece in _CONSEQUENCES):
            clauses.append(Clause(tuple(words), piece if is_mark else ""))
            words = []
        if not is_mark and (words or piece[0] not in "<>"):
            words.append(piece)
    return [*clauses, Clause(tuple(words), "")] if words else clauses


def _pieces(text: str) -> list[tuple[str, bool]]:
    """List the words and the marks. A number keeps its sign, and 7,50 is 7.5."""
    text = unicodedata.normalize("NFKD", text).casefold()
    text = _ACCENT.sub("", _SHORT_NEGATION.sub("nao", text))
    pieces, start = [], 0
    for number in (*numerals(text), None):
        found = _PIECE.finditer(text, start, number.start if number else len(text))
        pieces += [(each[0], bool(each["mark"])) for each in found]
        if number:
            typed, start = text[number.start : number.end], number.end
            is_whole = typed.isdigit() or "." not in (plain := f"{number.value:f}")
            spelt = typed if is_whole else plain.rstrip("0").rstrip(".")
            pieces.append((spelt.replace("\u2212", "-"), False))
    return pieces


def is_negated(clause: Clause, following: Phrase = ()) -> bool:
    """Tell whether a clause has a negation. `following` are words that go on with it."""
    words = clause.words
    if not _NEGATIONS.isdisjoint(words) or (words and words[-1] in _NEAR_NEGATIONS):
        return True
    pairs = set(zip(words, words[1:]))
    if pairs & {("falso", "que"), ("false", "that"), ("is", "no")}:
        return True
    # In Portuguese, "no" is "in the", which seldom starts a result.
    nexts = (*words[1:], *following[:1])
    return words == ("no",) or any(a == "no" and b in _AFTER_NO for a, b in zip(words, nexts))


def without_negation(words: Phrase) -> Phrase:
    """Keep what a clause affirms or denies: the "primo" of "O número 7 não é primo"."""
    return tuple(w for w in without_numbers(words) if w not in _NEGATIONS and w not in _FILLERS)


def is_a_farewell(words: Phrase) -> bool:
    """Tell whether these words only take leave, as "Fim do programa" does."""
    return len(words) <= 12 and bool(_FAREWELL.fullmatch(" ".join(words)))


def has_negation(text: str) -> bool:
    return any(map(is_negated, clauses_in(text)))


def ends_in_a_negation(clause: Clause) -> bool:
    """Tell whether a clause leaves open what it denies, as "não é um" does."""
    meaningful = [word for word in clause.words if word not in _FILLERS]
    return meaningful[-1:] in (["nao"], ["not"], ["isnt"])
