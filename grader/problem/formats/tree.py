"""The legacy format's nested groups, whose settings are inherited."""

import os
from itertools import pairwise
from pathlib import Path

from msgspec import structs

from grader.model.errors import file_error, suggestion
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.model.progress import Progress
from grader.model.results import UNBOUNDED
from grader.problem.cases import (
    FILES_FOLDER,
    GROUP_FILE,
    LEGACY_GROUP_FILE,
    SAMPLE,
    SECRET,
    TestCase,
    TestFiles,
    no_tests,
    read_cases,
)
from grader.problem.formats.tree_settings import Settings, as_current, own_settings, top_settings
from grader.problem.groups import Branch, Suite, TestGroup, pass_fail_suite
from grader.problem.package import LEGACY, Problem, inside, unsupported
from grader.problem.validation import only_program
from grader.storage.yamlfile import Node

SCORE_MODES = ("sum", "avg", "min", "max")
VERDICT_MODES = ("worst_error", "no_errors", "first_error", "always_accept")
_FLAGS = (*SCORE_MODES, *VERDICT_MODES, "ignore_sample", "accept_if_any_accepted")
_MAX_SCORE = 1e18
_LINK_AS_TEXT = lazy_pattern(rb"[\w.-][\w./-]*")
_LINK_BYTES = 255
_MAX_LINKS = 40


def is_a_tree(problem: Problem, data: TestFiles) -> bool:
    """Tell whether the tests follow the legacy format's rules. Refuses a mix of the two formats."""
    old, new = (
        [n for n in data.files if n.rpartition("/")[2] == file]
        for file in (LEGACY_GROUP_FILE, GROUP_FILE)
    )
    if old and new:
        cause = msg(
            "this is the legacy format's, and {other} the current one's. Keep one kind.",
            other=new[0],
        )
        raise file_error(data.files[old[0]], cause)
    return bool(old) or (problem.format == LEGACY and not new)


def chosen_mode(flags: tuple[str, ...], modes: tuple[str, ...]) -> str:
    """Return the last of the flags that is one of these modes. The first mode is the default."""
    return next((flag for flag in reversed(flags) if flag in modes), modes[0])


def combined(mode: str, scores: list[float]) -> float:
    if not scores:
        return 0
    total = sum(scores)
    return {"sum": total, "avg": total / len(scores), "min": min(scores), "max": max(scores)}[mode]


def ignores_sample(branch: Branch) -> bool:
    return not branch.name and "ignore_sample" in branch.flags


def tree_samples(problem: Problem, data: TestFiles, progress: Progress) -> list[TestCase]:
    cases = _TreeReader(problem, data, progress).cases
    return [structs.replace(case, worth=None) for case in cases.values()]


def tree_suite(problem: Problem, data: TestFiles, progress: Progress) -> Suite:
    reader = _TreeReader(problem, data, progress)
    root, cases = reader.root, reader.cases
    tops = {child.name: child for child in root.subgroups}
    if SECRET not in tops:
        raise no_tests(problem, SECRET)
    if not problem.scoring:
        samples = [cases[name] for name in tops[SAMPLE].test_names()] if SAMPLE in tops else []
        secret = [cases[name] for name in tops[SECRET].test_names()]
        return pass_fail_suite(samples, secret, samples_count=not ignores_sample(root))
    subtasks = tops[SECRET].subgroups
    if len(subtasks) < len(tops[SECRET].children):
        subtasks = [tops[SECRET]]
    groups, required = [], frozenset[str]()
    for branch in [*filter(None, [tops.get(SAMPLE)]), *subtasks]:
        groups.append(
            TestGroup(
                name=branch.name,
                cases=tuple(cases[name] for name in branch.test_names()),
                max_score=branch.max_score,
                aggregation="min" if _ends_at_a_failure(branch) else "sum",
                requires=required,
            )
        )
        if (root if branch.name == SAMPLE else tops[SECRET]).stops and _fails_with_any_test(branch):
            required |= {branch.name}
    return Suite(
        groups=tuple(groups),
        max_score=root.max_score,
        tree=root,
        samples_count=not ignores_sample(root),
    )


def _forgives(branch: Branch) -> bool:
    """Tell whether the branch can be accepted although one of its children fails."""
    always = chosen_mode(branch.flags, VERDICT_MODES) == "always_accept"
    return bool(branch.grader) or always or "accept_if_any_accepted" in branch.flags


def _fails_with_any_test(branch: Branch) -> bool:
    return not _forgives(branch) and all(map(_fails_with_any_test, branch.subgroups))


def _ends_at_a_failure(branch: Branch) -> bool:
    return branch.stops and all(
        _fails_with_any_test(b) and _ends_at_a_failure(b) for b in branch.subgroups
    )


