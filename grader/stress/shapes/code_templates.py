"""Code tests that differ only in their literals, as templates whose literals are the arguments.

A new test may be shown to a student. So a secret test gives only its plain calls, such as
`print(search(42, [1, 5]))`. Any other code is a template only if an example has it too.
"""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.model.patterns import lazy_pattern
from grader.problem.functions.literals import Value, parse_value, parse_values, spelt
from grader.stress.shapes.call_forms import CallForm

FoundCall = tuple[CallForm, list[Value]]
_SLOT = "__argument__"
_CALL = lazy_pattern(r"(?s)\s*([\w$.]+)\((.*)\)\s*")
_NAME_AND_ARGUMENTS = r"\s*(?P<call>(?P<name>[\w$.]+)\((?P<arguments>.*)\))\s*"
_LOGGED_CALL = lazy_pattern(rf"\s*console\.log\({_NAME_AND_ARGUMENTS}\)[\s;]*")
_PRINTED_CALLS = (  # In C, C++ and Java.
    lazy_pattern(rf'\s*printf\(\s*"%[\d.]*l*[a-z](?:\\n)?"\s*,{_NAME_AND_ARGUMENTS}\)[\s;]*'),
    lazy_pattern(rf"\s*(?:puts|System\.out\.print(?:ln)?)\({_NAME_AND_ARGUMENTS}\)[\s;]*"),
    lazy_pattern(
        rf"\s*(?:std::)?cout\s*<<{_NAME_AND_ARGUMENTS}"
        r"""(?:<<\s*(?:(?:std::)?endl|["']\\n["']))?[\s;]*"""
    ),
)
_PYTHON_WRAPPERS = ("{}", "print({})", "print(repr({}))", "print(str({}))")


@dataclass(frozen=True)
class PlainCall(CallForm):
    """One call of the student's function, whose value the test's `wrapper` may print."""

    name: str
    count: int
    wrapper: str

    def arguments_in(self, text: str) -> list[Value] | None:
        call = _CALL.fullmatch(text)
        arguments = _values_in(call[2]) if call and call[1] == self.name else None
        return arguments if arguments and len(arguments) == self.count else None

    def text_of(self, arguments: Sequence[Value]) -> str:
        return f"{self.name}({', '.join(map(spelt, arguments))})"

    def code_of(self, arguments: Sequence[Value]) -> str:
        return self.wrapper.format(self.text_of(arguments))


class JsonCall(PlainCall):
    """In JavaScript, C, C++ or Java, which spell these arguments as JSON does."""

    def code_of(self, arguments: Sequence[Value]) -> str:
        return self.wrapper.format(
            f"{self.name}({json.dumps([*arguments], ensure_ascii=False)[1:-1]})"
        )


@dataclass(frozen=True)
class CodeTemplate(CallForm):
    """Python code, with _SLOT in place of each literal that it passes to a call or assigns."""

    text: str
    is_plain = False

    def arguments_in(self, text: str) -> list[Value] | None:
        template, arguments = _template_of(text)
        return arguments if template == self else None

    def text_of(self, arguments: Sequence[Value]) -> str:
        first, *rest = self.text.split(_SLOT)
        return first + "".join(spelt(a) + after for a, after in zip(arguments, rest, strict=True))

    def code_of(self, arguments: Sequence[Value]) -> str:
        return self.text_of(arguments)


def python_calls(code: str) -> Iterator[FoundCall]:
    if (calls := _plain_calls(code)) is not None:
        yield from calls
    elif (found := _template_of(code))[1]:
        yield found


def javascript_calls(code: str) -> Iterator[FoundCall]:
    # In JavaScript, (1, 2) is no tuple and {1} no set.
    for call, arguments in _one_call_a_line(code, [_LOGGED_CALL]):
        if _is_json(arguments):
            yield JsonCall(call["name"], len(arguments), "console.log({})"), arguments


