"""Which output validator a package has. A mistake here would let the default comparison give wrong
verdicts, so each is an error."""

import re
from collections.abc import Mapping
from pathlib import Path

from msgspec import structs

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.problem.package import ICPC, Problem, TaskTraits, inside, unsupported, unsupported_error
from grader.problem.task_choice import task_named
from grader.storage.files import read_small_file

_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".py", ".java", ".js", ".rs", ".go", ".pas")
_MAX_BYTES = 1 << 20
_USUAL_PASSES, _MAX_PASSES = 2, 10_000
_WORDS = ("default", "custom", "score")


def read_validation(problem: Problem, task_types: Mapping[str, TaskTraits]) -> Problem:
    """Add the output validator, and the task type where the legacy `validation` key names it."""
    folder, node = problem.folder, problem.yaml["validation"]
    words, old_place = node.words(), folder / "output_validators"
    for word in (word for word in words if word not in (*_WORDS, *task_types)):
        raise node.error(unsupported(f"validation: {word}"))
    for stray in folder.glob("output_validator.*"):
        raise InputError(
            msg("{path} is not used there. Move it into the folder output_validator/.", path=stray)
        )
    task = task_named(node, [*words, *problem.task.name.split()], task_types) or problem.task
    custom = task.needs_validator or "custom" in words or "score" in words
    program = only_program(folder, folder / "output_validator")
    if not program and (custom or problem.format == ICPC):
        program = only_program(folder, old_place)
        _refuse_several(folder, old_place)
    if custom and not program:
        cause = task.needs_validator or msg(
            "it needs an output validator, and there is none in output_validator/. Write it there."
        )
        raise (node or problem.yaml["type"]).error(cause)
    warnings = problem.warnings
    if not program and any(old_place.glob("[!.]*")):
        if not node:
            raise InputError(
                msg(
                    "{path} would not be run. Add 'validation: custom' to problem.yaml, or "
                    "'validation: default' to do without it.",
                    path=old_place,
                )
            )
        unused = msg("{path} is ignored: problem.yaml lacks 'validation: custom'.", path=old_place)
        warnings = (*warnings, unused)
    return structs.replace(
        problem,
        task=task,
        output_validator=program,
        validator_scores="score" in words,
        most_passes=_most_passes(problem) if task.has_passes else 1,
        warnings=warnings,
    )


def _most_passes(problem: Problem) -> int:
    stated = problem.yaml["limits"]["validation_passes"]
    return stated.integer(_USUAL_PASSES, _MAX_PASSES) if stated else _USUAL_PASSES


def only_program(folder: Path, place: Path) -> Path | None:
    """Return the one program at `place`, or in its only subfolder. None if there is none."""
    if inside(folder, place).is_file():
        return place
    entries = [path for path in place.glob("[!.]*") if path.stem not in ("README", "__pycache__")]
    if not entries or not all(map(Path.is_dir, entries)):
        return place if entries else None
    if len(entries) > 1:
        raise unsupported_error(place, msg("several programs here"))
    return entries[0]


def _refuse_several(folder: Path, place: Path) -> None:
    """Refuse several validators: each source or folder is one, unless another imports it."""
    programs = [p for p in place.glob("[!._]*") if p.is_dir() or p.suffix.lower() in _SOURCES]
    texts = {
        p: read_small_file(inside(folder, p), _MAX_BYTES) or b"" for p in programs if p.is_file()
    }

    def is_used(path: Path) -> bool:
        name = re.escape(path.stem).encode()
        used = rb"(?m)^\s*(?:import|from|#\s*include)\b.*\b%b\b" % name
        return any(re.search(used, text) for other, text in texts.items() if other != path)

    scripted = any((place / name).is_file() for name in ("build", "run"))
    if not scripted and sum(not is_used(path) for path in programs) > 1:
        raise unsupported_error(place, msg("several programs here"))
