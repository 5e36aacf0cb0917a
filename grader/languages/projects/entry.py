"""Choosing the file in which a project starts: by content first, and then by name."""

import itertools
import posixpath
import re
import unicodedata
from collections.abc import Collection, Sequence

from msgspec import Struct

from grader.languages.projects.base import Project, is_within, stem_of

_MAIN_NAMES = ("main", "principal", "app", "index", "programa", "program")  # the likeliest first
_ASIDE = re.compile(
    r"(?:^|[\W_])(?i:test[es]?s?|demo|exemplos?|examples?|bench\w*|spec)(?![a-z])|[a-z]Test[es]?s?$"
)
_TOOLS = re.compile(r"setup|conftest|gulpfile|.*\.config")
_VERSION = re.compile(
    r"(?:v|versao|version)?\d+|copia(?:de)?|copy(?:of)?|old|new|antig[oa]|nov[oa]|velh[oa]|final"
    r"|backup|bkp|bak|corrigid[oa]|fixed"
)
_ALIKE = 0.6  # Two files that share so much of their lines are versions of one.
_FEWEST_LINES = 4


class EntryCandidate(Struct, frozen=True, eq=False):
    """A program that the files hold."""

    project: Project
    entry: str

    @property
    def files(self) -> frozenset[str]:
        return self.project.reached(self.entry)

    @property
    def reads_input(self) -> bool:
        return self.project.reads_input(self.files)


def programs_in(project: Project) -> list[EntryCandidate]:
    """List the files in which a program starts. Where no script but a test does, list them all."""
    own = [n for n in project.texts if n not in project.provided and project.is_source(n)]
    names = [name for name in own if project.starts(name)]
    if project.IS_SCRIPTED and all(map(project.is_test, names)):
        names = [name for name in own if not project.is_test(name)] or names
    return [EntryCandidate(project, name) for name in names]


def library_in(project: Project, problem: str) -> list[EntryCandidate]:
    """Choose a file to stand for code that needs no entry point, or has none."""
    own = [n for n in project.texts if n not in project.provided and project.is_source(n)]

    def rank(name: str) -> tuple[object, ...]:
        is_named = _plain(stem_of(name)) == _plain(problem)
        size = len(project.reached(name))
        return project.is_test(name), not is_named, project.starts(name), -size, name

    return [EntryCandidate(project, min(own, key=rank))] if own else []


def choose(programs: Sequence[EntryCandidate], problem: str) -> list[EntryCandidate]:
    """Return the one program that was meant, or else those among which it is in doubt."""
    left = [each for each in programs if not each.project.is_test(each.entry)] or [*programs]
    left = [each for each in left if not _TOOLS.fullmatch(stem_of(each.entry))] or left
    left = _without_demonstrations(left, problem)
    # An exact copy of a program is no other program.
    left.sort(key=lambda each: (each.entry.count("/"), len(each.entry), each.entry))
    all_left = [*{_content(each): each for each in reversed(left)}.values()][::-1]
    left = [a for a in all_left if not any(_is_part_of(a, b) for b in all_left)]
    named = [each for each in left if _is_named_for(each.entry, problem)]
    if named and len(named) < len(left):
        others = [each for each in left if each not in named and _may_replace(each, named, problem)]
        left = all_left = [*named, *others]
    if not (chosen := left[0] if len(left) == 1 else _by_name(left)):
        return left
    return [
        chosen,
        *(each for each in all_left if each is not chosen and _are_versions(chosen, each)),
    ]


def _without_demonstrations(programs: list[EntryCandidate], problem: str) -> list[EntryCandidate]:
    """Leave out programs named like a test or an example, unless only they read the input: a
    beginner's main class is often called TesteConta."""

    def is_aside(each: EntryCandidate) -> bool:
        parts = [*each.entry.split("/")[:-1], stem_of(each.entry)]
        return any(map(_ASIDE.search, parts)) and not _is_named_for(each.entry, problem)

    rest = [each for each in programs if not is_aside(each)]
    if not rest or (not any(e.reads_input for e in rest) and any(e.reads_input for e in programs)):
        return programs
    return rest


