"""Signatures in C, where a list is a pointer and a length."""

from grader.problem.functions.dialects.base import FunctionDialect
from grader.problem.functions.signature import VARIADIC, FunctionSpec, ValueType

RESERVED = (
    "asm auto bool case char const default do double enum extern false float goto inline int long "
    "register restrict short signed sizeof static struct switch true typedef typeof union "
    "unsigned void volatile"
)
_TYPES = {"int": "long long ", "float": "double ", "bool": "bool ", "str": "char *"}
_TYPES |= {"None": "void "}
_RESULTS = {"int": "0", "float": "0", "bool": "false", "str": '""'}


class CDialect(FunctionDialect):
    missing_kinds = ("any", "None", "optional", "tuple", VARIADIC, "dict", "set")
    reserved = RESERVED.split()
    has_exceptions = False
    has_big_integers = False
    can_resize = False

    def declaration(self, spec: FunctionSpec) -> str:
        signature, parameters = spec.signature, []
        for each in signature.parameters:
            parameters.append(_declared(each.type, self.usable(each.name)))
            lengths = _lengths(each.name, each.type, spec)
            parameters += [f"int {'*' * level}{name}" for level, name in enumerate(lengths)]
        lengths = _lengths("result", signature.returns, spec)
        parameters += [f"int *{'*' * level}{name}" for level, name in enumerate(lengths)]
        return f"{_declared(signature.returns, signature.name)}({', '.join(parameters) or 'void'})"

    def starter(self, spec: FunctionSpec) -> str:
        returns, lines = spec.signature.returns, []
        if returns.depth:
            lines = [f"*{_lengths('result', returns, spec)[0]} = 0;", "return NULL;"]
        elif returns.kind in _RESULTS:
            lines = [f"return {_RESULTS[returns.kind]};"]
        body = "".join(f"    {line}\n" for line in lines)
        # Other headers would declare names, such as `div`, that the function may have.
        headers = "#include <stdbool.h>\n#include <stddef.h>\n"
        return f"{headers}\n{self.declaration(spec)} {{\n{body}}}\n"


def _declared(wanted: ValueType, name: str) -> str:
    return f"{_TYPES[wanted.element.kind]}{'*' * wanted.depth}{name}"


def _lengths(name: str, wanted: ValueType, spec: FunctionSpec) -> list[str]:
    """Name the length of a list, the lengths of its lists, and so on."""
    endings = ["len", "lens", *(f"lens{level}" for level in range(2, wanted.depth))]
    names = (f"{name}_{ending}" for ending in endings[: wanted.depth])
    return [f"{each}_" if each in spec.signature.names else each for each in names]
