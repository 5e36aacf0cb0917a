"""Mutants of Python. The syntax tree says where, and only that piece of the text changes."""

import ast
import re
import warnings
from collections.abc import Iterator

from reference._mutants_edits import (
    BOUND,
    COMPARISON,
    CONSTANT,
    MIN_MAX,
    NARROWING,
    OTHER_COMPARISONS,
    MutantEdit,
    line_starts,
    opposite,
    other_numbers,
)

_OPERATOR = re.compile(r"#[^\r\n]*|([<>=!]=|[<>])")
_GROWING = {ast.Add: "+", ast.Mult: "*", ast.LShift: "<<", ast.Pow: "**"}
_ANNOTATIONS = ("annotation", "returns", "type_params")
_NOT_THE_ALGORITHM = ("exit", "_exit", "setrecursionlimit", "stack_size")
_ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Subscript, ast.Attribute)
_COLLECTIONS = (ast.List, ast.ListComp, ast.Tuple, ast.JoinedStr, ast.Slice)
_MAKE_COLLECTIONS = ("str", "bytes", "bytearray", "list", "tuple", "sorted", "join", "input")


class _PythonText:
    """A program's text, looked up by nodes of `ast`, whose columns count bytes of UTF-8."""

    def __init__(self, text: str) -> None:
        self.text, self._starts = text, line_starts(text)

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        return self._at(node.lineno, node.col_offset), self._at(
            node.end_lineno or 1, node.end_col_offset or 0
        )

    def of(self, node: ast.expr) -> str:
        return self.text[slice(*self.span(node))]

    def operand(self, node: ast.expr) -> str:
        text = self.of(node)
        return text if isinstance(node, _ATOMS) and text.isprintable() else f"({text})"

    def edit(self, node: ast.expr | ast.stmt, kind: str, after: str) -> MutantEdit:
        return MutantEdit(*self.span(node), kind, after)

    def _at(self, line: int, column: int) -> int:
        start = self._starts[line - 1]
        return start + len(self.text[start : start + column].encode()[:column].decode())


def python_edits(text: str) -> list[MutantEdit]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError(str(error)) from None
    source, edits = _PythonText(text), list[MutantEdit]()
    # A parent comes before its children, and tells here what they are.
    bounds: dict[ast.AST, bool] = {}  # Whether each is a size.
    unwrapped: set[ast.AST] = set()  # Nodes that get no narrowing of their own.
    for node in _code_in(tree):
        for bound, is_size in _bounds_in(node):
            unwrapped.update(ast.walk(bound))
            if number := _last_number(bound):
                bounds[number] = is_size
            else:
                changes = ("- 1",) if is_size else ("- 1", "+ 1")
                edits += [
                    source.edit(bound, BOUND, f"({source.operand(bound)} {change})")
                    for change in changes
                ]
        if isinstance(node, ast.Compare):
            edits += _comparisons(source, node)
        elif isinstance(node, ast.Constant):
            edits += _numbers(source, node, bounds)
        elif isinstance(node, ast.Call):
            edits += _calls(source, node)
        elif isinstance(node, ast.Subscript):
            unwrapped.update(ast.walk(node.slice))
        if node not in unwrapped and (narrowed := _narrowed(source, node)):
            edits += narrowed
            unwrapped.update(_terms(node))
    return edits


def _code_in(tree: ast.AST) -> Iterator[ast.AST]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.JoinedStr | ast.Assert) or _called(node) in _NOT_THE_ALGORITHM:
            continue
        yield node
        for name, value in ast.iter_fields(node):
            if name not in _ANNOTATIONS:
                children = value if isinstance(value, list) else [value]
                waiting += [child for child in children if isinstance(child, ast.AST)]


def _called(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "id", "") or getattr(function, "attr", "")


