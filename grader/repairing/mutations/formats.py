"""Changes to what is printed around the values, derived from the answers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import permutations

from msgspec import Struct

from grader.repairing.edits import Edit, Patch
from grader.repairing.mutations.prints import (
    Part,
    PrintedValue,
    PrintStatement,
    escaped,
    literal_text,
    prints_in,
)
from grader.repairing.mutations.program import STRINGS, ParsedProgram, arguments_of, called
from reference.syntax import SyntaxNode

NUMBER = re.compile(r"(?<![^\W\d])(?<!\d)(?:(?<![\w)])-)?\d+(?:\.\d+)?")
_WORD = re.compile(r"[^\W\d]+")
_TOKEN = re.compile(r"\d+|[^\W\d]+|\s+|.")
_MOST_VALUES = 12  # of an answer, from its start
_MOST_PHRASES = 6
_MOST_PRINTS = 30


class AnswerExample(Struct, frozen=True):
    """The start of a test's input, and of its answer."""

    input: str
    answer: str
    is_public: bool  # A student may see it.


class _Template(Struct, frozen=True):
    """The texts around some values in a row, and how each value is written."""

    texts: tuple[str, ...]
    specs: tuple[str, ...]


def format_patches(
    program: ParsedProgram, examples: Sequence[AnswerExample], output: str
) -> Iterator[Patch]:
    """Yield patches that make the output look like the answers. `output` is what the program
    prints on the first example."""
    prints = [*prints_in(program)][:_MOST_PRINTS]
    answers = "\n".join(each.answer for each in examples)
    words = {*_WORD.findall(answers.lower())}
    extra = [p for p in prints if not p.values and not words & {*_WORD.findall(p.text.lower())}]
    is_off = bool(examples) and _outline(output) != _outline(examples[0].answer)

    def changes() -> Iterator[tuple[float, list[Edit]]]:
        yield from _literals(program, examples, output)
        yield from _templates(prints, examples)
        yield from _phrases(prints, examples)
        yield from _newlines(prints)

    prompts, is_secret = _prompts(program, extra, output), _secrecy_test(program.text, examples)
    yield Patch(tuple(prompts), 0.2)
    for cost, edits in changes():
        is_borrowed = is_secret(edits)
        cost += 0 if is_off else 1.2
        yield Patch(tuple(edits), cost, is_borrowed)
        if others := [p for p in prompts if not any(_meet(p, edit) for edit in edits)]:
            yield Patch((*edits, *others), cost + 0.05, is_borrowed)


def _secrecy_test(text: str, examples: Sequence[AnswerExample]) -> Callable[[list[Edit]], bool]:
    """Return a test of whether edits write something that only secret answers show."""
    public = _marks("\n".join(each.answer for each in examples if each.is_public))
    secret = _marks("\n".join(each.answer for each in examples)).keys() - public.keys()
    own = _marks(text)

    def is_secret(edits: list[Edit]) -> bool:
        added = {mark for e in edits for mark in _marks(e.text) - _marks(text[e.start : e.end])}
        # With no public answer, even a precision is taken from a secret one.
        return bool(added & secret or (not public and added - own.keys()))

    return is_secret


def _marks(text: str) -> Counter[str]:
    """Count the words and signs. Only spacing gives nothing away."""
    text = re.sub(r"\\[nt]", " ", text)
    # A word may touch a number or a conversion, as in "7kg" and "%dkg".
    words = _WORD.findall(re.sub(r"%[-+\d.]*[hlLz]*[a-z]", " ", text))
    return Counter(re.findall(r"\w+|\S", text)) | Counter(words)


def _outline(text: str) -> list[str]:
    """Reduce a text to its form, which is the same whatever its numbers."""
    return [*dict.fromkeys(NUMBER.sub(lambda m: "#" + _spec(m[0]), text).split("\n"))]


def _meet(one: Edit, other: Edit) -> bool:
    return one.start < other.end and other.start < one.end


def _prompts(program: ParsedProgram, extra: Sequence[PrintStatement], output: str) -> list[Edit]:
    """Return the edits that remove the texts which were printed, and are in no answer."""
    printed = (each for each in extra if each.text.strip() and each.text.strip() in output)
    edits = [edit for each in printed for edit in each.removed()]
    for call in program.find("call"):
        if called(call) == "input" and (arguments := arguments_of(call)):
            edits.append(Edit(arguments[0].start, arguments[-1].end, ""))
    return edits


def _spec(value: str) -> str:
    whole, point, decimals = value.partition(".")
    if point:
        return f".{len(decimals)}f"
    return f"0{len(whole)}d" if re.fullmatch(r"0\d+", whole) else ""


