"""The lines of an output that state something, as against those that ask. This is for `words`."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import takewhile

from checker._fixed import MOST_REMARKS
from checker._prompts import (
    Line,
    before_a_pause,
    is_literal,
    lines_of,
    without_opening,
    without_requests,
)
from checker._unconditional import is_always_printed
from checker._wording import (
    ALTERNATIVES,
    COPULAS,
    Phrase,
    has_negation,
    is_a_farewell,
    without_negation,
    words_in,
)

_SENTENCE = re.compile(r"[^?.!]*\?(?: ?[(\[][^()\[\]]{1,40}[)\]]:?)?|[^?.!]+[.!]?|[.!]")
_CAPITAL = re.compile(r"(?<=[a-zß-ÿ.! ])(?=[A-ZÀ-Þ][a-zß-ÿ])")
_MENU_ITEM = re.compile(r"\s*[(\[]?[0-9]{1,2} ?[-.)\]] ")
_CHOICE = re.compile(r"\b(?:sim|s|yes|y)(?: ou | or |/)(?:n[aã]o|no?)\b", re.IGNORECASE)
# These are for a line's words, as `words_in` gives them.
_TOPIC = re.compile(
    r"(?:(?:test|verific|program|calcul|detec|classific|analis|identific|sistema)\w*"
    r" (?:d[aeo]s?|para|of|for)|(?:verific|test|analis)ando|checking|testing"
    r"|(?:exercicio|exercise|questao|atividade) [0-9]+) "
)
_WHETHER = re.compile(r"(?:(?:verific|test|analis)ando se|(?:checking|testing) (?:if|whether)) ")
# Thanks or a credit may go on in any words. Elsewhere, another word may be a second answer.
_COURTESY = re.compile(
    r"(?:(?:(?:muito )?obrigad[oa]|agradec[eo]\w{0,3}|valeu|thanks|thank you)"
    r" (?:por|pel[ao]|for) .*"
    r"|(?:(?:feito|criado|desenvolvido) (?:por|pel[ao])|(?:made|written|created) by) .*"
    r"|(?:autora?|author) .*"
    r"|(?:(?:tenha uma?|have a) )?(?:bo(?:m|a|ns|as)|otim[ao]|good|nice|great)"
    r" (?:dia|tarde|noite|sorte|semana|estudos|day|night|luck)"
    r"|(?:(?:verificacao|analise|consulta|calculo|teste) )?"
    r"(?:conclu|encerr|execut|finaliz|termin)[ai]d[oa]"
    r"|fim d[ao] (?:verificacao|analise|consulta|calculo|teste)"
    r"|ate (?:a proxima|mais|breve|logo)|volte (?:sempre|logo)|see you(?: later| soon)?|thank you"
    r"|com sucesso|muito|obrigad[oa]|valeu|falou|tchau|adeus|(?:um )?abracos?|programa|execucao|fim"
    r"|saindo|encerrando|pronto|feito|thanks|(?:good ?)?bye|program|done|finished|ended|exiting"
    r"|successfully|all|the|and|d?[aeo])(?: |$)"
)
# With a full name, since "Aluno em recuperação" is an answer.
_SIGNATURE = re.compile(r"(?:Alun[ao]|Student): [A-ZÀ-Þ]\w{2,}(?: d[aeo]s?)?(?: [A-ZÀ-Þ]\w+){1,4}")


def _is_a_courtesy(text: str) -> bool:
    """Tell whether a line is made of nothing but thanks, wishes, credits and farewells."""
    said, at = " ".join(words_in(text)), 0
    while at < len(said) and (piece := _COURTESY.match(said, at)):
        at = piece.end()
    return at == len(said) > 1 or bool(_SIGNATURE.fullmatch(text.strip()))


def statements_of_answer(answer: str) -> list[Line]:
    """List an answer's lines that have words, without any prompts that it was saved with."""
    lines = [line for line in lines_of(answer) if words_in(line.text)]
    kept = []
    for line in without_requests(lines):
        # Only a question that has its reply beside it is surely no part of the answer.
        reply = line.text.rpartition("?")[2]
        kept.append(line._replace(text=reply) if words_in(reply) else line)
    kept = [line for line in kept if words_in(line.text)]
    return kept if kept or any(line.asks for line in lines) else lines


