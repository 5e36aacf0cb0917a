"""What is wrong with a folder of tests. Whatever could make a grade wrong is an error."""

import filecmp
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from grader.model.errors import InputError
from grader.model.messages import Message, msg
from grader.model.patterns import lazy_pattern
from grader.model.progress import Progress
from grader.problem.pairing import Pairing, folded, may_be_program_output, pair_up
from grader.problem.unread_settings import refuse_unread_settings
from grader.storage.files import is_os_metadata, read_small_file
from grader.storage.text import clean_chunks

SURELY_NO_TEST = (
    *(".c", ".cc", ".cpp", ".h", ".hpp", ".py", ".java", ".js", ".pas", ".rs", ".go", ".sh"),
    *(".kt", ".cs", ".rb", ".hs", ".ml", ".php", ".por", ".alg", ".bat", ".ipynb", ".class"),
    *(".pdf", ".md", ".html", ".tex", ".doc", ".docx", ".odt", ".rtf", ".pptx", ".xlsx", ".ods"),
    *(".png", ".jpg", ".svg", ".gif", ".ini", ".exe", ".o", ".jar", ".log"),
)
_CHECKERS = ("check", "checker", "corretor", "compare", "output_validator", "interactor")
_ARCHIVES = (".zip", ".rar", ".7z", ".gz", ".bz2", ".xz")
_RUNS_PROGRAMS = lazy_pattern(rb"\b(subprocess|os\.system)\b|<\s*\S*([$%]|\.in\b)")
_LOOP = lazy_pattern(rb"(?i)\bfor\b")
_SCRIPT_BYTES = 1 << 16
_MAX_WARNINGS = 5


def check_folder(
    folder: Path, paths: Mapping[str, str], pairing: Pairing, progress: Progress
) -> None:
    """Raise InputError for the first fault, and warn of files that are left out harmlessly."""
    for fault in _faults(folder, paths, pairing):
        raise InputError(fault)
    refuse_unread_settings((paths[name] for name in pairing.others), in_package=False)
    warnings = [
        msg("{path} is ignored: it has no input.", path=paths[name])
        for name in pairing.lone_answers
    ]
    warnings += [
        msg(
            "{path} is ignored: the answer is {other}, which differs.",
            path=paths[name],
            other=pair.answer,
        )
        for name, pair in pairing.extra_answers
        if not filecmp.cmp(paths[name], paths[pair.answer], shallow=False)
    ]
    if len(warnings) > _MAX_WARNINGS + 1:
        warnings[_MAX_WARNINGS:] = [
            msg("And {count} more such files.", count=len(warnings) - _MAX_WARNINGS)
        ]
    warnings += [
        msg("{path} is ignored. If it holds tests, unpack it.", path=paths[name])
        for name in pairing.others
        if name.lower().endswith(_ARCHIVES)
    ][:_MAX_WARNINGS]
    for warning in warnings:
        progress.warn(warning)


def _faults(folder: Path, paths: Mapping[str, str], pairing: Pairing) -> Iterator[Message]:
    for name in pairing.lone_inputs:
        others = len(pairing.lone_inputs) - 1
        yield msg(
            "{path}{others} has no answer. Add one, named like the input with 'out' for 'in', "
            "or remove the test.",
            path=paths[name],
            others=msg(" (and {count} more)", count=others) if others else "",
        )
    if not pairing.pairs:
        yield msg(
            "{path} is not a problem: it has no problem.yaml, nor tests like 1.in and 1.out.",
            path=folder,
        )
    for first, second in _unknown_pairs(pairing):
        yield msg(
            "{path} and {other} look like a test, but their names do not say which is the input. "
            "Name them like 1.in and 1.out, or move them out of the folder.",
            path=paths[first],
            other=second,
        )
    for name, pair in pairing.extra_answers:
        if may_be_program_output(pair) and _words(paths[name]) != _words(paths[pair.answer]):
            yield msg(
                "{path} and {other} differ, and either could be the answer. Remove the wrong one.",
                path=paths[name],
                other=pair.answer,
            )
    for name in pairing.others:
        path = PurePosixPath(folded(name))
        if _is_a_checker(path, paths[name]):
            yield msg(
                "{path} looks like a checker, which a folder of tests cannot run. Move it out. To "
                "use it, then run 'grader import' on the folder, and put it in output_validator/.",
                path=paths[name],
            )
        if path.suffix in _ARCHIVES and _holds_other_tests(name, paths):
            yield msg(
                "{path} holds tests, which would not be run. Unpack it, or move it out.",
                path=paths[name],
            )


def _words(path: str) -> list[bytes]:
    return b"".join(clean_chunks(path)).split()


def _is_a_checker(name: PurePosixPath, path: str) -> bool:
    """Recognise a checker. A script such as check.sh, which runs a program on each test, is not."""
    if not {"output_validator", "output_validators"}.isdisjoint(name.parts):
        return True
    if name.stem not in _CHECKERS or name.suffix in (".txt", ".md", ".log"):
        return False
    text = read_small_file(Path(path), _SCRIPT_BYTES) or b""
    is_script = name.suffix in (".sh", ".bat", ".py") or text.startswith(b"#!")
    return not (is_script and _RUNS_PROGRAMS.search(text) and _LOOP.search(text))


def _unknown_pairs(pairing: Pairing) -> Iterator[tuple[str, str]]:
    """Yield two files that no test uses, and that share a number or a name as a test's do."""
    used = {_place_and_number(pair.input) for pair in pairing.pairs}
    # What an IDE or a compiler leaves beside soma.c has that name too.
    stems = {_stem(name) for name in pairing.others if name.lower().endswith(SURELY_NO_TEST)}
    unused = [
        name
        for name in (*pairing.others, *pairing.lone_answers)
        if not name.lower().endswith((*SURELY_NO_TEST, *_ARCHIVES, "a.out"))
        and _place_and_number(name) not in used
        and (_stem(name) not in stems or PurePosixPath(name).name[0].isdigit())
    ]
    answers, firsts = set(pairing.lone_answers), dict[object, str]()
    for name in unused:
        file = PurePosixPath(name).name
        place = _place_and_number(name)
        for key in (place, file) if any(map(str.isdigit, file)) else (place,):
            first = firsts.setdefault(key, name)
            if first != name and first not in answers:
                yield first, name


def _stem(name: str) -> PurePosixPath:
    return PurePosixPath(name).with_suffix("")


def _place_and_number(name: str) -> tuple[str, object]:
    """Return a file's folder, and its numbers or else its name up to the first dot."""
    folder, _, file = folded(name).rpartition("/")
    return folder, tuple(map(int, re.findall(r"\d+", file))) or file.partition(".")[0]


def _holds_other_tests(name: str, paths: Mapping[str, str]) -> bool:
    """Tell whether an archive holds tests that were not unpacked beside it."""
    if not name.lower().endswith(".zip"):
        unpacked = name.rpartition(".")[0]
        return unpacked not in paths and bool(pair_up([unpacked]).lone_inputs)
    import zipfile  # Loading it takes a hundredth of the start-up.

    with suppress(zipfile.BadZipFile, OSError, ValueError), zipfile.ZipFile(paths[name]) as archive:
        sizes = {
            entry.filename: entry.file_size
            for entry in archive.infolist()
            if not entry.is_dir() and not any(map(is_os_metadata, entry.filename.split("/")))
        }
        here = {(_place_and_number(n)[1], os.path.getsize(path)) for n, path in paths.items()}
        inputs = (pair.input for pair in pair_up(sizes).pairs)
        return any((_place_and_number(each)[1], sizes[each]) not in here for each in inputs)
    return False
