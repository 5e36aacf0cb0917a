"""Signatures in JavaScript."""

from grader.problem.functions.dialects.base import FunctionDialect
from grader.problem.functions.signature import VARIADIC, FunctionSpec, ValueType

_RESERVED = (
    "case catch const debugger default delete do enum export extends false function instanceof "
    "new null super switch this throw true typeof var void"
)
_NAMES = {"float": "number", "bool": "boolean", "str": "string", "None": "void", "any": "*"}


class JavaScriptDialect(FunctionDialect):
    reserved = _RESERVED.split()

    def declaration(self, spec: FunctionSpec) -> str:
        names = ", ".join(map(self.usable, spec.signature.names))
        return f"function {spec.signature.name}({names})"

    def starter(self, spec: FunctionSpec) -> str:
        lines = [
            *(
                f"@param {{{_spelt(each.type, spec)}}} {self.usable(each.name)}"
                for each in spec.signature.parameters
            ),
            f"@returns {{{_spelt(spec.signature.returns, spec)}}}",
        ]
        comment = "".join(f" * {line}\n" for line in lines)
        return f"/**\n{comment} */\n{self.declaration(spec)} {{\n}}\n"


def _spelt(wanted: ValueType, spec: FunctionSpec) -> str:
    items = [_spelt(each, spec) for each in wanted.items]
    inner = ", ".join(items)
    if wanted.kind == "int":
        return "(number|bigint)" if spec.has_big_integers else "number"
    if wanted.kind == "dict":
        return (
            f"Object<{inner}>" if wanted.items[0].kind in ("str", "int", "any") else f"Map<{inner}>"
        )
    forms = {"list": "{}[]", VARIADIC: "{}[]", "tuple": "[{}]", "set": "Set<{}>"}
    return _NAMES.get(wanted.kind) or forms.get(wanted.kind, "({}|null)").format(inner)