def _windows(example: AnswerExample, count: int) -> Iterator[_Template]:
    """Yield a template for each `count` values in a row. A word of the input is a value too."""
    echoed = {*_WORD.findall(example.input)}
    words = (found for found in _WORD.finditer(example.answer) if found[0] in echoed)
    values = sorted([*NUMBER.finditer(example.answer), *words], key=re.Match.start)
    ends = [0, *(end for value in values for end in value.span()), len(example.answer)]
    texts = [example.answer[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True)]
    for first in range(min(len(values), _MOST_VALUES) - count + 1):
        before, *between, after = texts[first : first + count + 1]
        before = before.rpartition("\n")[2] if first == 0 or "\n" in before else ""
        around = (before, *between, "".join(after.partition("\n")[:2]))
        specs = [_spec(value[0]) for value in values[first : first + count]]
        if padded := [spec for spec in specs if spec.startswith("0")]:  # As 12 is, in 12:05.
            yield _Template(around, tuple(spec or padded[0] for spec in specs))
        yield _Template(around, tuple(specs))


def _as_in(value: PrintedValue, spec: str, is_typed: bool) -> PrintedValue:
    """Give a value the answer's precision or padding, and keep a conversion that suits its type."""
    length, letter = re.sub(r"[^hlLz]", "", value.spec[:-1]), value.spec[-1:]
    if not letter or (not is_typed and spec):
        return PrintedValue(value.code, spec)
    if letter in "feg":
        return PrintedValue(value.code, f"{spec[:-1] or '.0'}{length}f" if is_typed else ".0f")
    if spec.endswith("f") and letter in "diu":
        return PrintedValue(f"(double) {value.code}", spec)
    if letter in "diu" or (letter == "c" and spec.endswith("d")):
        return PrintedValue(value.code, spec[:-1] + length + letter.replace("c", "d"))
    return value


def _as_reals(each: PrintStatement, template: _Template) -> list[PrintedValue]:
    """Cast its last values where the answer has decimals, and no conversion says their type."""
    pairs = zip(each.values[-len(template.specs) :], template.specs, strict=True)
    return [
        PrintedValue(f"(double) {value.code}")
        if spec.endswith("f") and not (value.spec or each.program.is_python)
        else value
        for value, spec in pairs
    ]


def _following(each: PrintStatement, values: Sequence[PrintedValue], to: _Template) -> list[Edit]:
    parts: list[Part] = [to.texts[0]]
    for value, spec, text in zip(values, to.specs, to.texts[1:], strict=True):
        parts += [_as_in(value, spec, not each.program.is_python), text]
    return each.rewritten(parts)


def _templates(
    prints: Sequence[PrintStatement], examples: Sequence[AnswerExample]
) -> Iterator[tuple[float, list[Edit]]]:
    def commonest(count: int) -> list[_Template]:
        found = Counter(t for each in examples for t in dict.fromkeys(_windows(each, count)))
        # A text that only one answer has may be that answer, and no format.
        least = min(2, len(examples))
        return [t for t, times in found.most_common(_MOST_PHRASES) if times >= least]

    with_values = [each for each in prints if each.values]
    by_count = {
        n: commonest(n) for n in range(1, max((len(p.values) for p in prints), default=0) + 1)
    }
    for count, templates in by_count.items():
        alike = [each for each in with_values if len(each.values) == count]
        for rank, template in enumerate(templates):
            cost = 0.25 + 0.1 * rank
            yield cost, _joined(_following(each, each.values, template) for each in alike)
            for each in with_values:
                if len(each.values) >= count:  # Values that only repeat the input may have to go.
                    more = 0.15 if each in alike else 0.5
                    yield cost + more, _following(each, each.values[-count:], template)
                    yield cost + more + 0.05, _following(each, _as_reals(each, template), template)
                    yield cost + more + 0.1, _following(each, each.values[:count], template)
    for example in examples[:2]:  # Each statement prints the next values of the answer.
        first, edits = 0, []
        for each in with_values:
            windows = [*dict.fromkeys(_windows_at(example, first, len(each.values)))]
            edits += [_following(each, each.values, window) for window in windows[:1]]
            first += len(each.values)
        yield 0.35, _joined(edits)


def _windows_at(example: AnswerExample, first: int, count: int) -> Iterator[_Template]:
    for whole in _windows(example, first + count):
        before, *rest = whole.texts[first:]
        before = before.rpartition("\n")[2] if first == 0 or "\n" in before else ""
        yield _Template((before, *rest), whole.specs[first:])


