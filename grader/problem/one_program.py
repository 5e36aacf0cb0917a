"""Finding the tests of several programs in one folder, since no program passes them all.

`ex01_0` beside `ex02_0` names two exercises, and is refused. `caixa` beside `elevador`, or `ex1`
beside `ex2`, may name two exercises or two tests: judging/several_programs.py settles that.
`small` beside `big` is ordinary, since those words describe a test.
"""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import combinations

from grader.model.errors import InputError, file_error
from grader.model.messages import Message, msg
from grader.model.patterns import lazy_pattern
from grader.problem.pairing import ROLES, TestPair, folded, is_sample_folder
from grader.storage.files import digest
from grader.storage.text import clean_chunks, clean_text

_EXERCISE = lazy_pattern(
    r"(?<![a-z])(exercicio|exercise|exerc|exer|questao|question|problema|problem|prob|programa|"
    r"program|prog|tarefa|task|atividade|lista|lab|ex|q|p)"
    r"(?:[ _.-]*0*(\d+)|[ _.-]+([a-z])(?![a-z]))"
)
_TEST_OF_AN_EXERCISE = lazy_pattern(r"(?:ex|exerc[a-z]*|questao)[ _-]?(\d+)[ _.-]\D*\d+\.in")
_SUBTASK = lazy_pattern(r"sub(task|tarefa)")
_TOKEN = lazy_pattern(r"[a-z]+|\d+")
_CAMEL_HUMP = lazy_pattern(r"(?<=[a-z])(?=[A-Z])")
_ENDING = lazy_pattern(r"(?<=[a-z]{3})[aeo]?s?$")
_SMALL_BYTES = 4096
ADVICE = msg(
    "Give each program a folder of its own, and name each folder as a problem. If they do test one "
    "program, move them all into a new folder there, called subtasks."
)


def _stems(words: str) -> frozenset[str]:
    """Return the words without the endings of gender and number."""
    return frozenset(_ENDING.sub("", word) for word in words.split())


_FILLERS = _stems(
    " ".join(ROLES) + " test teste tst tc case caso testcase txt dat data dados file arquivo sample"
    " example exemplo ex secret secreto hidden oculto public publico private privado group grupo"
    " subtask subtarefa sub st set batch lote part parte level nivel pretest extra gen generated"
    " gerado manual hand handmade com sem de do da with without and of all todos"
)
_DESCRIPTIONS = _stems(
    """small big large huge tiny little mini medium med mid long short max min maximum minimum
    maximal minimal random rand rnd edge corner border boundary limit special basic simple easy hard
    trivial normal general regular tricky stress perf performance worst best anti killer hack full
    empty zero one two single negative neg positive pos mixed equal same distinct duplicate dup
    unique sorted unsorted reverse reversed increasing decreasing inc dec asc desc odd even yes no
    true false valid invalid error bad good possible impossible overflow upper lower space accent
    dense sparse tree line path chain star cycle grid complete binary caterpillar connected
    disconnected deep wide slow fast heavy light other new old more misc int integer float real
    pequeno peq grande gde enorme gigante curto longo maximo minimo aleatorio aleat borda
    limite extremo especial basico simples facil dificil geral comum pior melhor cheio vazio nulo um
    dois unico negativo positivo misto igual iguais diferente distinto repetido duplicado ordenado
    desordenado invertido inverso crescente decrescente par pares impar impares sim nao verdadeiro
    falso valido invalido erro possivel impossivel estouro maiusculo minusculo espaco acento denso
    esparso arvore linha caminho estrela ciclo grade completo conexo desconexo lento rapido pesado
    leve outro novo antigo inteiro reais decimal empate"""
)


def refuse_several_programs(
    folder: object, pairs: Sequence[TestPair], paths: Mapping[str, str]
) -> None:
    """Refuse tests that are plainly of several programs. `paths` has each name's real path."""
    why = _contradiction(pairs, paths)
    if not why and (found := _numbered_exercises(_outside_subtasks(pairs), with_test_number=True)):
        why = msg(
            "{first} and {second} are named like the tests of two different programs. {advice}",
            first=found[0][0].input,
            second=found[1][0].input,
            advice=ADVICE,
        )
    if why:
        raise file_error(folder, why)


def possible_programs(pairs: Sequence[TestPair], paths: Mapping[str, str]) -> list[list[TestPair]]:
    """Split tests by the program that their names may stand for. Empty unless there are several."""
    named = [
        pair for pair in _outside_subtasks(pairs) if not any(map(is_sample_folder, pair.folders))
    ]
    found = _numbered_exercises(named, with_test_number=False) or _named_exercises(named, paths)
    # Where most names are plainly those of tests, the odd ones are too.
    return found if 2 * sum(map(len, found)) > len(named) else []


