"""The search for copies, on real programs and on classes made by script."""

import functools
import random
import re
from typing import NamedTuple

import pytest

from grader.similarity import evidence, index, pairs
from grader.similarity.corpus import features_of
from grader.similarity.dialects import dialect_of
from grader.similarity.features import FeatureKind
from grader.similarity.search import ProblemSources, find_matches
from grader.similarity.tokens import MAX_LEXEMES, lex, tokens_of
from reference.syntax.lexemes import lexemes_of
from support import TESTS

FILES = {"c": "plain.c", "cpp": "plain.cpp", "python": "plain.py", "java": "Plain.java", "javascript": "plain.js", "pascal": "plain.pas", "rust": "plain.rs", "go": "plain.go", "kotlin": "plain.kt", "csharp": "plain.cs", "scala": "Plain.java"}  # fmt: skip


class Program(NamedTuple):
    student: int
    key: str
    language: str
    text: str


class DirectTokenizer:
    """Parses in this process, since these sources are our own."""

    def prepare(self, texts, dialect):
        pass

    @staticmethod
    @functools.cache
    def tokens(text, dialect):
        grammar = dialect.grammar
        lexemes = lexemes_of(text, grammar, MAX_LEXEMES) if grammar else lex(text, dialect)
        return tokens_of(text, lexemes, dialect)

    def features(self, texts, dialect, dictated):
        return features_of([self.tokens(text, dialect) for text in texts], dictated)


def search(students, language="c", starter="", dictated="", wrong=None):
    """Search a class. Each student is a text or a list of attempts."""
    sources = [
        (place, Program(place, f"{place}/{number}", language, text))
        for place, work in enumerate(students)
        for number, text in enumerate([work] if isinstance(work, str) else work)
    ]
    given = ProblemSources(
        sources=sources,
        texts_of=lambda p: p.text if isinstance(p.text, dict) else {"a": p.text},
        wrong_outputs_of=lambda p: (wrong or {}).get(p.student, ()),
        starters=[starter],
        dictated=[dictated],
    )
    return find_matches(given, DirectTokenizer())


def who(found):
    return [(one.first.student, one.second.student) for one in found]


def function(seed, lines=6):
    """Make a C function of lines + 2 lines, unlike that of any other seed."""
    chance = random.Random(seed)

    def line():
        terms = [f"{chance.choice('abc')} {chance.choice('+-*/%&|^')}" for _ in range(4)]
        return f"  {chance.choice('abc')} = {' '.join(terms)} 1;\n"

    return f"int f{seed}(int a, int b, int c) {{\n{''.join(line() for _ in range(lines))}}}\n"


def plain(problem, language):
    return (TESTS / "plain" / problem / FILES[language]).read_text()


@pytest.mark.parametrize("language", FILES)
def test_a_disguise_hides_nothing(language):
    original = plain("penalidade", language)
    copy, renamed = re.subn(r"(?<![%\\'])\b([a-z])\b(?!['\"])", r"minha_\1\1", original)
    assert renamed
    comment = "# it's mine" if language == "python" else "// it's mine"
    copy = re.sub(r'"[^"\n]*"', '"outro; if"', copy).replace(",", " ,  ")
    copy = copy.replace("\n", f" {comment}\r\n\r\n")
    if language == "pascal":
        copy = copy.upper()
    elif language not in ("python", "go"):
        copy = copy.replace("{", "\n/* for */ {\n")
    found = search([original, plain("estojo", language), copy], language)
    assert who(found) == [(0, 2)]
    assert found[0].share == 1


def test_passages_follow_reordered_functions():
    one, two = function(1, 10), function(2, 10)
    [found] = search([one + two, function(3), "\n" * 100 + two + function(4) + one])
    [first, second] = [(*mine[1:], *theirs[1:]) for mine, theirs in found.passages]
    assert first == pytest.approx((1, 11, 121, 131), abs=2)
    assert second == pytest.approx((13, 23, 101, 111), abs=2)


def test_the_names_order_and_division_of_files_do_not_matter():
    one, two, three = (function(seed, 10) for seed in (1, 2, 3))
    original = {"a.c": one, "b.c": two, "c.c": three}
    renamed = {"x.c": three, "empty.c": "", "y.c": one, "z.c": two}
    [found] = search([[original], function(4), [renamed]])
    assert found.share == 1
    files = [(mine.file, theirs.file) for mine, theirs in found.passages]
    assert files == [("a.c", "y.c"), ("b.c", "z.c"), ("c.c", "x.c")]
    [joined] = search([[original], function(4), one + two + three])
    assert joined.share > 0.9
    assert {mine.file for mine, _ in joined.passages} == {*original}
    assert all(mine.last <= 12 for mine, _ in joined.passages)