def _joined(groups: Iterable[list[Edit]]) -> list[Edit]:
    return [*dict.fromkeys(edit for group in groups for edit in group)]


def _usual_lines(examples: Sequence[AnswerExample]) -> list[str]:
    """List the lines with no number that several answers have, such as "yes" and "no"."""
    lines = Counter(line for each in examples for line in dict.fromkeys(each.answer.split("\n")))
    usual = (line for line, times in lines.most_common() if times > 1 or len(examples) < 4)
    return [line for line in usual if line.strip() and not NUMBER.search(line)][:_MOST_PHRASES]


def _phrases(
    prints: Sequence[PrintStatement], examples: Sequence[AnswerExample]
) -> Iterator[tuple[float, list[Edit]]]:
    lines = _usual_lines(examples)
    for each in prints:
        yield from ((1.0, each.rewritten([f"{line}\n"])) for line in lines)
    if 1 < len(lines) <= 3:
        last = prints[-len(lines) :]
        for order in permutations(lines):
            pairs = zip(last, order, strict=False)
            yield 0.4, _joined(each.rewritten([f"{line}\n"]) for each, line in pairs)


def _newlines(prints: Sequence[PrintStatement]) -> Iterator[tuple[float, list[Edit]]]:
    unended = [p for p in prints if p.parts and not str(p.parts[-1]).endswith("\n")]
    yield 0.3, _joined(each.rewritten([*each.parts, "\n"]) for each in unended)
    for each in prints:
        *rest, last = each.parts or [""]
        rest += [last.rstrip()] if isinstance(last, str) else [last]
        yield from ((0.8, each.rewritten([*rest, end])) for end in ("\n", " ", "", "\n\n"))


def _literals(
    program: ParsedProgram, examples: Sequence[AnswerExample], output: str
) -> Iterator[tuple[float, list[Edit]]]:
    """Respell the strings, wherever they are: as the answers do, or as the difference says."""
    strings = {node: text for node in program.find(*STRINGS) if (text := literal_text(node))}
    words = [*dict.fromkeys(w for each in examples for w in _WORD.findall(each.answer))][:200]
    spelt = {word.lower(): word for word in reversed(words)}
    respellings = {}
    for word in dict.fromkeys(w for text in strings.values() for w in _WORD.findall(text)):
        if word not in words and len(word) > 1:
            for near in get_close_matches(word.lower(), spelt, 1, 0.65):
                respellings[word] = spelt[near]
    yield 0.25, [*_respelt(strings, respellings)]
    differences = dict(_differences(output, examples[0].answer)) if examples else {}
    yield 0.3, [*_respelt(strings, differences)]
    for old, new in [*differences.items()][:_MOST_PHRASES]:
        edits = [*_respelt(strings, {old: new})]
        yield 0.45, edits
        yield from ((0.8, [edit]) for edit in edits)
    for node, text in strings.items():
        if not node.is_child_of("expression_statement", "argument_list") and _WORD.search(text):
            for line in _usual_lines(examples):
                yield (
                    1.2,
                    [Edit(node.start, node.end, f'"{escaped(line.strip(chr(39) + chr(34)))}"')],
                )


def _differences(output: str, answer: str) -> Iterator[tuple[str, str]]:
    """Yield each text of the output, but for numbers, with what the answer has in its place."""
    found, wanted = _TOKEN.findall(output), _TOKEN.findall(answer)
    for tag, start, end, new_start, new_end in SequenceMatcher(
        None, found, wanted, False
    ).get_opcodes():
        old, new = "".join(found[start:end]), "".join(wanted[new_start:new_end])
        if tag == "equal" or re.search(r"\d", old + new):
            continue
        if old.strip():
            yield old, new
        elif start and not found[start - 1].isdigit():
            yield found[start - 1] + old, found[start - 1] + new
        elif found[end:] and not found[end].isdigit():
            yield old + found[end], new + found[end]


def _respelt(strings: Iterable[SyntaxNode], changes: dict[str, str]) -> Iterator[Edit]:
    written = {escaped(old): escaped(new) for old, new in changes.items()}
    either = "|".join(map(re.escape, sorted(written, key=len, reverse=True)))
    # Escapes, conversions, fields and other words are passed over whole.
    pattern = re.compile(rf"({either})(?:(?<!\w)|(?!\w))|\\.|%[\d.l]*\w|\{{[^}}]*\}}|\w+")
    for node in strings if written else ():
        for found in pattern.finditer(node.source, node.children[0].end, node.end - 1):
            if found[1] and (written[found[1]] or len(found[1]) < len(node.text) - 3):
                yield Edit(*found.span(), written[found[1]])