def _is_number(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


def _bounds_in(node: ast.AST) -> list[tuple[ast.expr, bool]]:
    """Return the bounds that a node sets, each with whether it is a size."""
    if isinstance(node, ast.Call) and _called(node) in ("range", "bytearray"):
        plain = [arg for arg in node.args[:2] if not isinstance(arg, ast.Starred)]
        return [(arg, _called(node) != "range") for arg in plain if not _is_collection(arg)]
    if isinstance(node, ast.Slice):
        return [(end, False) for end in (node.lower, node.upper) if end]
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        pairs = ((node.left, node.right), (node.right, node.left))
        return [(size, True) for items, size in pairs if isinstance(items, ast.List)]
    return []


def _last_number(node: ast.expr) -> ast.expr | None:
    """Return the 1 of `n + 1`, whose own mutants move the bound already."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        node = node.right
    return node if _is_number(node) else None


def _comparisons(source: _PythonText, node: ast.Compare) -> Iterator[MutantEdit]:
    if getattr(node.left, "id", "") == "__name__":
        return
    for left, right in zip([node.left, *node.comparators], node.comparators, strict=False):
        for found in _OPERATOR.finditer(source.text, source.span(left)[1], source.span(right)[0]):
            for other in OTHER_COMPARISONS.get(found[1], ()):
                yield MutantEdit(*found.span(), COMPARISON, other)


def _numbers(
    source: _PythonText, node: ast.Constant, bounds: dict[ast.AST, bool]
) -> Iterator[MutantEdit]:
    if isinstance(node.value, int | float) and _is_number(node):
        end = source.span(node)[1]
        binds_tighter = source.text[end : end + 8].lstrip().startswith(("**", "."))
        for other in other_numbers(node.value, only_smaller=bounds.get(node, False)):
            after = f"({other})" if other < 0 and binds_tighter else str(other)
            yield source.edit(node, BOUND if node in bounds else CONSTANT, after)


def _calls(source: _PythonText, node: ast.Call) -> Iterator[MutantEdit]:
    name, args = _called(node), node.args
    if node.keywords and name not in ("min", "max"):
        return
    plain = not node.keywords and not any(isinstance(arg, ast.Starred) for arg in args)
    if name in ("min", "max"):
        end = source.span(node.func)[1]
        yield MutantEdit(end - len(name), end, MIN_MAX, opposite(name))
        if plain and len(args) == 2 and isinstance(node.func, ast.Name):
            yield from (source.edit(node, MIN_MAX, source.operand(arg)) for arg in args)
    elif name == "range" and plain and len(args) == 1:
        yield source.edit(node, BOUND, f"{source.of(node.func)}(1, {source.of(args[0])})")
    elif name == "int" and args:
        yield source.edit(node, NARROWING, _wrapped(source.of(node), 16))
    elif name == "map" and args and getattr(args[0], "id", "") == "int":
        yield source.edit(args[0], NARROWING, f"lambda word: {_wrapped('int(word)', 16)}")


def _narrowed(source: _PythonText, node: ast.AST) -> list[MutantEdit]:
    """Make a sum or product wrap, as it could in another language."""
    start = ""
    if isinstance(node, ast.Call) and _called(node) == "sum":
        value = source.of(node)
    elif isinstance(node, ast.BinOp) and _may_overflow(node.op, node.left, node.right):
        value = source.operand(node) if isinstance(node.op, ast.LShift) else source.of(node)
    elif isinstance(node, ast.AugAssign) and _may_overflow(node.op, node.target, node.value):
        if any(isinstance(part, ast.Call) for part in ast.walk(node.target)):
            return []  # It would be called twice.
        target = source.of(node.target)
        start = f"{target} = "
        value = f"({target} {_GROWING[type(node.op)]} {source.operand(node.value)})"
    else:
        return []
    return [source.edit(node, NARROWING, start + _wrapped(value, bits)) for bits in (32, 16)]


def _may_overflow(operator: ast.operator, left: ast.expr, right: ast.expr) -> bool:
    if type(operator) not in _GROWING or _is_collection(left) or _is_collection(right):
        return False
    literals = (_is_number(left), _is_number(right))
    return not (any(literals) if isinstance(operator, ast.Add) else all(literals))


def _is_collection(node: ast.AST) -> bool:
    """Return whether the text shows a list, a string or the like, which cannot wrap."""
    while isinstance(node, ast.BinOp | ast.Subscript):
        node = node.left if isinstance(node, ast.BinOp) else node.slice
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)
    return is_text or isinstance(node, _COLLECTIONS) or _called(node) in _MAKE_COLLECTIONS


def _terms(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the sums and products inside one, which wrap when it does."""
    waiting = [node]
    while waiting:
        for child in ast.iter_child_nodes(waiting.pop()):
            if isinstance(child, ast.BinOp) and isinstance(child.op, ast.Add | ast.Sub | ast.Mult):
                waiting.append(child)
                yield child


def _wrapped(value: str, bits: int) -> str:
    return f"(({value} + 2**{bits - 1}) % 2**{bits} - 2**{bits - 1})"
