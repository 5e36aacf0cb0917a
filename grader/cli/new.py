"""`grader new`."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

import click

from grader.cli.terminal import TerminalProgress, printable, say, show, wrapped
from grader.model.messages import Message, msg, reader_language

_KINDS = (
    "exercise",
    "list",
    "function",
    "unit-tests",
    "simple",
    "subtasks",
    "checker",
    "interactive",
)
_Commands = list[tuple[str | Path, ...]]
_REFERENCE = "submissions/accepted/reference.py"
_HELP = msg(
    "Write a small working problem, to edit into your own.\n\nNAME has only lower-case letters and "
    "digits; that of an exercise or a list may also have capitals, - and _. The problem goes in "
    "the workspace's problems/ folder, or in the current folder if there is no workspace. A NAME "
    "with a slash is a path."
)
_KIND_HELP = msg(
    "For a class: exercise, list (several in one file), function or unit-tests. For a contest: "
    "simple (the default), subtasks (points for groups of tests), checker (several right answers) "
    "or interactive."
)


@click.command("new", help=str(_HELP))
@click.argument("name")
@click.option(
    "--kind", type=click.Choice(_KINDS), default="simple", metavar="KIND", help=str(_KIND_HELP)
)
def command(name: str, kind: str) -> int:
    from grader.workspace.folders import find_path, open_workspace
    from grader.workspace.scaffold import create_problem, place_for

    workspace = open_workspace(Path(), TerminalProgress())
    folder = place_for(workspace, name, kind)
    language = "pt-BR" if reader_language() == "pt" else "en"
    files = create_problem(folder, kind, language)

    named = "/" not in name and find_path(workspace, name).samefile(folder)
    problem = name if named else os.fspath(folder)
    if kind == "list":
        say(msg("Made a working list in {path}. Edit it into your own:", path=folder))
    else:
        say(msg("Made a working problem in {path}. Edit it into your own:", path=folder))
    if _REFERENCE in files:
        commands = _introduce_package(folder, problem, files, language)
    else:
        commands = _introduce_exercise(folder, problem, files, kind)
    show(f"  grader {' '.join(map(_as_argument, each))}" for each in commands)
    return 0


def _introduce_package(folder: Path, name: str, files: list[str], language: str) -> _Commands:
    """Say what its files are for, and return the commands to run next."""
    show(["", *_guide(files, _purposes(language)), ""])
    say(msg("After each change, rebuild the tests and check the problem. Then grade a solution:"))
    return [("generate", name), ("verify", name), ("judge", name, folder / _REFERENCE)]


def _introduce_exercise(folder: Path, name: str, files: list[str], kind: str) -> _Commands:
    """Do as `_introduce_package`, for an exercise or a list."""
    tests = [file for file in files if file.startswith("test_")]
    [solution] = (Path(file) for file in files if file.endswith(".py") and file not in tests)
    purposes = {file: msg("the statement") for file in files if file.endswith(".md")}
    purposes[solution.name] = msg("a right solution, in any language, which gives the answers")
    purposes["grader.yaml"] = (
        msg("the exercises and their tests") if kind == "list" else msg("the tests")
    )
    for file in tests:
        purposes[solution.name] = msg("the right solution")
        purposes["grader.yaml"] = msg("the tests' points and messages, and which are visible")
        purposes[file] = msg("the tests")
    show(["", *_guide(files, purposes), ""])
    say(msg("After each change, check it. Then grade a solution:"))
    one = f"{name}:{solution.stem}" if kind == "list" else name
    return [("verify", name), ("judge", one, folder / solution)]


def _as_argument(path: str | Path) -> str:
    text = os.fspath(path)
    return printable(shlex.quote(f"./{text}" if text.startswith("-") else text))


def _guide(files: list[str], purposes: dict[str, Message]) -> Iterator[str]:
    present = [path for path in purposes if any(file.startswith(path) for file in files)]
    indent = " " * (max(map(len, present)) + 4)
    for path in present:
        first, *rest = wrapped(purposes[path], indent, break_words=False)
        yield f"  {path}".ljust(len(indent)) + first.lstrip()
        yield from rest


def _purposes(language: str) -> dict[str, Message]:
    """Say what each file is for, in the order in which an author would edit them."""
    return {
        "problem.yaml": msg("the title and the limits"),
        f"statement/problem.{language}.md": msg("the statement"),
        "data/sample/": msg("the samples, which the statement shows"),
        _REFERENCE: msg("the right solution"),
        "submissions/accepted/last_of_a_tie.py": msg("another right solution"),
        "output_validator/validate.py": msg("decides whether an output is right"),
        "output_validator/interact.py": msg("talks to the student's program"),
        "input_validators/validate.py": msg("checks the format and bounds of inputs"),
        "data/invalid_input/": msg("inputs that it must refuse"),
        "generators/cases.py": msg("makes random inputs of a given size"),
        "generators/plan.yaml": msg("lists the secret tests"),
        "submissions/wrong_answer/": msg("solutions that the tests must catch"),
        "submissions/submissions.yaml": msg("the score that each solution must get"),
        "grader.yaml": msg("hints for students who make those mistakes"),
        "generators/tests.sha256": msg("the tests' checksums; do not edit it"),
    }
