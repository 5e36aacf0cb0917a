"""Mutants of C and C++. Some will not compile: only a compiler knows the types."""

import re
from collections.abc import Iterator
from itertools import islice

from reference._mutants_c_calls import FunctionCall, calls_in, items_in
from reference._mutants_c_types import narrowings
from reference._mutants_edits import (
    BOUND,
    COMPARISON,
    CONSTANT,
    MIN_MAX,
    OTHER_COMPARISONS,
    MutantEdit,
    opposite,
    other_numbers,
)
from reference.syntax import SyntaxNode, parse

_INTEGER = re.compile(r"(0x[\da-f]{1,32}|0b[01]{1,128}|0[0-7]{0,43}|[1-9]\d{0,38})([ul]*)", re.I)
_REAL = re.compile(r"((?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[+-]?\d+)?)([fl]?)", re.I)
_COMPARISON = re.compile(r"(?<![<>])(?:[<>=!]=|[<>](?![<>]))")
_EXTREMES = re.compile(r"f?(?:min|max)(?:_element)?")
_READERS = ("scanf", "fscanf", "getchar", "fgets")
_NOT_THE_ALGORITHM = ("assert", "exit", "sync_with_stdio", "tie")


def c_edits(text: str, language: str) -> list[MutantEdit]:
    """Return every edit of a program in that language, c or cpp."""
    root = parse(text, language)
    calls, sizes = [*calls_in(root)], [*_array_sizes(root)]
    tests = [test for loop in root.find("for_statement") if (test := loop.child("condition"))]
    in_size = {node for size in sizes for node in size.walk()}
    in_test = {node for test in tests for node in test.walk()}
    mutable = {*root.walk(skip={*_left_alone(root, calls)}.__contains__)} | in_size

    edits = narrowings(root, calls)
    edits += [edit for size in sizes for edit in _moved_bound(size, "- 1")]
    edits += [edit for test in tests for edit in _stopping_early(test)]
    edits += [edit for call in calls if call.node in mutable for edit in _extremes(call)]
    for node in filter(mutable.__contains__, root.walk()):
        if node.type == "number_literal":
            kind = BOUND if node in in_size or node in in_test else CONSTANT
            edits += _other_literals(node, kind, only_smaller=node in in_size)
        elif node.type in OTHER_COMPARISONS:
            edits += _other_comparisons(node, in_loop_test=node in in_test)
    return edits


def _left_alone(root: SyntaxNode, calls: list[FunctionCall]) -> Iterator[SyntaxNode]:
    """Yield assertions, exit statuses, checks that a read worked, templates and `#if` tests."""
    for call in calls:
        if call.name.text in _NOT_THE_ALGORITHM:
            yield call.node.children[-1]
        elif call.name.text in _READERS and (test := call.node.parent):
            first, *rest = test.children
            if first is call.node and rest and rest[0].type in ("==", "!="):
                yield from rest
    # By the text, since the C grammar sees no function in a `main()` that has no return type.
    main_starts = {header.end() for header in re.finditer(r"\bmain\s*\([^{;]*", root.source)}
    for node in root.walk():
        if (
            node.type in ("static_assert_declaration", "template_parameter_list", "operator_name")
            or (node.type == "template_argument_list" and not _is_misread_comparison(node))
            or (node.role == "condition" and node.is_child_of("preproc_if", "preproc_elif"))
        ):
            yield node
        elif node.type == "compound_statement" and node.start in main_starts:
            returns = node.find("return_statement")
            yield from (each for each in returns if re.fullmatch(r"return\s+[01]\s*;", each.text))


def _is_misread_comparison(brackets: SyntaxNode) -> bool:
    """Return whether the grammar, which knows no types, took comparisons for a template."""
    inside = {part.type for item in brackets.children for part in (item, *item.children)}
    above = [node.type for node in islice(brackets.ancestors(), 5)]
    is_followed_by_angle = brackets.source.startswith(">", brackets.end)
    return (
        bool(inside & {"&&", "||", "?", "ERROR"})  # a < b || c > (d)
        or above[3:] == ["function_declarator", "ERROR"]  # f(a < b, c > d);
        or ("binary_expression" in above[:3] and is_followed_by_angle)  # a < b >> c
    )


def _other_comparisons(node: SyntaxNode, *, in_loop_test: bool) -> list[MutantEdit]:
    # Read from the text, since a misread template splits `>=` and `>>` in two.
    if not (found := _COMPARISON.match(node.source, node.start)):
        return []
    others = OTHER_COMPARISONS[found[0]]
    if in_loop_test and found[0] not in ("==", "!="):
        return [MutantEdit(*found.span(), BOUND, others[0])]
    return [MutantEdit(*found.span(), COMPARISON, other) for other in others]


def _other_literals(number: SyntaxNode, kind: str, *, only_smaller: bool) -> Iterator[MutantEdit]:
    unsigned = number.text.lstrip("+-")
    start, digits = number.end - len(unsigned), unsigned.replace("'", "")
    value: float
    if found := _INTEGER.fullmatch(digits):
        value = int(found[1], 8 if found[1].isdigit() and found[1][0] == "0" else 0)
    elif found := _REAL.fullmatch(digits):
        value = float(found[1])
    else:
        return
    follows_sign = number.source[max(start - 2, 0) : start].rstrip().endswith(("-", "+"))
    for other in other_numbers(value, only_smaller=only_smaller):
        after = f"{other}{found[2]}"
        yield MutantEdit(
            start, number.end, kind, f"({after})" if other < 0 and follows_sign else after
        )


def _array_sizes(root: SyntaxNode) -> Iterator[SyntaxNode]:
    """Yield the size of each declared array, `new T[n]`, `std::array` and `std::bitset`."""
    templates = ("template_type", "template_function")
    for node in root.find("array_declarator", "new_declarator", *templates):
        if size := node.child("size") or node.child("length"):
            yield size
        elif node.children[0].text in ("array", "bitset"):
            yield from items_in(node.children[-1])[-1:]


def _stopping_early(test: SyntaxNode) -> Iterator[MutantEdit]:
    """Yield `i < n - 1` for `i < n`. Where the test is `<=`, another operator does that."""
    if test.type == "binary_expression" and len(test.children) == 3:
        counter, operator, end = test.children
        if not counter.children and operator.type in ("<", ">"):
            yield from _moved_bound(end, "- 1" if operator.type == "<" else "+ 1")


def _moved_bound(bound: SyntaxNode, change: str) -> Iterator[MutantEdit]:
    """Append `change` to a bound, unless it ends in a number, whose own mutants move it."""
    *_, last = bound.walk()
    binds_looser = any(child.type in ("<<", ">>", "&", "|", "^", "?") for child in bound.children)
    if last.type != "number_literal" and not binds_looser:
        yield MutantEdit(bound.start, bound.end, BOUND, f"{bound.text} {change}")


def _extremes(call: FunctionCall) -> Iterator[MutantEdit]:
    """Yield `max` for `min` or the reverse, and each of two arguments in place of the call."""
    node, name, arguments = call
    if arguments and _EXTREMES.fullmatch(name.text):
        yield MutantEdit(name.start, name.end, MIN_MAX, opposite(name.text))
        is_method = name.type == "field_identifier"
        if len(arguments) == 2 and not name.text.endswith("_element") and not is_method:
            yield from (
                MutantEdit(node.start, node.end, MIN_MAX, f"({arg.text})") for arg in arguments
            )
