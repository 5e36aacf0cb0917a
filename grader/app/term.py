"""Summing up a term from the folders that `grader class` wrote."""

import math
import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.app.lms_sheets import filled_sheet
from grader.classroom.bundle import BUNDLE, ClassGrades, open_bundle
from grader.classroom.intake.roster import read_roster
from grader.classroom.outputs import writing_privately
from grader.classroom.store import STORE
from grader.classroom.term import grades_by_student
from grader.grading.sheets.lms import read_lms_sheet
from grader.grading.sheets.term import final_term_grades, term_csv, term_xlsx
from grader.grading.term import TermBook, TermCategory, TermList, TermRules
from grader.model.errors import InputError, suggestion
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.storage.files import write_atomically


class TermOptions(Struct, frozen=True, kw_only=True):
    """The command's arguments; docs/term.md explains them."""

    folders: Sequence[Path]
    out: Path
    weights: Sequence[str] = ()
    drop_lowest: int = 0
    scale: float = 10
    roster: Path | None = None
    gradebook: Path | None = None


def sum_term(args: TermOptions, progress: Progress) -> tuple[TermBook, list[Path]]:
    """Work out the term's grades and write them. Return them, and the files written."""
    names, classes = _names(args.folders), [*map(_read, args.folders)]
    weights = _weights(args.weights, names)
    if args.drop_lowest >= (counted := sum(map(bool, weights.values()))):
        raise InputError(
            msg(
                "No list would be left: those that count are {count}, and {dropped} would be "
                "dropped. Raise a --weight, or lower --drop-lowest.",
                count=counted,
                dropped=args.drop_lowest,
            )
        )
    rules = TermRules(
        lists=[
            TermList(title=name, max_total=each.max_total, weight=weights[name])
            for name, each in zip(names, classes, strict=True)
        ],
        categories=[TermCategory(drop_lowest=args.drop_lowest)],
        scale=args.scale,
    )
    roster = read_roster(args.roster) if args.roster else []
    rows = [rules.row(*each) for each in grades_by_student(classes, roster, progress)]
    book = TermBook(rules, rows)
    files = {args.out / "term.csv": term_csv(book), args.out / "term.xlsx": term_xlsx(book)}
    if args.gradebook:
        sheet = read_lms_sheet(args.gradebook)
        content = filled_sheet([(sheet, final_term_grades(book))], progress)
        files[args.out / f"term-{sheet.lms}.csv"] = content
    given = {os.path.realpath(each) for each in (args.roster, args.gradebook) if each}
    for path in (each for each in files if os.path.realpath(each) in given):
        raise InputError(
            msg("{path} is where an output goes. Move or rename your own file.", path=path)
        )
    with writing_privately():
        args.out.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            write_atomically(path, content)
    return book, [*files]


def _names(folders: Sequence[Path]) -> list[str]:
    """Call each list by its folder's name or, if some are alike, by its path as it was given."""
    if len({*map(os.path.realpath, folders)}) < len(folders):
        raise InputError(msg("A folder is given twice. To count it twice, use --weight."))
    names = [each.resolve().name for each in folders]
    return names if len({*names}) == len(names) else [*map(str, folders)]


def _read(folder: Path) -> ClassGrades:
    if (folder / BUNDLE).is_file():
        with open_bundle(folder / BUNDLE) as bundle:
            return bundle.grades
    if (folder / STORE).exists():
        raise InputError(
            msg(
                "{path} has no marking.zip. Run the same 'grader class' command on it again, which "
                "writes that file.",
                path=folder,
            )
        )
    raise InputError(
        msg("{path} is not a folder of grades. Give the --out of 'grader class'.", path=folder)
    )


def _weights(given: Sequence[str], names: Sequence[str]) -> dict[str, float]:
    weights = dict.fromkeys(names, 1.0)
    for text in given:
        path, _, number = text.rpartition("=")
        try:
            weight = float(number.replace(",", "."))
        except ValueError:
            weight = math.nan
        if not path or not 0 <= weight < 1e9:
            raise InputError(msg("--weight must be like prova=2, not {found}.", found=text))
        name = str(Path(path)) if str(Path(path)) in weights else Path(path).name
        if name not in weights:
            hint = suggestion(name, names)
            raise InputError(msg("--weight: no folder is '{name}'.{hint}", name=path, hint=hint))
        weights[name] = weight
    return weights
