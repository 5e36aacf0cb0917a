"""Finding and reading an exercise: a folder's grader.yaml, or an entry of a list."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from grader.model.errors import file_error, not_among, suggestion
from grader.model.language import Language
from grader.model.messages import msg
from grader.problem.conduct import CONDUCT_KEYS
from grader.problem.exercises.folder import ExerciseFolder
from grader.problem.exercises.including import (
    INCLUDING_KEYS,
    key_holding,
    read_included_files,
)
from grader.problem.exercises.keys import meant_key, refuse_empty, refuse_other_keys
from grader.problem.exercises.kinds import KIND_KEYS, kind_of
from grader.problem.exercises.misreadings import refuse_misreadings
from grader.problem.exercises.model import ALL_OR_NOTHING, PER_TEST, Exercise
from grader.problem.exercises.recognising import is_an_exercise, refuse_unfinished, sources_in
from grader.problem.exercises.solution_folder import solution_files
from grader.problem.exercises.statement import by_language, read_statements
from grader.problem.extras import GRADER_YAML_FORMAT, extras_for_judging
from grader.problem.flags import FLAGS
from grader.problem.matching import LEARNT, MATCHING_KEYS
from grader.problem.rules import RULES
from grader.storage.limits import LIMIT_KEYS
from grader.storage.text import clean_text, path_text, read_text
from grader.storage.yamlfile import MAX_BYTES, Node
from grader.workspace.lists import EXERCISES, LIST_ENDINGS, VPL_CASES, read_list, split_place

# These may also stand at the top of a list, or under `exercises` in config.yaml.
SHARED_KEYS = (
    *(*MATCHING_KEYS, *CONDUCT_KEYS, "limits", "languages", "allowances", RULES, FLAGS),
    *("credit", "echo_input", *INCLUDING_KEYS),
)
_OWN_KEYS = ("title", "statement", "solution", "starter", "examples", "tests", *KIND_KEYS)
_SOLUTION_NAMES = ("solu", "gabarito", "resposta")  # Such a file is included only by mistake.
_NO_EXERCISES = msg(
    "a list needs 'exercises:' and, indented below it, each exercise's name. A lone exercise is a "
    "folder with a grader.yaml."
)


def read_exercise(path: Path, defaults: Node, languages: Mapping[str, Language]) -> Exercise | None:
    """Read the exercise at a path, which may be `lista.yaml:name`. None if it is no exercise."""
    file, name = split_place(path)
    if name or (path.suffix.lower() in LIST_ENDINGS and os.path.isfile(path)):
        return _from_list(file, name, defaults, languages)
    if cases := _vpl_cases(path):
        return _from_vpl(cases, defaults, languages)
    if not path.is_dir() or os.path.lexists(path / "problem.yaml"):
        return None
    folder = path.resolve()
    root = extras_for_judging(folder)
    if not is_an_exercise(root):
        refuse_unfinished(folder, languages.values())
        return None
    if any(meant_key(key, [EXERCISES]) for key in root.entries()):
        return _from_list(root.path, "", defaults, languages)
    root.require_format(GRADER_YAML_FORMAT)
    refuse_misreadings(read_text(root.path, MAX_BYTES), root.path)
    settings = _merged(root, defaults, (*_OWN_KEYS, "format", LEARNT))
    return _exercise(path_text(folder.name), settings, folder, folder, languages)


def _vpl_cases(path: Path) -> Path | None:
    """Find the file of VPL's cases that a path is, or holds."""
    if path.suffix == ".cases" and path.is_file():
        return path.parent.resolve() / path.name
    is_one = os.path.lexists(path / VPL_CASES) and not os.path.lexists(path / "problem.yaml")
    return path.resolve() / VPL_CASES if is_one else None


def _from_vpl(file: Path, defaults: Node, languages: Mapping[str, Language]) -> Exercise:
    from grader.problem.exercises.vpl.reading import read_vpl_exercise

    (own := extras_for_judging(file.parent)).require_format(GRADER_YAML_FORMAT)
    settings = _merged(own, defaults, (*_OWN_KEYS, "format", "vpl"))
    _refuse_unknown_languages(settings["languages"], languages)
    return read_vpl_exercise(file, own, settings)


def _from_list(
    file: Path, name: str, defaults: Node, languages: Mapping[str, Language]
) -> Exercise:
    """Read a list's exercise. With no name, the list is at fault, and this says how."""
    root, folder = read_list(file), file.parent.resolve()
    root.require_format(GRADER_YAML_FORMAT)
    refuse_misreadings(read_text(file, MAX_BYTES), file)
    if not any(meant_key(key, [EXERCISES]) for key in root.entries()):
        raise root.error(_NO_EXERCISES)
    above = _merged(root, defaults, ("format", "title", EXERCISES))
    entries = root[EXERCISES].entries()
    if not entries:
        raise root[EXERCISES].error(_NO_EXERCISES)
    if not name:
        raise root.error(msg("a list cannot be read from an archive. Unpack it."))
    if name not in entries:
        cause = msg(
            "there is no exercise '{name}'.{hint}", name=name, hint=suggestion(name, entries)
        )
        raise root[EXERCISES].error(cause)
    shared = root.with_value({k: v for k, v in above.entries().items() if k in SHARED_KEYS})
    settings = _merged(entries[name], shared, _OWN_KEYS)
    return _exercise(name, settings, folder, folder / file.name, languages)