def _outside_subtasks(pairs: Sequence[TestPair]) -> list[TestPair]:
    return [pair for pair in pairs if not any(_SUBTASK.match(folded(f)) for f in pair.folders)]


def refuse_several_exercises(files: Mapping[str, str]) -> None:
    """Refuse a package's tests that are plainly of two exercises, such as ex01_0 and ex02_0.

    A package says that it is one problem, so names that are merely unusual are accepted there.
    """
    firsts: dict[int, str] = {}
    for name, path in files.items():
        base = name.rpartition("/")[2]
        if not base[:1].isdigit() and (found := _TEST_OF_AN_EXERCISE.fullmatch(folded(base))):
            firsts.setdefault(int(found[1]), path)
    for first, second in combinations(firsts.values(), 2):
        raise InputError(
            msg(
                "{path} and {other} are named like the tests of two different programs. Make a "
                "problem for each. If they do test one program, rename them.",
                path=first,
                other=os.path.basename(second),
            )
        )


def _contradiction(pairs: Sequence[TestPair], paths: Mapping[str, str]) -> Message | None:
    """Find two small tests with the same input and different answers."""
    firsts: dict[str, TestPair] = {}
    for pair in pairs:
        if os.path.getsize(paths[pair.input]) > _SMALL_BYTES:
            continue
        first = firsts.setdefault(digest(_start(paths[pair.input])), pair)
        if first is not pair and _words(paths[first.answer]) != _words(paths[pair.answer]):
            return msg(
                "{first} and {second} have the same input and different answers, so no program "
                "passes both. Correct one, or give each program's tests a folder of their own.",
                first=first.input,
                second=pair.input,
            )
    return None


def _numbered_exercises(
    pairs: Sequence[TestPair], *, with_test_number: bool
) -> list[list[TestPair]]:
    """Split tests by names such as ex1 and ex2, or only by those such as ex01_0 and questao1/."""
    by_word: dict[str, dict[str, list[TestPair]]] = {}
    for pair in pairs:
        name = folded(_CAMEL_HUMP.sub("_", pair.input))
        for word, found in {each[1]: each for each in _EXERCISE.finditer(name)}.items():
            if not with_test_number or re.search(r"[\d/]", name[found.end() :]):
                by_word.setdefault(word, {}).setdefault(found[2] or found[3], []).append(pair)
    return next(([*each.values()] for each in by_word.values() if len(each) > 1), [])


def _named_exercises(pairs: Sequence[TestPair], paths: Mapping[str, str]) -> list[list[TestPair]]:
    """Split tests by the first word of their path that does not describe a test."""
    tokens = {pair: _tokens(pair.input) for pair in pairs}
    shared = set.intersection(*map(set, tokens.values())) if pairs else set()
    by_subject: dict[str, list[TestPair]] = {}
    by_letter: dict[str, list[TestPair]] = {}
    for pair, own in tokens.items():
        words = [word for word in own if word not in shared and word not in _FILLERS]
        subjects = [w for w in words if w.isalpha() and len(w) > 2 and w not in _DESCRIPTIONS]
        if subjects and not _is_the_answer(subjects[0], paths[pair.answer]):
            by_subject.setdefault(subjects[0], []).append(pair)
        # A letter names a problem in A.in, a_1.in and a/1.in, and not in a.in or 1a.in.
        elif words and len(words[0]) == 1 and not re.fullmatch(r"[a-z.]+", pair.input):
            by_letter.setdefault(words[0], []).append(pair)
    if len(by_subject) > 1:
        return [*by_subject.values()]
    return [*by_letter.values()] if {"a", "b"} <= by_letter.keys() else []


def _is_the_answer(subject: str, answer: str) -> bool:
    """Tell whether a test is named for its outcome, as escaleno.in with the answer "Escaleno"."""
    tokens = _tokens(" ".join(_words(answer)))
    return subject in tokens and not any(map(str.isdigit, tokens))


def _tokens(name: str) -> list[str]:
    plain = re.sub(r"\.i(?=\d)", ".", folded(_CAMEL_HUMP.sub("_", name)))
    return [_ENDING.sub("", token) for token in _TOKEN.findall(plain)]


def _words(path: str) -> list[str]:
    return clean_text(_start(path)).split()[:_SMALL_BYTES]


def _start(path: str) -> bytes:
    return next(clean_chunks(path), b"")