class _TreeReader:
    """Reads data/ into a tree of branches, `root`, and the tests by name, `cases`."""

    def __init__(self, problem: Problem, data: TestFiles, progress: Progress) -> None:
        self._problem, self._data, self._progress = problem, data, progress
        self._files: dict[str, dict[str, str]] = {}
        self._folders: dict[str, set[str]] = {}
        for name, path in data.files.items():
            has_extension = "." in name.rpartition("/")[2]
            if not has_extension and (target := _link_as_text(path)) and target.is_dir():
                cause = msg(
                    "this was a link to a folder, and is now text. Put a copy of that folder here."
                )
                raise file_error(path, cause)
            parts = name.partition(FILES_FOLDER)[0].split("/")
            folders = ["/".join(parts[:depth]) for depth in range(len(parts))]
            self._files.setdefault(folders[-1], {})[name] = path
            for parent, child in pairwise(folders):
                self._folders.setdefault(parent, set()).add(child)
        self._own = {
            folder: own_settings(problem, data, folder, progress) for folder in self._files
        }
        self.cases: dict[str, TestCase] = {}
        is_draft = any("scoring" in settings for settings in self._own.values())
        self.root = self._branch("", top_settings(problem, is_draft=is_draft))

    def _branch(self, folder: str, inherited: Settings) -> Branch:
        problem, settings = self._problem, {**inherited, **self._own.get(folder, {})}
        here = TestFiles(self._files.get(folder, {}))
        cases: tuple[TestCase, ...] = ()
        if folder:
            layers = [as_current(problem, settings)]
            cases = read_cases(problem, here, folder, layers, self._progress)
        worth = UNBOUNDED if problem.scoring and problem.validator_scores else None
        for case in cases:
            given = _link_target(problem.folder, case.input)
            answer = _link_target(problem.folder, case.answer)
            self.cases[case.name] = structs.replace(
                case, input=given, answer=answer, worth=worth, allows_any_score=bool(worth)
            )
        below = [self._branch(name, settings) for name in sorted(self._folders.get(folder, ()))]
        children: list[Branch | str] = [case.name for case in cases]
        children += [branch for branch in below if branch.children]
        children.sort(key=lambda child: child if isinstance(child, str) else child.name)
        grader = self._grader(settings)
        branch = Branch(
            name=folder,
            children=tuple(children),
            stops=_choice(settings, "on_reject", ("break", "continue")) == "break",
            flags=_flags(settings.get("grader_flags"), known=not grader),
            grader=grader,
            accept_score=_score(settings, "accept_score", 1),
            reject_score=_score(settings, "reject_score", 0),
        )
        if ignores_sample(branch):  # Else a failed sample would leave no result to take.
            branch = structs.replace(branch, stops=False)
        if not problem.scoring and _forgives(branch):
            node = settings.get("grading" if grader else "grader_flags", problem.yaml)
            raise node.error(unsupported(msg("a grader that forgives failures, and no scores")))
        best = _max_score(branch, settings, open_ended=worth is not None)
        return structs.replace(branch, max_score=best)

    def _grader(self, settings: Settings) -> Path | None:
        if _choice(settings, "grading", ("default", "custom")) == "default":
            return None
        folder = self._problem.folder
        if not (program := only_program(folder, folder / "graders")):
            cause = msg("'grading: custom' needs a program in graders/. Add it.")
            raise settings["grading"].error(cause)
        return program


def _choice(settings: Settings, key: str, choices: tuple[str, ...]) -> str:
    return settings[key].choice(choices) if key in settings else choices[0]


def _score(settings: Settings, key: str, default: float) -> float:
    return settings[key].number(-_MAX_SCORE, _MAX_SCORE) if key in settings else default


def _flags(node: Node | None, *, known: bool) -> tuple[str, ...]:
    if not node:
        return ()
    for flag in (flag for flag in node.words() if known and flag not in _FLAGS):
        hint = suggestion(flag, _FLAGS)
        raise node.error(msg("unknown flag '{flag}'.{hint}", flag=flag, hint=hint))
    return node.words()


def _max_score(branch: Branch, settings: Settings, *, open_ended: bool) -> float:
    """Return the score for passing every test, or the top of `range` if a program decides it."""
    children = branch.children[-1:] if ignores_sample(branch) else branch.children
    each = UNBOUNDED if open_ended else branch.accept_score
    scores = [each if isinstance(child, str) else child.max_score for child in children]
    best = UNBOUNDED if branch.grader else combined(chosen_mode(branch.flags, SCORE_MODES), scores)
    if best == UNBOUNDED and (node := settings.get("range")):
        try:
            _, best = map(float, node.words())
            if not best > -UNBOUNDED:
                raise ValueError
        except ValueError:
            raise node.error(msg("'range' must be two numbers, such as: 0 100")) from None
    return int(best) if float(best).is_integer() else round(best, 6)


def _link_target(folder: Path, path: str) -> str:
    """Follow a link that Git on Windows, or a zip, turned into a file that holds its target."""
    for _ in range(_MAX_LINKS):
        target = _link_as_text(path)
        if not (target and target.suffix in (".in", ".ans") and target.is_file()):
            break
        path = os.path.realpath(inside(folder, target))
    return path


def _link_as_text(path: str) -> Path | None:
    text = Path(path).read_bytes() if os.path.getsize(path) <= _LINK_BYTES else b""
    return Path(path).parent / text.decode() if _LINK_AS_TEXT.fullmatch(text) else None
