"""Mutants of C and C++. Some will not compile: only a compiler knows the types."""

import re
from collections.abc import Iterator

from reference._mutants_c_tokens import END_OF_DEFINE, Code
from reference._mutants_c_types import narrowings
from reference._mutants_edits import (
    BOUND,
    COMPARISON,
    CONSTANT,
    MIN_MAX,
    OTHER_COMPARISONS,
    Edit,
    opposite,
    other_numbers,
)

_INTEGER = re.compile(r"(0x[\da-f]{1,32}|0b[01]{1,128}|0[0-7]{0,43}|[1-9]\d{0,38})([ul]*)", re.I)
_REAL = re.compile(r"((?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[+-]?\d+)?)([fl]?)", re.I)
_EXTREMES = re.compile(r"f?(?:min|max)(?:_element)?")
_READERS = ("scanf", "fscanf", "getchar", "fgets")
_NOT_THE_ALGORITHM = ("assert", "static_assert", "exit", "sync_with_stdio", "tie")
_NOT_TYPES = ("return", "else", "do", "case", "goto", "throw", "delete", "and", "or", "not")
_STATEMENT_ENDS = (";", "{", "}", END_OF_DEFINE)
_ARITHMETIC = re.compile(r"[\w.]+|[-+*/(\[]|->|::")


def c_edits(text: str, *, templates: bool) -> list[Edit]:
    code = Code(text, templates=templates)
    words, edits = code.words, narrowings(code)
    sizes, loop_tests, left_alone = [*_sizes(code)], [*_loop_tests(code)], {*_left_alone(code)}
    in_size = {n for size in sizes for n in size}
    in_loop_test = {n for test in loop_tests for n in test}
    for size in sizes:
        if not words[size[-1]][0].isdigit():
            edits += _moved(code, size, "- 1")
    for test in loop_tests:
        edits += _stopping_early(code, test)
    for n, (word, start, end) in enumerate(code.tokens):
        if n in code.angles or (n in left_alone and n not in in_size):
            continue
        if word in OTHER_COMPARISONS and words[n - 1] != "operator":
            others = OTHER_COMPARISONS[word]
            if n in in_loop_test and word not in ("==", "!="):
                edits.append(Edit(start, end, BOUND, others[0]))
            else:
                edits += [Edit(start, end, COMPARISON, other) for other in others]
        elif _EXTREMES.fullmatch(word):
            edits += _extremes(code, n)
        else:
            kind = BOUND if n in in_size or n in in_loop_test else CONSTANT
            for after in _other_literals(word, only_smaller=n in in_size):
                signed_twice = after[0] == "-" and words[n - 1] in ("-", "+")
                edits.append(Edit(start, end, kind, f"({after})" if signed_twice else after))
    return edits


def _other_literals(word: str, *, only_smaller: bool) -> list[str]:
    digits = word.replace("'", "")
    value: float
    if found := _INTEGER.fullmatch(digits):
        value = int(found[1], 8 if found[1].isdigit() and found[1][0] == "0" else 0)
    elif found := _REAL.fullmatch(digits):
        value = float(found[1])
    else:
        return []
    return [f"{other}{found[2]}" for other in other_numbers(value, only_smaller=only_smaller)]


def _left_alone(code: Code) -> Iterator[int]:
    """Exit statuses, checks that a read worked, and what is in a template's brackets."""
    words = code.words
    for opener, closer in code.closer.items():
        name = words[opener - 1]
        if opener in code.angles or (words[opener] == "(" and name in _NOT_THE_ALGORITHM):
            yield from range(opener, closer)
        elif name in _READERS and words[closer + 1] in ("==", "!="):
            yield from (closer + 1, closer + 2)
        elif name == "main" and words[closer + 1] == "{":
            body = range(closer + 1, code.closer.get(closer + 1, 0) - 1)
            yield from (
                n + 1
                for n in body
                if words[n] == "return" and words[n + 1] in ("0", "1") and words[n + 2] == ";"
            )


def _sizes(code: Code) -> Iterator[range]:
    """What is in the brackets of a declared array, of `new T[n]`, and of an array or a bitset."""
    words = code.words
    for n, word in enumerate(words):
        sizes = []
        if n in code.angles and word == "<" and words[n - 1] in ("array", "bitset"):
            sizes = code.parts(n)[-1:]
        elif word == "[" and words[n - 1].isidentifier() and _is_declared(code, n - 1):
            while words[n] == "[" and n in code.closer:
                sizes.append(range(n + 1, code.closer[n]))
                n = code.closer[n] + 1
        yield from filter(None, sizes)


def _is_declared(code: Code, name: int) -> bool:
    """It comes after a type, or after a comma in a statement that starts with one."""
    words, n, depth = code.words, name - 1, 0
    if words[n] == ",":
        while n >= 0 and (depth or words[n] not in (";", "{", "(", "[", END_OF_DEFINE)):
            if not depth and words[n] == "}" and words[n + 1] != ",":
                break
            depth += (words[n] in (")", "]", "}")) - (words[n] in ("(", "[", "{"))
            n -= 1
        if words[n] not in (*_STATEMENT_ENDS, ""):
            return False
        n += 1
        while words[n + 1] == "::":
            n += 2
        n = code.closer[n + 1] if n + 1 in code.angles and n + 1 in code.closer else n
        if not words[n + 1].isidentifier():
            return False
    return _ends_a_type(code, n)


def _ends_a_type(code: Code, n: int) -> bool:
    word = code.words[n]
    return (n in code.angles and word != "<") or (word.isidentifier() and word not in _NOT_TYPES)


def _loop_tests(code: Code) -> Iterator[range]:
    for n, word in enumerate(code.words):
        if word == "for" and len(parts := code.parts(n + 1, ";")) == 3 and parts[1]:
            yield parts[1]


def _stopping_early(code: Code, test: range) -> list[Edit]:
    """`i < n - 1` for `i < n`. Where the test is `<=`, another operator does that."""
    end = test[2:]
    if not end or code.words[test[1]] not in ("<", ">") or code.words[end[-1]][0].isdigit():
        return []
    return _moved(code, end, "- 1" if code.words[test[1]] == "<" else "+ 1")


def _moved(code: Code, bound: range, change: str) -> list[Edit]:
    if not all(_ARITHMETIC.fullmatch(code.words[n]) for n in code.top_level(bound[0], bound.stop)):
        return []
    start, end = code.tokens[bound[0]].start, code.tokens[bound[-1]].end
    return [Edit(start, end, BOUND, f"{code.text[start:end]} {change}")]


def _extremes(code: Code, n: int) -> Iterator[Edit]:
    """The other of the two, and each argument alone."""
    words, (name, start, end) = code.words, code.tokens[n]
    opener = code.closer.get(n + 1, n) + 1 if n + 1 in code.angles else n + 1
    defined = words[n - 1] == "#define" or _ends_a_type(code, n - 1)
    if words[opener] != "(" or defined or not all(args := code.parts(opener)):
        return
    yield Edit(start, end, MIN_MAX, opposite(name))
    if len(args) == 2 and not name.endswith("_element") and words[n - 1] not in (".", "->"):
        start = code.tokens[code.with_scope(n)].start
        end = code.tokens[code.closer[opener]].end
        for arg in args:
            yield Edit(start, end, MIN_MAX, f"({code.between(arg[0], arg[-1])})")
