"""What task.yaml and the folders beside it say of how a task is run."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct, structs

from grader.exchange.importing.draft import within
from grader.exchange.importing.programs import (
    HEADERS,
    LANGUAGES,
    ForeignProgram,
    foreign_program,
    source_bytes,
)
from grader.exchange.importing.typed_yaml import TypedNode, read_typed_yaml
from grader.model.messages import msg
from grader.problem.package import inside
from grader.programs.dependencies import mention_of

TASK = "task.yaml"
_CHECKERS = ("check/checker", "cor/correttore")
_MANAGERS = ("check/manager", "cor/manager")
_FILE_NAME = re.compile(r"\w[\w.+-]{0,99}", re.ASCII)


class CmsTask(Struct, frozen=True, kw_only=True):
    folder: Path
    settings: TypedNode
    name: str
    output_only: bool
    checker: ForeignProgram | None
    manager: ForeignProgram | None
    input_file: str  # This and the next are empty for a standard stream.
    output_file: str

    @property
    def linked_name(self) -> str:
        """The stem of the files in sol/ that are compiled with a submission."""
        return "stub" if self.manager else "grader"

    def files_in(self, pattern: str) -> list[Path]:
        paths = (inside(self.folder, path) for path in sorted(self.folder.glob(pattern)))
        return [path for path in paths if path.is_file()]


def read_task(folder: Path) -> CmsTask:
    settings = read_typed_yaml(within(folder, TASK))
    for key in ("output_only_testcases", "output_optional_testcases"):
        if settings[key].value not in (None, ""):
            cause = msg(
                "with '{key}', a submission is both a program and outputs, which grader cannot "
                "judge. Make two tasks of it.",
                key=key,
            )
            raise settings[key].error(cause)
    output_only = bool(settings["output_only"].value)
    manager = None if output_only else find_program(folder, _MANAGERS)
    if manager:
        _require_standard_streams(folder, settings)
    has_files = not (output_only or manager)
    return CmsTask(
        folder=folder,
        settings=settings,
        name=settings.first("name", "nome_breve").node.text(),
        output_only=output_only,
        checker=None if manager else find_program(folder, _CHECKERS),
        manager=manager,
        input_file=_file_name(settings, "infile", "input.txt") if has_files else "",
        output_file=_file_name(settings, "outfile", "output.txt") if has_files else "",
    )


def _file_name(settings: TypedNode, key: str, default: str) -> str:
    node = settings[key].node
    if key not in settings:
        return default
    if (name := node.text() if node else "") and not _FILE_NAME.fullmatch(name):
        cause = msg("'{key}' must be a plain file name, or empty for the standard stream.", key=key)
        raise node.error(cause)
    return name


def _require_standard_streams(folder: Path, settings: TypedNode) -> None:
    processes, kind = settings["num_processes"], settings["user_io"]
    if processes.node and processes.integer(1, 1000) > 1:
        cause = msg("it runs several copies of a submission at once, and grader runs only one.")
        raise processes.error(cause)
    has_stub = any(folder.glob("sol/stub.*"))
    if kind.value == "fifo_io" or (has_stub and kind.value != "std_io"):
        cause = msg(
            "the submission talks to the manager through FIFOs, which the sandbox forbids. Make "
            "the stubs use standard input and output, and set 'user_io: std_io'."
        )
        raise kind.error(cause)


def find_program(folder: Path, stems: Iterable[str]) -> ForeignProgram | None:
    """Find the first of these programs: its source if we can build that, or else its binary.
    A source in another language is refused, since passing over a checker would change grades."""
    for stem in stems:
        usable = [folder / f"{stem}{ending}" for ending in (*LANGUAGES, "")]
        for path in (*usable, *sorted(folder.glob(f"{stem}.*"))):
            if os.path.lexists(path) and not path.is_dir():
                return _with_its_files(folder, foreign_program([inside(folder, path)]))
    return None


def _with_its_files(folder: Path, program: ForeignProgram) -> ForeignProgram:
    """Add the headers or modules beside a source that it mentions, directly or not."""
    endings = {"python": (".py",), "": ()}.get(program.language, HEADERS)
    top, files = program.path.parent, dict(program.files)
    paths = sorted(top.rglob("[!.]*"))
    unclaimed = [path for path in paths if path.suffix in endings and path.name.isprintable()]
    unread = list(files.values())
    while unread:
        text = unread.pop()
        for path in [path for path in unclaimed if mention_of(path).search(text)]:
            unclaimed.remove(path)
            unread.append(source_bytes(inside(folder, path)))
            files.setdefault(str(path.relative_to(top)), unread[-1])
    return structs.replace(program, files=files)