def test_dead_code_hides_nothing():
    original = function(1, 20)
    lines = original.splitlines()
    copy = "\n".join(line if n % 5 else f"{line} int unused = 0;" for n, line in enumerate(lines))
    assert who(search([original, function(2), copy + function(3, 60)])) == [(0, 2)]


def test_starter_code_is_no_match_and_no_passage():
    starter = function(0, 30)
    students = [starter + function(1), starter + function(2)]
    assert who(search(students)) == [(0, 1)]
    assert search([*students, starter, starter], starter=starter) == []
    [found] = search([*students, students[0]], starter=starter)
    assert who([found]) == [(0, 2)]
    assert min(span.first for span, _ in found.passages) >= 30


@pytest.mark.parametrize("size", [4, 30])
def test_what_most_share_is_discounted(size):
    students = [function(0, 30) + function(seed, 12) for seed in range(1, size + 1)]
    assert search(students) == []
    assert who(search([*students, students[1] + function(99)])) == [(1, size)]


def test_three_of_four_may_be_a_ring():
    ring = [function(0, 20) + function(seed, 2) for seed in range(1, 4)]
    assert sorted(who(search([*ring, function(9)]))) == [(0, 1), (0, 2), (1, 2)]


def test_short_sources_say_nothing():
    short = "a, b = map(int, input().split())\nprint(a + b)\n"
    assert search([short, short, "", [], "\0\ud800"], "python") == []
    assert search([]) == []


def test_a_pair_appears_once_by_its_most_alike_attempts():
    copied = function(1, 12)
    first = [function(2), copied, copied + function(3)]
    second = [function(1, 9) + function(4, 2), copied, function(5)]
    [found] = search([first, second, [function(6), function(6) + function(7)]])
    assert (found.first.key, found.second.key, found.share) == ("0/1", "1/1", 1)


def test_a_large_ring_is_named_whole_and_crowds_out_nobody(monkeypatch):
    students = [function(0, 12)] * 150 + [function(1, 12), function(1, 10) + function(2, 3)]
    monkeypatch.setattr(pairs, "MAX_PAIRS", 100)
    found = search(students)
    assert len(found) == 150
    assert len({one.group for one in found}) == 2
    assert {student for pair in who(found) for student in pair} == set(range(152))
    assert who(found)[-1] == (150, 151)
    assert found == search(students)


def test_spare_pairs_are_left_out_beyond_the_limit(monkeypatch):
    monkeypatch.setattr(pairs, "MAX_PAIRS", 7)
    ring = [function(0, 20) + function(seed, 2) for seed in range(1, 7)]
    found = search(ring + [function(seed) for seed in range(10, 20)])
    assert len(found) == 7
    assert {student for pair in who(found) for student in pair} == set(range(6))
    assert [one.share for one in found] == sorted((one.share for one in found), reverse=True)