def compiled_calls(code: str) -> Iterator[FoundCall]:
    """Yield the calls in C, C++ or Java whose arguments are numbers, booleans and strings."""
    for call, arguments in _one_call_a_line(code, _PRINTED_CALLS):
        has_a_char = "'" in re.sub(r'"(?:\\.|[^"\\])*"', "", call["arguments"])
        if not has_a_char and all(isinstance(each, int | float | str) for each in arguments):
            before, after = call.string[: call.start("call")], call.string[call.end("call") :]
            wrapper = f"{before.lstrip()}{{}}{after.rstrip('; ')};"
            yield JsonCall(call["name"], len(arguments), wrapper), arguments


def _one_call_a_line(
    code: str, patterns: Sequence[re.Pattern[str]]
) -> list[tuple[re.Match[str], list[Value]]]:
    """Return each line's call and arguments, or nothing if any line does something else."""
    calls = []
    for line in filter(str.strip, code.splitlines()):
        call = next(filter(None, (pattern.fullmatch(line) for pattern in patterns)), None)
        if not (call and (arguments := _values_in(call["arguments"]))):
            return []
        calls.append((call, arguments))
    return calls


def _is_json(value: Value) -> bool:
    try:
        return bool(json.loads(json.dumps(value, allow_nan=False)) == value)
    except (TypeError, ValueError):
        return False


def _values_in(text: str) -> list[Value] | None:
    try:
        return parse_values(text)
    except ValueError:
        return None


def _parsed(code: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def _literal(node: ast.expr) -> list[Value]:
    """Return the node's value, alone in a list, or nothing if it is no literal of ours."""
    try:
        ast.literal_eval(node)
        text = ast.unparse(node)
        return [] if re.search(r"\b1e309\b", text) else [parse_value(text)]
    except (ValueError, TypeError, RecursionError):
        return []


def _plain_calls(code: str) -> list[FoundCall] | None:
    """Return the calls of code that only makes plain calls. It may name their arguments and values
    first. None if it does anything else, on which a call may depend."""
    named: dict[str, ast.expr] = {}
    calls: list[FoundCall] = []

    def resolved(node: ast.expr) -> ast.expr:
        return named.get(node.id, node) if isinstance(node, ast.Name) else node

    def plain(node: ast.expr, wrapper: str) -> FoundCall | None:
        match resolved(node):
            case ast.Call(ast.Name("print" | "repr" | "str" as outer), [inner], []):
                return plain(inner, wrapper.format(f"{outer}({{}})"))
            case ast.Call(ast.Name(name), given, []) if name != "print" and name not in named:
                values = [value for each in given for value in _literal(resolved(each))]
                if values and len(values) == len(given) and wrapper in _PYTHON_WRAPPERS:
                    return PlainCall(name, len(values), wrapper), values
        return None

    unused: set[str] = set()  # Names of calls' values that have not been printed.
    for statement in _parsed(code).body:
        match statement:
            case ast.Assign([ast.Name(name)], value) if not unused and _literal(value):
                named[name] = value
            case ast.Assign([ast.Name(name)], value) if not unused and plain(value, "{}"):
                named[name], unused = value, {name}
            case ast.Expr(value) if found := plain(value, "{}"):
                unused -= {each.id for each in ast.walk(value) if isinstance(each, ast.Name)}
                calls.append(found)
            case _:
                return None
    return None if unused else calls


class _Slots(ast.NodeTransformer):
    def __init__(self) -> None:
        self.values: list[Value] = []

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id in ("print", "range", "round"):
            return self.generic_visit(node)
        node.func = self.visit(node.func)
        node.args = [*map(self._slot, node.args)]
        for keyword in node.keywords:
            keyword.value = self._slot(keyword.value)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        node.value = self._slot(node.value)
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return node  # A literal's quotes could end the string.

    def _slot(self, node: ast.expr) -> ast.expr:
        self.values += (found := _literal(node))
        return ast.Name(f"{_SLOT}{len(self.values) - 1}") if found else self.visit(node)


def _template_of(code: str) -> tuple[CodeTemplate, list[Value]]:
    slots = _Slots()
    text = ast.unparse(slots.visit(_parsed(code.replace(_SLOT, "?"))))
    # The tree's order is not always the text's, as in `a if b else c`.
    values = [slots.values[int(n)] for n in re.findall(rf"{_SLOT}(\d+)", text)]
    return CodeTemplate(re.sub(rf"{_SLOT}\d+", _SLOT, text)), values
