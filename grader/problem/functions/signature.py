"""A function's signature, which a teacher writes as in Python."""

import ast
import re
from collections.abc import Iterator, Mapping

from msgspec import Struct, json

from grader.model.errors import InputError
from grader.model.messages import msg

MAX_LENGTH = 500  # characters
SCALARS = ("int", "float", "bool", "str")
VARIADIC = "tuple..."  # A tuple of any length.
MUTABLE = ("list", "dict", "set", "any")
_SPEC_FILE = "function.json"
_OTHER_NAMES = {
    "int": "integer inteiro long",
    "float": "double real",
    "bool": "boolean booleano logico",
    "str": "string char texto",
    "list": "array vector vetor lista",
    "dict": "map dicionario",
    "None": "void none null",
}


class ValueType(Struct, frozen=True):
    """`kind` is a scalar, list, tuple, VARIADIC, dict, set, optional, None or any."""

    kind: str
    items: "tuple[ValueType, ...]" = ()

    def walk(self) -> "Iterator[ValueType]":
        yield self
        for item in self.items:
            yield from item.walk()

    @property
    def depth(self) -> int:
        """How many lists lie around its `element`."""
        return 1 + self.items[0].depth if self.kind == "list" else 0

    @property
    def element(self) -> "ValueType":
        return self.items[0].element if self.kind == "list" else self

    def __str__(self) -> str:
        if self.kind == "optional":
            return f"{self.items[0]} | None"
        if all(item == ANY for item in self.items) and self.kind != "tuple":
            return {"any": "object", VARIADIC: "tuple"}.get(self.kind, self.kind)
        inner = ", ".join(map(str, self.items))
        return f"tuple[{inner}, ...]" if self.kind == VARIADIC else f"{self.kind}[{inner}]"


ANY, NONE = ValueType("any"), ValueType("None")


class Parameter(Struct, frozen=True):
    name: str
    type: ValueType


class Signature(Struct, frozen=True):
    name: str
    parameters: tuple[Parameter, ...]
    returns: ValueType

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.parameters]

    @property
    def types(self) -> list[ValueType]:
        """Every type that it mentions, at any depth."""
        outer = (*(each.type for each in self.parameters), self.returns)
        return [inner for each in outer for inner in each.walk()]

    def __str__(self) -> str:
        each = (p.name if p.type == ANY else f"{p.name}: {p.type}" for p in self.parameters)
        returns = "" if self.returns == ANY else f" -> {self.returns}"
        return f"{self.name}({', '.join(each)}){returns}"


class FunctionSpec(Struct, frozen=True, kw_only=True):
    """What an exercise asks of a function. It holds no test's data."""

    signature: Signature
    changes: tuple[str, ...] = ()  # The parameters whose values are compared after the call.
    raises: bool = False  # Some test expects an exception.
    resizes: bool = False  # Some test is written with an argument whose length changes.
    has_big_integers: bool = False  # Some test is written with one beyond 64 bits.


def parse_signature(text: str) -> Signature:
    """Raises InputError, whose message names no file."""
    text = re.sub(r"^def\s+", "", " ".join(text.split())).removesuffix(":")
    try:
        body = ast.parse(f"def {text[:MAX_LENGTH]}: pass").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        body = []
    if (
        len(text) > MAX_LENGTH
        or len(body) != 1
        or not isinstance(found := body[0], ast.FunctionDef)
    ):
        raise InputError(
            msg(
                "write the signature as in Python, for every language, and in quotes: "
                'function: "maior(v: list[int]) -> int".'
            )
        )
    given = found.args
    names = [each.arg for each in given.args]
    if given.defaults or given.vararg or given.kwarg or given.kwonlyargs or given.posonlyargs:
        raise InputError(msg("a signature has no default values, * or /. Remove them."))
    if len(set(names)) < len(names):
        raise InputError(msg("two parameters have the same name. Rename one."))
    if found.name == "main":
        raise InputError(msg("a program's main is ignored. Give the function another name."))
    parameters = tuple(Parameter(each.arg, _type_of(each.annotation)) for each in given.args)
    return Signature(found.name, parameters, _type_of(found.returns))


def _type_of(node: ast.expr | None) -> ValueType:
    match node:
        case None | ast.Name("Any" | "object"):
            return ANY
        case ast.Constant(None):
            return NONE
        case ast.Name(name) if name in SCALARS:
            return ValueType(name)
        case ast.Name("list" | "List" | "set" | "Set" as name):
            return ValueType(name.lower(), (ANY,))
        case ast.Name("tuple" | "Tuple"):
            return ValueType(VARIADIC, (ANY,))
        case ast.Name("dict" | "Dict"):
            return ValueType("dict", (ANY, ANY))
        case (
            ast.BinOp(inner, ast.BitOr(), ast.Constant(None))
            | ast.BinOp(ast.Constant(None), ast.BitOr(), inner)
            | ast.Subscript(ast.Name("Optional"), inner)
        ):
            found = _type_of(inner)
            is_one = found.kind in ("optional", "any", "None")
            return found if is_one else ValueType("optional", (found,))
        case ast.Subscript(ast.Name("tuple" | "Tuple"), ast.Tuple([inner, ast.Constant(rest)])) if (
            rest is ...
        ):
            return ValueType(VARIADIC, (_type_of(inner),))
        case ast.Subscript(ast.Name(name), inner):
            items = inner.elts if isinstance(inner, ast.Tuple) else [inner]
            counts = {"list": 1, "set": 1, "dict": 2, "tuple": len(items) or 1}
            if counts.get(name.lower()) == len(items):
                return _container(name.lower(), tuple(map(_type_of, items)))
    raise _unknown_type(ast.unparse(node))


def _container(kind: str, items: tuple[ValueType, ...]) -> ValueType:
    keys = items[0].walk() if kind in ("dict", "set") else ()
    if any(each.kind in ("list", "dict", "set") for each in keys):
        raise InputError(msg("a key or a set's item cannot be a list, dict or set. Use a tuple."))
    return ValueType(kind, items)


def _unknown_type(text: str) -> InputError:
    word = text.partition("[")[0].lower()
    if meant := next((k for k, names in _OTHER_NAMES.items() if word in names.split()), None):
        return InputError(msg("unknown type '{name}'. Write '{right}'.", name=text, right=meant))
    return InputError(
        msg(
            "unknown type '{name}'. The types are int, float, bool, str, list[T], tuple[A, B], "
            "tuple[T, ...], dict[K, V], set[T], T | None and None.",
            name=text,
        )
    )


def task_files_for(spec: FunctionSpec) -> dict[str, bytes]:
    return {_SPEC_FILE: json.encode(spec)}


def spec_in(task_files: Mapping[str, bytes]) -> FunctionSpec:
    """Raises InputError for a package whose `type` asks for a function."""
    if _SPEC_FILE not in task_files:
        raise InputError(msg("Only an exercise can test a function. Give it the key 'function'."))
    return json.decode(task_files[_SPEC_FILE], type=FunctionSpec)
