"""A CSV or XLSX file as rows of text, however a spreadsheet saved it."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct, structs

from grader.grading.students import plain_name
from grader.model.errors import InputError
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.storage.files import read_capped
from grader.storage.text import Encoding, decoded
from grader.storage.unpacked import unpacked_size

MAX_MIB = 32
MAX_ROWS = 200_000
_MAX_UNPACKED_MIB = 256
_MAX_COLUMNS = 256
_TITLE_ROWS = 30
_Row = TypeVar("_Row")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class Table(Struct, frozen=True, kw_only=True):
    """A sheet's cells, and what is needed to write it back as it was saved."""

    rows: list[list[str]]
    header: int = 0  # The index of that row.
    title: str = ""  # A workbook's name for the sheet.
    delimiter: str = ","
    newline: str = "\r\n"
    preamble: str = ""  # Excel's `sep=;` line.
    encoding: Encoding = Encoding()
    open_quote: int = 0  # The line of a quote that was not closed.

    @property
    def headings(self) -> list[str]:
        return [heading(text) for text in self.rows[self.header]]

    def column(self, names: Sequence[str]) -> int | None:
        """Find the column that has the first of these headings."""
        headings = self.headings
        return next((headings.index(name) for name in names if name in headings), None)


def heading(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", plain_name(text))).replace("e mail", "email")


def cell(row: Sequence[str], column: int | None) -> str:
    if column is None or column >= len(row):
        return ""
    text = re.sub(r"[\0-\x1f\ufeff\u200b]", " ", row[column].encode(errors="replace").decode())
    return " ".join(unicodedata.normalize("NFC", text).split())


def as_id(text: str) -> str:
    """Undo what a spreadsheet does to an id, such as 2.030.001 or ="007"."""
    if re.fullmatch(r"\d{1,3}([., ]\d{3})+", text):
        return re.sub(r"\D", "", text)
    found = re.fullmatch(r"""(\d+)[.,]0{1,2}|'(\d+)|="(\d+)\"""", text)
    return "".join(found.groups("")) if found else text


def as_text(text: str) -> str:
    """Escape a CSV cell that starts like a formula, which a spreadsheet would run."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and text != "-" else text


def as_number(points: float | None) -> str:
    return "" if points is None else f"{points:.6f}".rstrip("0").rstrip(".")


def read_tables(
    path: Path,
    known: Collection[str],
    is_header: Callable[[set[str]], bool],
    decode: Callable[[bytes], tuple[str, Encoding]] = decoded,
) -> list[Table]:
    """Read each sheet that has a header. A CSV's delimiter is the one that shows most of the
    `known` headings."""
    data = read_capped(path, MAX_MIB * MIB)
    if data.startswith(_OLD_EXCEL) or path.suffix.lower() in (".ods", ".numbers", ".pdf"):
        raise _unreadable(path)
    is_workbook = data.startswith(b"PK\x03\x04")
    found = []
    for table in _sheets(path, data) if is_workbook else _readings(path, *decode(data)):
        tops = [set(map(heading, row)) for row in table.rows[:_TITLE_ROWS]]
        counts = [
            (sum(name in known for name in top), len(top - {""}), -number)
            for number, top in enumerate(tops)
            if is_header(top)
        ]
        if counts:
            best = max(counts)
            found.append((best, structs.replace(table, header=-best[2])))
    if not is_workbook and found:
        found = [max(found, key=lambda each: each[0])]
        if line := found[0][1].open_quote:
            raise open_quote(path, line)
    return [table for _, table in found]


def csv_bytes(table: Table) -> bytes:
    text = io.StringIO()
    for row in table.rows:
        # Written with CRLF, so that a cell with either character is quoted.
        csv.writer(line := io.StringIO(), delimiter=table.delimiter).writerow(row)
        text.write(line.getvalue().removesuffix("\r\n") + table.newline)
    return table.encoding.encode(table.preamble + text.getvalue())


def _readings(path: Path, text: str, encoding: Encoding) -> Iterator[Table]:
    preamble = found[0] if (found := re.match(r'"?sep=(.)"?\r?\n', text)) else ""
    newline = end[0] if (end := re.search(r"\r\n|\n|\r", text)) else "\r\n"
    body = text[len(preamble) :].rstrip("\x1a")
    limit = csv.field_size_limit(len(body) + 1)  # Moodle puts pasted programs in a cell.
    try:
        for delimiter in found[1] if found else ";,\t|":
            lines = io.StringIO(body, newline="")
            rows = list(islice(csv.reader(lines, delimiter=delimiter), MAX_ROWS + 1))
            yield Table(
                rows=within_limit(path, rows),
                delimiter=delimiter,
                newline=newline,
                preamble=preamble,
                encoding=encoding,
                open_quote=_open_quote(body, delimiter, preamble.count("\n")),
            )
    except (csv.Error, ValueError):
        raise _unreadable(path) from None
    finally:
        csv.field_size_limit(limit)


def _open_quote(body: str, delimiter: str, lines_before: int) -> int:
    """Find the line of a quote that swallows the rows after it, or give 0. One that only ends
    early, as in `"Zé" Lima`, is harmless."""
    if '"' not in body:
        return 0
    reader = csv.reader(io.StringIO(body + "\n\n", newline=""), delimiter=delimiter, strict=True)
    while True:
        start = reader.line_num + 1
        try:
            if next(reader, None) is None:
                return 0
        except csv.Error:
            if reader.line_num > start:
                return start + lines_before


def open_quote(path: Path, line: int) -> InputError:
    return InputError(
        msg(
            "{path}, line {line}: a quote is opened and not closed, so rows would be lost. Close "
            "or remove it.",
            path=path,
            line=line,
        )
    )


def _sheets(path: Path, data: bytes) -> list[Table]:
    import openpyxl

    if unpacked_size(path) > _MAX_UNPACKED_MIB * MIB:
        raise _unreadable(path)
    sheets = []
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # Many writers misstate them.
                    rows = (row[:_MAX_COLUMNS] for row in sheet.iter_rows())
                    filled = (texts for row in rows if any(texts := [*map(_shown, row)]))
                    sheets.append((sheet.title, list(islice(filled, MAX_ROWS + 1))))
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise.
        raise _unreadable(path) from None
    return [Table(rows=within_limit(path, rows), title=title) for title, rows in sheets]


def _shown(source: Any) -> str:
    """Return a workbook cell's text. A whole number keeps the zeros that its format shows."""
    value = source.value
    if isinstance(value, int | float) and float(value).is_integer():
        padded = re.fullmatch("0+", source.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return "" if value is None else str(value)


def within_limit(path: Path, rows: list[_Row], most: int = MAX_ROWS) -> list[_Row]:
    if len(rows) > most:
        raise InputError(
            msg("{path} passes the limit of {count} rows. Split it.", path=path, count=most)
        )
    return rows


def _unreadable(path: Path) -> InputError:
    return InputError(
        msg("{path} cannot be read as a spreadsheet. Save it again as CSV or XLSX.", path=path)
    )
