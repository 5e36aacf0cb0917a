"""Writing grades.xlsx."""

import io

import xlsxwriter  # type: ignore[import-untyped]

from grader.grading.gradebook import Gradebook, Override, Row
from grader.model.messages import Message, msg

RED, YELLOW, BLUE = "#F8D7DA", "#FFF3CD", "#DBE9FA"
_WIDEST = 50


def workbook_bytes(book: Gradebook) -> bytes:
    """Make the workbook. All text goes through write_string, so none becomes a formula or link."""
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True, "nan_inf_to_errors": True}) as workbook:
        _add_grades(workbook, book)
        if book.skipped:
            _add_skipped(workbook, book)
    return stream.getvalue()


def _add_grades(workbook: xlsxwriter.Workbook, book: Gradebook) -> None:
    names = [column.name for column in book.columns]
    sheet = new_sheet(
        workbook,
        msg("Grades"),
        [str(msg("Student")), "ID", *names, str(msg("Total")), str(msg("Notes"))],
        [
            width_for([row.student.name for row in book.rows]),
            width_for([row.student.id for row in book.rows]),
            *(width_for([name]) for name in names),
            width_for([]),
            90,
        ],
        len(book.rows),
    )
    fills = {c: workbook.add_format({"bg_color": c}) for c in (RED, YELLOW, BLUE)}
    for at, row in enumerate(book.rows, 1):
        sheet.write_string(at, 0, row.student.name)
        sheet.write_string(at, 1, row.student.id)
        cells = [
            (m.points, m.override or m.adjustment, m.is_late or bool(m.remarks)) for m in row.marks
        ]
        cells.append((row.total, row.override or row.adjustment, row.unsettled))
        for column, (points, override, flagged) in enumerate(cells, 2):
            if points is None:
                sheet.write_blank(at, column, None, fills[RED])
            else:
                fill = fills[BLUE] if override else fills[YELLOW] if flagged else None
                sheet.write_number(at, column, points, fill)
        if notes := _notes(row, names):
            sheet.write_string(at, len(cells) + 2, "; ".join(map(str, notes)))
    sheet.ignore_errors({"number_stored_as_text": "A1:B1048576"})


def _add_skipped(workbook: xlsxwriter.Workbook, book: Gradebook) -> None:
    names = {row.student.key: row.student.name for row in book.rows}
    sheet = new_sheet(
        workbook,
        msg("Files not judged"),
        [*map(str, (msg("Student"), msg("File"), msg("To settle"), msg("Why")))],
        [width_for([*names.values()]), width_for([each.path for each in book.skipped]), 14, 90],
        len(book.skipped),
    )
    yes, reasons = str(msg("yes")), dict[str, str]()
    for at, each in enumerate(sorted(book.skipped, key=lambda each: not each.unsettled), 1):
        if (key := repr(each.why)) not in reasons:  # Few differ, and translating is slow.
            reasons[key] = str(each.why)
        owner = names.get(each.student or "", "")
        texts = owner, each.path, yes if each.unsettled else "", reasons[key]
        for column, text in enumerate(texts):
            sheet.write_string(at, column, text)


def new_sheet(
    workbook: xlsxwriter.Workbook, title: Message, header: list[str], widths: list[int], rows: int
) -> xlsxwriter.worksheet.Worksheet:
    sheet = workbook.add_worksheet(str(title))
    bold = workbook.add_format({"bold": True, "bottom": 1})
    for column, (text, width) in enumerate(zip(header, widths, strict=True)):
        sheet.set_column(column, column, width)
        sheet.write_string(0, column, text, bold)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, rows, len(header) - 1)
    return sheet


def width_for(texts: list[str]) -> int:
    return min(_WIDEST, max([7, *map(len, texts)]) + 4)


def _notes(row: Row, problems: list[str]) -> list[Message]:
    notes = [msg("handed in nothing")] if row.handed_in_nothing else []
    if row.student.group:
        notes.append(msg("group: {name}", name=row.student.group))
    for names, why in row.reasons(problems):
        notes.append(msg("{name}: ungraded. {why}", name=", ".join(names), why=why))
    for name, mark in zip(problems, row.marks, strict=True):
        if mark.override:
            notes.append(_overridden(name, mark.override))
        elif mark.points is not None and mark.is_late:
            lost = round(100 - 100 * min(each.kept for each in mark.attempts if each.counts), 2)
            notes.append(msg("{name}: late, {lost}% off", name=name, lost=lost))
        if mark.adjustment:
            notes.append(_adjusted(name, mark.adjustment))
        notes += [msg("{path}: {cause}", path=name, cause=remark) for remark in mark.remarks]
    if row.override:
        notes.append(_overridden(msg("Total"), row.override))
    if row.adjustment:
        notes.append(_adjusted(msg("Total"), row.adjustment))
    paths = [each.path for each in row.skipped if each.unsettled]
    if paths and not any(mark.withheld for mark in row.marks):
        notes.append(msg("to settle in mapping.yaml: {paths}", paths=", ".join(paths)))
    return notes


def _adjusted(name: Message | str, points: float) -> Message:
    sign = "+" if points > 0 else ""
    return msg("{name}: adjusted by {sign}{points}", name=name, sign=sign, points=float(points))


def _overridden(name: Message | str, override: Override) -> Message:
    note = f" ({override.note})" if override.note else ""
    return msg("{name}: set by the teacher{note}", name=name, note=note)
