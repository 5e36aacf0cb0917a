"""Signatures in Python."""

from grader.problem.functions.dialects.base import FunctionDialect
from grader.problem.functions.signature import FunctionSpec


class PythonDialect(FunctionDialect):
    def declaration(self, spec: FunctionSpec) -> str:
        return f"def {spec.signature}"

    def starter(self, spec: FunctionSpec) -> str:
        # Before Python 3.10, `int | None` cannot be evaluated.
        has_a_union = any(each.kind == "optional" for each in spec.signature.types)
        head = "from __future__ import annotations\n\n\n" if has_a_union else ""
        return f"{head}{self.declaration(spec)}:\n    pass\n"