class Statements:
    """Finds an output's statements. A line that is one of the `known` answers is never a prompt."""

    def __init__(self, answer: list[Line], known: Collection[Phrase]) -> None:
        self._known, self._lengths = known, {len(phrase) for phrase in known}
        self._asked = {words_in(line.text) for line in answer if line.asks}
        self._is_a_request = without_requests(answer) != answer  # "Digite um valor válido"

    def readings(self, lines: list[Line], source: str, *, has_input: bool) -> list[list[Line]]:
        """List the output without its opening prompts, then without the later ones, a title, and
        closing remarks."""
        if not has_input and all(line.is_opening for line in lines):
            is_kept = any(map(self._is_a_guess, lines[-1:]))
            return [lines] if is_kept else [lines, before_a_pause(lines)]
        guesses = {line for line in lines if line.is_opening and self._is_an_answer(line)}
        later = without_opening([line for line in lines if line not in guesses])
        whole = [*sorted(guesses, key=lambda line: line.number), *later] if later else []
        first = [part for line in whole for part in self._sentences(line)]
        prompting = any(line.is_opening for line in lines)
        second = [line for line in first if not self._is_a_prompt(line, source, prompting)]
        if self._is_only_a_title(second, source):
            return [[]]
        third = self._without_title(second, source)
        return [first, second, third, self._without_closing(third, source)]

    def among(self, lines: list[Line], *, knows_reads: bool) -> list[Line]:
        """Drop the requests, the questions, and a label that nothing follows."""
        lines, kept = lines if self._is_a_request else without_requests(lines), []
        for line in lines:
            # With no read after it, the last line asks for nothing, however it ends.
            is_final = knows_reads and line.is_closing and line is lines[-1]
            text = line.text if self._is_asked(line.text) else self._unasked(line.text, is_final)
            if words_in(text):
                kept.append(line._replace(text=text))
        return kept

    def _without_title(self, lines: list[Line], source: str) -> list[Line]:
        """Drop a first line that the source spells out, and that names answers but gives none:
        "Par ou ímpar", or "== Número primo ==" over lines that have no such rule."""
        worded = [line for line in lines if words_in(line.text)]
        if len(worded) < 2 or worded[0].text.strip() not in source or self._is_a_guess(worded[0]):
            return lines
        title, *rest = worded
        offers = not ALTERNATIVES.isdisjoint(words_in(title.text)[1:-1])
        stands_out = title.is_a_heading and not any(line.is_a_heading for line in rest)
        return rest if offers or stands_out or self._is_a_topic(title, source) else lines

    def _is_a_topic(self, line: Line, source: str) -> bool:
        """Tell whether every run prints a line that only names the task: "Teste de número par"."""
        words = words_in(line.text)
        said = " ".join(words)
        states = not (COPULAS.isdisjoint(words) or _WHETHER.match(said))
        claims = ":" in line.text or has_negation(line.text) or states
        is_a_topic = _TOPIC.match(said) and not claims and words not in self._known
        return bool(is_a_topic) and is_always_printed(line.text, source)

    def _is_only_a_title(self, lines: list[Line], source: str) -> bool:
        """Tell whether nothing but a title is said. Its last word must not pass for the answer."""
        said = [line for line in lines if not is_a_farewell(words_in(line.text))]
        said = [line for line in said if words_in(line.text)]
        return len(said) == 1 and self._is_a_topic(said[0], source)

    def _without_closing(self, lines: list[Line], source: str) -> list[Line]:
        """Drop the last lines that every run prints, if they neither name nor deny an answer."""
        answers = {word for phrase in self._known for word in without_negation(phrase)}

        def is_a_remark(line: Line) -> bool:
            words = words_in(line.text)
            is_neutral = (answers | ALTERNATIVES).isdisjoint(words) and not has_negation(line.text)
            # Any other line may be a second answer, as "Número composto" is for "não primo".
            is_polite = words not in self._known and _is_a_courtesy(line.text)
            return not words or (is_neutral and is_polite and is_always_printed(line.text, source))

        remarks = [*takewhile(is_a_remark, lines[:-MOST_REMARKS:-1])]
        return lines[: len(lines) - len(remarks)] or lines

    def _is_asked(self, text: str) -> bool:
        """Tell whether the answer itself has this question or heading."""
        words = words_in(text) if self._asked else ()
        return any(words[-length:] in self._asked for length in self._lengths)

    def _unasked(self, text: str, is_final: bool) -> str:
        *earlier, last = _SENTENCE.findall(text.rstrip()) or [""]
        # "Sim? Não" is two guesses.
        kept = [part for part in earlier if "?" not in part or words_in(part) in self._known]
        return "".join([*kept, last] if is_final or not re.search(r"\?|:$", last) else kept)

    def _ends_with_an_answer(self, text: str) -> bool:
        words = words_in(text)
        return any(words[-length:] in self._known for length in self._lengths)

    def _is_an_answer(self, line: Line) -> bool:
        return line.has_letters and not line.asks and words_in(line.text) in self._known

    def _is_a_guess(self, line: Line) -> bool:
        """Tell whether a line is nothing but possible answers."""
        is_all_known = all((word,) in self._known for word in words_in(line.text))
        return self._is_an_answer(line) or (is_all_known and line.has_letters and not line.asks)

    def _sentences(self, line: Line) -> list[Line]:
        """Part a result from a prompt that follows it on its line: "par Outro número: "."""
        for cut in _CAPITAL.finditer(line.text[:300]) if line.awaits else ():
            head, tail = line.text[: cut.start()], line.text[cut.start() :]
            if self._ends_with_an_answer(head) and not self._is_a_guess(line._replace(text=tail)):
                return [line._replace(text=head, awaits=False), line._replace(text=tail)]
        return [line]

    def _is_a_prompt(self, line: Line, source: str, prompting: bool) -> bool:
        if line.is_closing or self._is_a_guess(line):
            return False
        if line.awaits and line.asks and not line.text.rstrip().endswith("."):
            return True
        text = _CHOICE.sub("", line.text)
        if self._ends_with_an_answer(text) and not _MENU_ITEM.match(text):
            return False
        is_wordy = len(words_in(line.text)) > 2
        is_likely = prompting or is_wordy or (line.awaits and line.is_open)
        return is_likely and is_literal(line, source) and not has_negation(text)
