"""Putting one of the adapters, and the programs that it calls, into output_validator/."""

import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path

from grader.exchange.importing.draft import Draft, script
from grader.exchange.importing.programs import PYTHON_SETTINGS, ForeignProgram
from grader.model.limits import MAX_MIB, MIB
from grader.model.messages import msg

_FOLDER = "output_validator"
_COMMON_MODULES = ("__init__", "protocol", "lines")
_OUTPUT_PER_ANSWER = 4
_SPARE_MIB = 8


def add_adapter(draft: Draft, modules: Iterable[str], settings: Mapping[str, object]) -> None:
    """Add modules of grader.exchange.adapters, the first of which is run, and their settings."""
    first, *others = modules
    for name in (first, *others, *_COMMON_MODULES):
        draft.files[f"{_FOLDER}/adapters/{name}.py"] = script("adapters", f"{name}.py")
    difference = msg(
        'line {line}: expected "{expected}", found "{found}"',
        line="{line}",
        expected="{expected}",
        found="{found}",
    )
    text = json.dumps({**settings, "difference": str(difference)}, indent=2)
    draft.files[f"{_FOLDER}/settings.json"] = f"{text}\n".encode()
    start = f'PYTHONPATH="${{0%/*}}" exec python3 -B -m adapters.{first} "$@"'
    draft.add_script(f"{_FOLDER}/run", f"#!/bin/sh\n{PYTHON_SETTINGS}\n{start}\n".encode())


def add_program(draft: Draft, folder: str, program: ForeignProgram) -> dict[str, object]:
    """Add a program for the adapter to call, and return its entry for the adapter's settings."""
    draft.files |= {f"{_FOLDER}/{folder}/{name}": data for name, data in program.all_files.items()}
    entry: dict[str, object] = {"path": f"{folder}/{program.start}"}
    if not program.language:
        draft.executable.add(f"{_FOLDER}/{folder}/{program.start}")
    elif program.language == "python":
        entry["python"] = program.python_flags
    before = draft.files.get(f"{_FOLDER}/build")
    before = before if isinstance(before, bytes) else b"#!/bin/sh\n"
    line = f"(cd {folder}; {program.build_command()}) || exit\n"
    draft.add_script(f"{_FOLDER}/build", before + line.encode(errors="replace"))
    return entry


def output_limits(mib: int) -> dict[str, float]:
    """Return the limits for an output of this size, of which the adapter makes a copy."""
    return {"output": min(mib, MAX_MIB), "validation_output": min(mib + _SPARE_MIB, MAX_MIB)}


def room_for(answers: Iterable[Path]) -> int:
    """Return the MiB that are ample for outputs like these answers."""
    return math.ceil(_OUTPUT_PER_ANSWER * max(path.stat().st_size for path in answers) / MIB)
