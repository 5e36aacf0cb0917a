"""What DOMjudge adds to a package: .timelimit and domjudge-problem.ini."""

from pathlib import Path

from msgspec import structs

from grader.model.limits import KIB, MAX_SECONDS, MIN_SECONDS
from grader.model.patterns import lazy_pattern
from grader.problem.package import Problem, inside, unsupported
from grader.storage.text import read_text
from grader.storage.yamlfile import Node

INI = "domjudge-problem.ini"
_MAX_BYTES = 64 * KIB
_SETTING = lazy_pattern(r"""\s*([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^;]*))""")


def read_domjudge(problem: Problem) -> Problem:
    """Add DOMjudge's title and time limit, where problem.yaml states none."""
    ini = _settings(problem.folder / INI, _text(problem.folder, INI))
    for key in ("special_compare", "special_run"):
        named = ini.get(key)
        if named and named.text() not in ("compare", "run") and not problem.output_validator:
            raise named.error(unsupported(key))
    if "name" in ini and not problem.titles:
        problem = structs.replace(problem, titles={"en": ini["name"].text()})
    limit = ini.get("timelimit")
    if text := _text(problem.folder, ".timelimit").strip():
        limit = Node(problem.folder / ".timelimit", 1, "timelimit", text)
    if not limit or "time_limit" not in problem.unstated:
        return problem
    limits = structs.replace(problem.limits, time_limit=limit.number(MIN_SECONDS, MAX_SECONDS))
    return structs.replace(problem, limits=limits, unstated=problem.unstated - {"time_limit"})


def _text(folder: Path, name: str) -> str:
    path = folder / name
    return read_text(inside(folder, path), _MAX_BYTES) if path.exists() else ""


def _settings(path: Path, text: str) -> dict[str, Node]:
    lines = ((number, _SETTING.match(line)) for number, line in enumerate(text.split("\n"), 1))
    return {
        found[1]: Node(path, number, found[1], value)
        for number, found in lines
        if found and (value := (found[2] or found[3] or found[4] or "").strip())
    }
