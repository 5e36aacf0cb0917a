"""Signatures in C++."""

from grader.problem.functions.dialects import c
from grader.problem.functions.dialects.base import FunctionDialect
from grader.problem.functions.signature import NONE, VARIADIC, FunctionSpec, ValueType

_RESERVED = (
    "catch compl concept delete explicit export friend mutable namespace new nullptr operator "
    "private protected public requires template this throw typeid typename using virtual xor"
)
_NAMES = {"int": "long long", "float": "double", "bool": "bool", "None": "void"}
_TEMPLATES = {"str": "string", "list": "vector", "dict": "map"}


class CppDialect(FunctionDialect):
    missing_kinds = ("any", "None", VARIADIC)
    reserved = f"{c.RESERVED} {_RESERVED}".split()
    has_big_integers = False

    def type_name(self, wanted: ValueType) -> str:
        inner = ", ".join(map(self.type_name, wanted.items))
        name = _NAMES.get(wanted.kind) or f"std::{_template(wanted)}"
        return f"{name}<{inner}>" if inner else name

    def declaration(self, spec: FunctionSpec) -> str:
        signature = spec.signature
        parameters = ", ".join(
            self.type_name(each.type)
            + (" &" if each.name in spec.changes else " ")
            + self.usable(each.name)
            for each in signature.parameters
        )
        return f"{self.type_name(signature.returns)} {signature.name}({parameters})"

    def headers(self, spec: FunctionSpec) -> list[str]:
        used = {_template(each) for each in spec.signature.types if each.kind not in _NAMES}
        used |= {"stdexcept"} if spec.raises else set()
        return sorted("utility" if name == "pair" else name for name in used)

    def starter(self, spec: FunctionSpec) -> str:
        includes = "".join(f"#include <{name}>\n" for name in self.headers(spec))
        body = "" if spec.signature.returns == NONE else "    return {};\n"
        return f"{includes}\n{self.declaration(spec)} {{\n{body}}}\n".lstrip()


def _template(wanted: ValueType) -> str:
    is_a_pair = wanted.kind == "tuple" and len(wanted.items) == 2
    return "pair" if is_a_pair else _TEMPLATES.get(wanted.kind, wanted.kind)
