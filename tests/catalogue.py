"""The message templates in the source code."""

import ast
import functools
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "grader"


@functools.cache
def templates():
    found = {}
    for path in sorted(PACKAGE.rglob("*.py")):
        for call in ast.walk(ast.parse(path.read_text())):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "msg":
                found[ast.literal_eval(call.args[0])] = {keyword.arg for keyword in call.keywords}
    return found