def _content(program: EntryCandidate) -> tuple[str, frozenset[str]]:
    texts = program.project.texts
    return texts[program.entry].strip(), frozenset(texts[name].strip() for name in program.files)


def _is_part_of(part: EntryCandidate, whole: EntryCandidate) -> bool:
    return part.project is whole.project and part.files < whole.files


def _is_named_for(name: str, problem: str) -> bool:
    return _plain(problem) in map(_plain, [*name.split("/")[:-1], stem_of(name)])


def _may_replace(other: EntryCandidate, named: Sequence[EntryCandidate], problem: str) -> bool:
    """Tell whether a program may be the answer though others have the problem's name."""
    stem, wanted = _plain(stem_of(other.entry)), _plain(problem)
    folders = map(_plain, other.entry.split("/")[:-1])
    for part in (stem, *folders):
        rest = part.replace(wanted, "", 1)
        if rest != part and not _VERSION.sub("", rest):
            return not (wanted[-1:].isdigit() and rest[:1].isdigit())  # ex10 is no copy of ex1.
    beside = [each for each in named if is_within(other.entry, posixpath.dirname(each.entry))]
    is_numbered_alike = re.sub(r"\d", "", stem) == re.sub(r"\d", "", wanted)
    return not is_numbered_alike and any(
        stem in _MAIN_NAMES or _have_alike_texts(each, other) for each in beside
    )


def _by_name(programs: Sequence[EntryCandidate]) -> EntryCandidate | None:
    """Choose by a manifest or by a main file's usual name, unless another program stands apart."""
    listed = [each for each in programs if each.project.is_in_manifest(each.entry)]
    if len(listed) == 1 and all(each.project is listed[0].project for each in programs):
        return listed[0]
    ways = [[e for e in programs if _plain(stem_of(e.entry)) == name] for name in _MAIN_NAMES]
    reading = [each for each in programs if each.reads_input]
    if len(found := next(filter(None, ways), reading)) != 1:
        return None
    chosen, is_named = found[0], any(ways)
    for other in (each for each in programs if each is not chosen):
        is_related = not (chosen.files - {*chosen.project.provided}).isdisjoint(other.files)
        if other in reading and (chosen not in reading or not is_related):
            return None
        if not (is_related or (is_named and reading)):
            return None
    return chosen


def _are_versions(one: EntryCandidate, other: EntryCandidate) -> bool:
    if _is_part_of(other, one):  # As a package's own main.py is, or a module with a self-test.
        return False
    return _are_named_alike(one.entry, other.entry) or _have_alike_texts(one, other)


def _are_named_alike(one: str, other: str) -> bool:
    return len({_VERSION.sub("", _plain(stem_of(name))) for name in (one, other)}) == 1


def _have_alike_texts(*two: EntryCandidate) -> bool:
    one, other = (
        {line for line in map(_plain, each.project.texts[each.entry].split("\n")) if line}
        for each in two
    )
    shared = len(one & other)
    return shared >= _FEWEST_LINES and shared >= _ALIKE * max(len(one), len(other))


def rival_modules(project: Project, names: Collection[str], needed: Collection[str]) -> list[str]:
    """Find two different files that define the same things, of which the program needs one."""
    defined = {name: {*project.definitions(name)} for name in names}
    for one, other in itertools.combinations(sorted(names), 2):
        shared = len(defined[one] & defined[other])
        if 2 * shared <= min(len(defined[one]), len(defined[other])):
            continue
        if project.texts[one].split() == project.texts[other].split():
            continue
        if project.IS_SCRIPTED:  # An import settles it, if there is one.
            is_imported = any({one, other} & {*project.uses(name)} for name in project.texts)
            if not is_imported and {one, other} <= {*needed} and _are_named_alike(one, other):
                return [one, other]
        elif one in needed or other in needed:
            return [one, other]
    return []


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())
