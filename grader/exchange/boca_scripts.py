"""The scripts of a BOCA package: one for each language in each of five folders."""

import json
import math
import re
from base64 import b64encode
from collections.abc import Mapping
from fractions import Fraction
from importlib import resources

from grader.context import Context
from grader.exchange.bundle import Bundle
from grader.exchange.parts import bytes_of, cannot_hold, script
from grader.exchange.validators import default_validator, output_validator_of, with_scripts
from grader.languages.gcc import ONCE_IMPLIED
from grader.model.limits import KIB, with_allowance
from grader.model.messages import msg
from grader.problem.cases import TestCase
from grader.problem.package import Problem
from grader.storage.files import digest

# BOCA's extensions, and our languages. Its versions disagree on the one for C++.
_LANGUAGES = {"c": "c", "cc": "cpp", "cpp": "cpp", "java": "java", "kt": "kotlin", "py3": "python"}
_MAX_REPETITIONS = 10


def boca_scripts(
    context: Context, problem: Problem, tests: Mapping[str, TestCase], usual_args: tuple[str, ...]
) -> Bundle:
    blanks = {
        "COMMON": script("boca_common.sh.txt"),
        "START": (resources.files("grader.languages") / "start.c").read_text(encoding="utf-8"),
        "IMPLIED": "\n".join(map("\t".join, ONCE_IMPLIED)),
    }
    compare, files = _compare(context, problem, tests, usual_args), dict[str, str]()
    for extension, language in _LANGUAGES.items():
        aliases = context.languages[language].aliases if language in context.languages else ()
        if problem.languages and {language, *aliases}.isdisjoint(problem.languages):
            continue
        for step in ("compile", "run"):
            template = f"boca_{step}.sh.txt"
            files[f"{step}/{extension}"] = _filled(template, LANGUAGE=language, **blanks)
        files[f"compare/{extension}"] = compare
        files[f"limits/{extension}"] = _limits(problem, language)
        files[f"tests/{extension}"] = script("boca_tests.sh.txt")
    if not files:
        raise cannot_hold(
            "boca", msg("a problem only for {names}", names=", ".join(problem.languages))
        )
    return Bundle(
        files={name: text.encode() for name, text in files.items()}, executable=frozenset(files)
    )


def _filled(template: str, **blanks: str) -> str:
    """Read a script, and put each blank's text in place of its @NAME@."""
    return re.sub(r"@([A-Z]+)@", lambda found: blanks[found[1]], script(template))


def _limits(problem: Problem, language: str) -> str:
    """Write a limits script. BOCA expects whole seconds, so 0.5 s is 1 s for two repetitions."""
    allowance = problem.allowances.get(language)
    if language == "kotlin":  # It runs on Java's machine.
        allowance = allowance or problem.allowances.get("java")
    limits = with_allowance(problem.limits, allowance)
    seconds, repetitions = Fraction(str(limits.time_s)).as_integer_ratio()
    whole = repetitions <= _MAX_REPETITIONS
    lines = {
        "seconds, for all the repetitions together": seconds if whole else limits.time_s,
        "repetitions": repetitions if whole else 1,
        "memory, in MB": limits.memory_mib,
        "output, in KB": problem.limits.output * KIB,
    }
    said = "".join(f"# {what}\necho {value}\n" for what, value in lines.items())
    return f"#!/bin/bash\n{said}exit 0\n"


def _compare(
    context: Context, problem: Problem, tests: Mapping[str, TestCase], usual_args: tuple[str, ...]
) -> str:
    source = output_validator_of(context, problem)
    program = with_scripts(context, problem, source, "boca") if source else default_validator()
    encoded = {name: b64encode(bytes_of(each)).decode() for name, each in program.files.items()}
    files = json.dumps(encoded, sort_keys=True)
    settings = {
        "tests": {name: [case.output_args, case.worth] for name, case in tests.items()},
        "usual": [usual_args, 1],
        "seconds": math.ceil(problem.limits.validation_time),
        "key": digest(files)[:12],
    }
    return _filled("boca_compare.py.txt", SETTINGS=repr(json.dumps(settings)), FILES=repr(files))