CLASSES = {
    "in twos": lambda n: function(n // 2, 4) + function(10_000 + n, 1),
    "nearly all alike": lambda n: function(0, 4) + function(10_000 + n, 1),
    "three rings": lambda n: function(n % 3, 4) + function(10_000 + n, 1),
}


@pytest.mark.parametrize("make", CLASSES.values(), ids=CLASSES)
def test_ten_times_the_sources_is_about_ten_times_the_work(make, monkeypatch):
    """Comparing every pair would take a hundred times as much."""
    work = {}
    weigh, postings = evidence.EvidenceScale.weigh, index._postings

    def compare(*arguments):
        work["comparisons"] += 1
        return weigh(*arguments)

    def read(*arguments):
        holders = postings(*arguments)
        work["postings"] += len(holders)
        return holders

    monkeypatch.setattr(evidence.EvidenceScale, "weigh", compare)
    monkeypatch.setattr(pairs, "_ALL_PAIRS_UP_TO", 0)
    monkeypatch.setattr(evidence, "THRESHOLD", 10**6)
    monkeypatch.setattr(index, "_postings", read)
    counted = []
    for size in (40, 400):
        work.update(comparisons=0, postings=0)
        search([make(n) for n in range(size)])
        counted.append(dict(work))
        assert 0 < work["comparisons"] <= (index.PARTNERS + 1) * size
    small, large = counted
    assert large["comparisons"] <= 15 * small["comparisons"]
    # Lists of chance matches grow with the class, until they reach their cap.
    assert large["postings"] <= 20 * small["postings"]


@pytest.mark.parametrize("language", ["pascal", "rust", "go", "kotlin", "csharp", "scala"])
def test_what_is_never_closed_is_read_once(language):
    """Read again from each opening, these would take minutes."""
    for opening in ["/* ", "(* ", "{", '"\\', "'\\", "`\\", 'R"(', 'r#" ', '"""\\']:
        assert len(lex(opening * 20_000, dialect_of(language))) <= 3 * MAX_LEXEMES


def test_a_raw_string_neither_hides_a_copy_nor_makes_a_pair():
    opening = 'auto s = R"x(")/*)x";\n'
    assert who(search([function(1, 12), opening + function(1, 12)], "cpp")) == [(0, 1)]
    held = f'auto s = R"art(\n)"\n{function(0, 40)})art";\n'
    assert search([held + function(1), held + function(2)], "cpp") == []


def classmates(count):
    return [function(seed, 2) + "// quantidade" for seed in range(100, 100 + count)]


SHORT = "int f(int a, int b) { while (a < b) { a += b % 3; b--; } return a * b - a; }"
# Its parentheses keep it from being a verbatim copy, which needs no other sign.
SPACED = SHORT.replace("{ ", "{\n").replace("; ", ";\n").replace("a * b", "(a * b)")
WORDY = "// soma os valores de cada linha e depois tira o que sobrou da conta anterior\n"
SIGNS = {
    FeatureKind.NAME: (
        lambda text: text.replace("a", "alfa").replace("b", "beta") + "int zz, yy;",
        "alfa",
    ),
    FeatureKind.STRING: (lambda text: text.replace("b--", 'b--, "vou somar"'), '"vou somar"'),
    FeatureKind.COMMENT: (lambda text: WORDY + text, WORDY.strip()),
    FeatureKind.SPELLING: (lambda text: text + "// quantidde", "quantidde"),
}


@pytest.mark.parametrize("kind", SIGNS, ids=lambda kind: kind.name)
def test_a_rare_detail_lists_a_short_pair_unless_it_is_dictated(kind):
    add, shown = SIGNS[kind]
    assert search([SHORT, SPACED, *classmates(38)]) == []
    students = [add(SHORT), add(SPACED), *classmates(38)]
    [found] = search(students)
    reason = next(each for each in found.reasons if each.kind is kind)
    assert (reason.examples[0].text, reason.examples[0].students, found.students) == (shown, 2, 40)
    assert search(students, dictated=f"{shown} beta zz yy") == []


def test_the_same_wrong_output_counts_only_while_it_is_rare():
    students = [SHORT, SPACED, *classmates(38)]
    [found] = search(students, wrong={0: ["7"], 1: ["7"], 2: ["8"]})
    assert FeatureKind.WRONG_OUTPUT in {each.kind for each in found.reasons}
    assert search(students, wrong=dict.fromkeys(range(30), ("7",))) == []


def test_odd_spacing_is_told_and_an_editor_s_comment_is_not():
    odd = "// TODO Auto-generated method stub\n" + SPACED.replace("% 3;", "%  3 ;")
    [found] = search([odd, odd, *classmates(38)])
    told = {each.kind: [example.text for example in each.examples] for each in found.reasons}
    assert told[FeatureKind.LAYOUT] == ["a += b %  3 ;"]
    assert FeatureKind.COMMENT not in told


def test_new_comments_layout_and_class_name_do_not_hide_a_short_copy():
    body = "int n = 9, s = 0; while (n > 0) { s += n % 10 * 3; n /= 10; } if (s > n + 1) f(s - n);"
    original = f"class Main {{ public static void main(String[] a) {{ {body} }} }}"
    copy = original.replace("Main", "Ana").replace("; ", "; // next\n")
    assert who(search([original, "class A {}", copy], "java")) == [(0, 2)]
    assert not search([original, "class A {}", re.sub(r"\bs\b", "t", copy)], "java")


def test_a_small_class_needs_more_evidence():
    pair = [WORDY + SHORT, WORDY + SPACED]
    assert search([*pair, *classmates(3)]) == []
    assert who(search([function(1), function(1), *classmates(3)])) == [(0, 1)]


def test_own_attempts_make_nothing_common():
    attempts = [WORDY + SHORT + f"// {n}" + "x" * n for n in range(30)]
    assert who(search([attempts, WORDY + SPACED, *classmates(38)])) == [(0, 1)]


@pytest.mark.parametrize("size", [25, 200])
def test_ten_who_share_one_source_are_one_group(size):
    ring = [function(0, 5) + function(seed, 1) for seed in range(1, 11)]
    found = search([*ring, *classmates(size - 10)])
    assert {student for pair in who(found) for student in pair} == set(range(10))
    assert len({one.group for one in found}) == 1