def _merged(own: Node, above: Node, own_keys: tuple[str, ...]) -> Node:
    """Lay keys over shared ones. Maps, such as `limits` and `rules`, are merged key by key."""
    for node, known in ((above, SHARED_KEYS), (own, (*own_keys, *SHARED_KEYS))):
        refuse_other_keys(node, known)
        refuse_empty(node, (*MATCHING_KEYS, *CONDUCT_KEYS))
        refuse_other_keys(node["limits"], LIMIT_KEYS)
    merged = above.entries() | {key: node for key, node in own.entries().items() if node}
    for key in SHARED_KEYS:
        if own[key].is_map and above[key].is_map:
            merged[key] = own[key].with_value(above[key].entries() | own[key].entries())
    return own.with_value(merged)


def _exercise(
    name: str, settings: Node, path: Path, source: Path, languages: Mapping[str, Language]
) -> Exercise:
    """Read an exercise whose files are in `path`. `source` is that folder, or its list's file."""
    folder, has_folder = ExerciseFolder(path), source == path
    kind = kind_of(settings)
    included, published = read_included_files(settings, folder)
    provided = [path / name for name in included if not name.lower().startswith(_SOLUTION_NAMES)]
    starters = folder.read_all(settings["starter"])
    provided += [path / name for name in starters]
    others = [*kind.other_sources(settings, folder), *provided]
    solution = _solution(settings["solution"], folder, languages, others, look_around=has_folder)
    files, titles = read_statements(settings["statement"], folder, look_around=has_folder)
    if given := by_language(settings["title"]):
        titles = {code or "en": each.text() for code, each in given.items()}
    _refuse_unknown_languages(settings["languages"], languages)
    settings = kind.with_languages(settings, solution, languages)
    tests = kind.read_tests(settings, folder, has_solution=bool(solution))
    if solution and _is_included(solution, included.values(), languages):
        cause = msg("every program can read what is included, and this is the solution. Remove it.")
        raise key_holding(settings, folder, solution_files(solution).values()).error(cause)
    refusals, listed = kind.refusals(settings, languages), settings["languages"].words()
    if solution and (
        own := next((k for k in refusals if solution.suffix in languages[k].extensions), None)
    ):
        raise file_error(solution, refusals[own])
    offered = {
        key: each
        for key, each in languages.items()
        if key not in refusals and (not listed or {"all", key, *each.aliases} & {*listed})
    }
    if refusals and not offered:
        raise settings["languages"].error(refusals.get(listed[0], next(iter(refusals.values()))))
    return Exercise(
        name=name,
        settings=settings,
        tests=tests,
        titles=titles,
        statement_files=files,
        solution=solution,
        credit=settings["credit"].choice((PER_TEST, ALL_OR_NOTHING), default=PER_TEST),
        task_type=kind.task_type(settings),
        task_files=kind.task_files(settings, folder)
        | kind.about_solution(settings, tests, solution, included),
        support_files=included,
        published_files=published,
        starters=kind.starters(settings, offered) | _starters(settings, starters, offered),
        refusals=refusals,
        sources=tuple(dict.fromkeys((source, *folder.used))),
    )


def _is_included(
    solution: Path, included: Collection[bytes], languages: Mapping[str, Language]
) -> bool:
    """Tell whether all of the solution is included. A folder may well hold the provided main.c."""
    endings = tuple(ending for each in languages.values() for ending in each.extensions)
    files = solution_files(solution) if included else {}
    code = [data for name, data in files.items() if name.endswith(endings) or len(files) == 1]
    return bool(code) and all(data in included for data in code)


def _solution(
    node: Node,
    folder: ExerciseFolder,
    languages: Mapping[str, Language],
    others: list[Path],
    *,
    look_around: bool,
) -> Path | None:
    """Find the solution that `node` names, or else, with `look_around`, the folder's one source."""
    if node.is_text and "\n" in node.text():
        raise node.error(msg("'solution' names a file. Save the program in one, and name it."))
    if node:
        return folder.find(node, or_folder=True)
    found = sources_in(folder.path, languages.values()) if look_around else []
    found = [name for name in found if folder.path / name not in others]
    if len(found) > 1:
        cause = msg(
            "several files may be the solution: {names}. Name it, as in 'solution: {first}'.",
            names=", ".join(found),
            first=found[0],
        )
        raise node.error(cause)
    return folder.find(node.with_value(found[0])) if found else None


def _starters(
    settings: Node, files: Mapping[str, bytes], offered: Mapping[str, Language]
) -> dict[str, str]:
    """Give the teacher's own starter code to the languages that its files are in."""
    starters: dict[str, str] = {}
    for name, data in files.items():
        ending = Path(name).suffix.lower()
        keys = [k for k, e in offered.items() if ending in (Path(e.source).suffix, *e.extensions)]
        if not keys:
            cause = msg("{name} is in none of the exercise's languages.", name=name)
            raise settings["starter"].error(cause)
        starters |= dict.fromkeys(keys, clean_text(data))
    return starters


def _refuse_unknown_languages(node: Node, languages: Mapping[str, Language]) -> None:
    """Refuse a misspelt language, for which every program in the right one would be turned away."""
    known = {name for each in languages.values() for name in (each.key, *each.aliases)}
    for word in node.words():
        if word not in known and node.words() != ("all",):
            raise node.error(not_among(languages, "languages", word))
