"""Reading a checker or a grader in Python, to refuse what only DMOJ could run. It is not run."""

import ast
from collections.abc import Iterator
from pathlib import Path

from grader.exchange.adapters.dmoj_python import MODULES, UNKNOWN
from grader.exchange.importing.programs import ForeignProgram, error_at, parsed_python, source_bytes
from grader.model.messages import msg
from grader.problem.package import inside

_OF_A_CASE = ("input_data", "output_data", "points", "position", "batch")
# What a grader inherits in DMOJ. One that uses or replaces any of it does more than talk.
_OF_A_GRADER = (
    *("__init__", "grade", "check_result", "populate_result", "abort_grading", "_launch_process"),
    *("_interact_with_process", "_generate_binary", "_current_proc", "source", "language"),
    *("problem", "judge", "binary"),
)


def read_module(folder: Path, path: Path, *, is_grader: bool) -> ForeignProgram:
    """Read a module, with the files beside it that it names."""
    text = source_bytes(path)
    tree = parsed_python(path, text)
    if is_grader and not _only_interacts(tree):
        cause = msg(
            "a custom judge can be carried over only as an InteractiveGrader with just an "
            "'interact' method. Rewrite it so, or as a checker."
        )
        raise error_at(path, 1, cause)
    for line, name in _foreign_uses(tree, is_grader=is_grader):
        cause = msg("it uses '{name}', which only DMOJ can give it. Rewrite it without.", name=name)
        raise error_at(path, line, cause)
    words = {each.value for each in ast.walk(tree) if isinstance(each, ast.Constant)}
    beside = (each for each in sorted(path.parent.glob("[!.]*")) if each.name in words)
    files = {each.name: source_bytes(inside(folder, each)) for each in beside if each.is_file()}
    return ForeignProgram(path=path, language="python", files={path.name: text} | files)


def may_score_failures(module: ForeignProgram) -> bool:
    """Tell whether it may reject an output and still give it points. In doubt, it may."""
    nodes = list(ast.walk(parsed_python(module.path, module.files[module.path.name])))
    harmless = {
        node.func
        for node in nodes
        if isinstance(node, ast.Call) and len(node.args) > 1
        if getattr(node.args[0], "value", None) is True or getattr(node.args[1], "value", None) == 0
    }
    return any(
        "CheckerResult" in (getattr(node, "id", ""), getattr(node, "attr", ""))
        or (isinstance(node, ast.alias) and node.name == "CheckerResult" and node.asname)
        for node in nodes
        if node not in harmless
    )


def _foreign_uses(tree: ast.Module, *, is_grader: bool) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names = [each.name for each in node.names if each.name not in MODULES]
            yield from ((node.lineno, name) for name in names if _is_dmoj(name))
        elif isinstance(node, ast.ImportFrom) and _is_dmoj(module := node.module or ""):
            for each in node.names:
                whole, offered = f"{module}.{each.name}", MODULES.get(module, {})
                if not (whole in MODULES or each.name in offered or (each.name == "*" and offered)):
                    yield node.lineno, whole
        elif isinstance(node, ast.Attribute):
            owner = getattr(node.value, "id", "")
            is_lacking = {
                "case": node.attr not in (*_OF_A_CASE, *dir(str), *dir(bytes), *dir(list)),
                "interactor": is_grader and node.attr == "process",
            }
            if node.attr == "run_on_error" or is_lacking.get(owner):
                yield node.lineno, f"{owner}.{node.attr}"
        elif isinstance(node, ast.FunctionDef) and node.name == "check" and not is_grader:
            yield from _unknown_arguments(node)


def _is_dmoj(module: str) -> bool:
    return module.partition(".")[0] == "dmoj"


def _unknown_arguments(function: ast.FunctionDef) -> Iterator[tuple[int, str]]:
    """Yield each use of an argument that we cannot give. Only to declare one is harmless."""
    declared = {each.arg for each in (*function.args.args[2:], *function.args.kwonlyargs)}
    nodes = list(ast.walk(function))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    unknown = declared.intersection(UNKNOWN)
    yield from ((node.lineno, node.id) for node in names if node.id in unknown)
    for node in nodes if function.args.kwarg else ():
        if isinstance(node, ast.Constant) and node.value in UNKNOWN:
            yield node.lineno, str(node.value)


def _only_interacts(tree: ast.Module) -> bool:
    classes = [each for each in tree.body if isinstance(each, ast.ClassDef)]
    if not (grader := next((each for each in classes if each.name == "Grader"), None)):
        return False
    bases = [getattr(base, "attr", None) or getattr(base, "id", "") for base in grader.bases]
    methods = {each.name for each in grader.body if isinstance(each, ast.FunctionDef)}
    attributes = (each for each in ast.walk(grader) if isinstance(each, ast.Attribute))
    used = {each.attr for each in attributes if getattr(each.value, "id", "") == "self"}
    talks = bases == ["InteractiveGrader"] and "interact" in methods
    return talks and (methods | used).isdisjoint(_OF_A_GRADER)
