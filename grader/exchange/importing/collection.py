"""Finding the problems in a folder that holds many, such as a contest or a course's exercises."""

import os
import re
from pathlib import Path

from grader.exchange.boca_reader.conversion import INFO
from grader.exchange.cms.task import TASK
from grader.exchange.dmoj.config import INIT
from grader.exchange.importing.draft import plain_name
from grader.exchange.polygon.descriptor import DESCRIPTOR
from grader.model.messages import Message, msg
from grader.problem.extras import EXTRAS
from grader.problem.pairing import folded, is_sample_folder, natural, pair_up
from grader.storage.archive import is_archive
from grader.storage.files import is_os_metadata
from grader.storage.text import path_text
from grader.workspace.lists import LIST_ENDINGS, VPL_CASES

MAX_DEPTH = 4
_MARKERS = ("problem.yaml", DESCRIPTOR, INFO, TASK, INIT, VPL_CASES, EXTRAS)
_CONTEST_FILE = re.compile(r"(contest|problems|problemset)\.ya?ml", re.IGNORECASE)
_START_BYTES = 4096
# The folders into which one problem's tests are usually divided.
_SUBTASK = re.compile(
    r"(?:sub(?:task|tarefa)?|st|s|g|group|grupo|batch|lote|set|part[e]?|teste?|cas[eo]|level|nivel"
    r"|data|dados|secret[oa]?|hidden|ocult[oa]|publico?|privad[oa]|private|small|medium|large|big"
    r"|pequeno|medio|grande|easy|hard|facil|dificil|random|edge|manual|pretest|)s?[ _-]*\d*"
)


def is_bank(path: Path) -> bool:
    """Tell whether it is a file of Moodle's questions."""
    if path.suffix.lower() != ".xml" or not path.is_file():
        return False
    with path.open("rb") as file:
        return b"<quiz" in file.read(_START_BYTES).replace(b"\0", b"")


def items_in(folder: Path) -> list[Path]:
    """List the folders, zips, banks and case files in a collection. One problem has none."""
    if _is_marked(folder) or _has_own_tests(folder):
        return []
    items = _items(folder, MAX_DEPTH)
    only_wraps_tests = len(items) == 1 and items[0].is_dir() and not _is_marked(items[0])
    return [] if only_wraps_tests else items


def passed_over(folder: Path, items: list[Path]) -> list[Message]:
    """Name a collection's folders in which no item was found, and its YAML files, but for those
    that describe a contest."""
    holders = {item.relative_to(folder).parts[0] for item in items}
    names = [
        path_text(path.name)
        for path in sorted(folder.glob("[!.]*"))
        if path.name not in holders and not is_os_metadata(path.name)
        if not _CONTEST_FILE.fullmatch(path.name)
        if path.is_dir() or path.is_symlink() or path.suffix.lower() in LIST_ENDINGS
    ]
    note = msg(
        "Passed over, as no package or tests were found in them: {names}.", names=", ".join(names)
    )
    return [note] if names else []


def item_name(item: Path, among: list[Path]) -> str:
    """Name an item's new folder. Of week1/ex1 and week2/ex1, the first is week1-ex1."""
    name = item.name if item.is_dir() else item.stem
    if sum(other.name == item.name for other in among) > 1:
        name = f"{item.parent.name}-{name}"
    return plain_name(name.removesuffix("$linux").removesuffix("$windows"))


def _items(folder: Path, depth: int) -> list[Path]:
    found = []
    for path in _entries(folder):
        if not path.is_dir():
            found += [path] if is_bank(path) or path.suffix == ".cases" or _is_zip(path) else []
        elif _is_marked(path) or _has_own_tests(path):
            found.append(path)
        elif depth:
            found += _items(path, depth - 1)
    return found


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() not in (".docx", ".odt", ".xlsx", ".jar") and is_archive(path)


def _is_marked(folder: Path) -> bool:
    return any(os.path.lexists(folder / marker) for marker in _MARKERS)


def _has_own_tests(folder: Path) -> bool:
    """Tell whether it has bare tests that are one problem's: in itself, or in its subtasks."""
    names = []
    for above, folders, files in os.walk(folder):
        if _is_marked(Path(above)):
            return False
        folders[:] = [name for name in folders if not name.startswith(".")]
        names += [os.path.relpath(f"{above}/{name}", folder) for name in files]
    pairs = pair_up(name for name in names if not is_os_metadata(name)).pairs
    tops = {pair.folders[0] if pair.folders else "" for pair in pairs}
    if "" in tops or any(map(is_sample_folder, tops)):
        return True
    return 2 * sum(bool(_SUBTASK.fullmatch(folded(top))) for top in tops) > len(tops)


def _entries(folder: Path) -> list[Path]:
    """List what is in it, but for links, which could lead anywhere."""
    paths = (p for p in folder.glob("[!.]*") if not (p.is_symlink() or is_os_metadata(p.name)))
    return sorted(paths, key=lambda path: natural(path.name))
