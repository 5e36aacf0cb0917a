"""Signatures in Java."""

from grader.problem.functions.dialects.base import FunctionDialect
from grader.problem.functions.signature import VARIADIC, FunctionSpec, ValueType

_RESERVED = (
    "_ abstract boolean byte case catch char const default do double enum extends false final "
    "float goto implements instanceof int interface long native new null package private "
    "protected public short static strictfp super switch synchronized this throw throws "
    "transient true void volatile"
)
_PRIMITIVES = {"int": "long", "float": "double", "bool": "boolean", "None": "void"}
_CLASSES = {"int": "Long", "float": "Double", "bool": "Boolean", "str": "String"}
_CLASSES |= {"list": "List", "dict": "Map", "set": "Set"}
_RESULTS = {"void": "", "long": "0", "double": "0", "boolean": "false", "String": '""'}


class JavaDialect(FunctionDialect):
    missing_kinds = ("any", "None", "tuple", VARIADIC)
    reserved = _RESERVED.split()

    def declaration(self, spec: FunctionSpec) -> str:
        signature = spec.signature
        # An array's length cannot change, and a list that is to be changed may need that.
        parameters = ", ".join(
            f"{_spelt(each.type, spec, boxed=each.name in spec.changes)} {self.usable(each.name)}"
            for each in signature.parameters
        )
        return f"static {_spelt(signature.returns, spec)} {signature.name}({parameters})"

    def starter(self, spec: FunctionSpec) -> str:
        declaration = self.declaration(spec)
        imports = "import java.math.BigInteger;\n" if "BigInteger" in declaration else ""
        result = _RESULTS.get(_spelt(spec.signature.returns, spec), "null")
        body = f"        return {result};\n" if result else ""
        method = f"    {declaration} {{\n{body}    }}\n"
        return f"{imports}import java.util.*;\n\nclass Main {{\n{method}}}\n"


def _spelt(wanted: ValueType, spec: FunctionSpec, *, boxed: bool = False) -> str:
    if wanted.kind == "int" and spec.has_big_integers:
        return "BigInteger"
    if wanted.kind in _PRIMITIVES and not boxed:
        return _PRIMITIVES[wanted.kind]
    if wanted.kind == "list" and not boxed and not wanted.element.items:
        return f"{_spelt(wanted.items[0], spec)}[]"
    inner = ", ".join(_spelt(each, spec, boxed=True) for each in wanted.items)
    if wanted.kind == "optional":
        return inner
    return f"{_CLASSES[wanted.kind]}<{inner}>" if inner else _CLASSES[wanted.kind]
