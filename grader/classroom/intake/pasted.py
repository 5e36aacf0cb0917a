"""Recovers the program that a student typed into an LMS's editor, which saved it as HTML."""

import re
from collections.abc import Mapping
from html.parser import HTMLParser
from pathlib import Path

from grader.classroom.intake.kinds import read_start
from grader.model.language import Language
from grader.model.patterns import lazy_pattern
from grader.storage.text import clean_text

_MAX_BYTES = 4 << 20  # An editor may wrap every word in a span.
_BLOCKS = "p div li pre h1 h2 h3 h4 h5 h6 tr blockquote ul ol table tbody thead body html hr"
_INLINE = "span b i u s em strong a code font sub sup td th small tt mark img meta link col o:p"
_HIDDEN = ("head", "title", "style", "script")
_INDENT = lazy_pattern(r"(?:padding|margin)-left:\s*(\d+)(?:\.\d*)?px")
_PIXELS_A_SPACE = 10  # An editor's indent button adds 30 or 40.
_LANGUAGE_PATTERNS = (
    ("cpp", r"#\s*include\s*<(\w+|bits/stdc\+\+\.h)>|using\s+namespace\s+std|\bstd::(cin|cout)"),
    ("c", r"#\s*include\s*[<\"]\w+\.h[>\"]"),
    ("kotlin", r"\bfun\s+main\s*\("),
    ("csharp", r"\bConsole\.(Write|Read)|^\s*using\s+System\b"),
    ("java", r"static\s+(public\s+)?void\s+main\s*\(|System\.out\.print"),
    ("go", r"^\s*package main\b"),
    ("rust", r"\bfn\s+main\s*\("),
    ("pascal", r"(?i:\A(?=[\s\S]*\bbegin\b)[\s\S]*^\s*end\.(?!\w))"),
    ("javascript", r"console\.log\s*\(|process\.stdout\.write\s*\(|\brequire\s*\(['\"]"),
    ("c", r"^\s*(int|void)\s+main\s*\("),
    ("python", r"^[^\n{]{0,200}\b(print|input|stdout\.write) ?\("),
)


def read_page(file: Path) -> str:
    return clean_text(read_start(file, _MAX_BYTES))


def typed_text(page: str) -> str:
    """Return the text of a page line by line, with its indentation."""
    if not re.search(r"(?i)<(p|div|br|pre|body|span)\b[^<>]{0,2000}>", page):
        return page.strip("\n") + "\n"  # It was kept as plain text.
    # Canvas heads the page with the assignment's and the student's names.
    page = re.sub(r"(?i)(<body>\s*)<h1>[^<]*</h1>", r"\1", page, count=1)
    reader = _HtmlTextParser()
    page = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", page)
    reader.feed(re.sub(r"<(?=!\[|(?![^<>]*>))", "&lt;", page))  # It opens no tag, as in a<b.
    reader.close()
    text = re.sub("[\u200b\ufeff]", "", "\n".join(reader.lines)).replace("\xa0", " ")
    return re.sub(r"\A\s*\n", "", text).rstrip() + "\n"


def guessed_language(text: str, languages: Mapping[str, Language]) -> Language | None:
    keys = (
        key
        for key, pattern in _LANGUAGE_PATTERNS
        if re.search(pattern, text[:20_000], re.MULTILINE)
    )
    return languages.get(next(keys, ""))


class _HtmlTextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines = [""]
        self._open: list[tuple[str, int]] = []  # the blocks that we are in, with their indents
        self._hidden = self._pre = 0  # how many hidden elements, and how many <pre>, are open
        self._after_break = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br":
            self.lines.append("")
            self._after_break = True
        elif tag in _HIDDEN:
            self._hidden += 1
        elif tag in _BLOCKS.split():
            self._end_line()
            pixels = _INDENT.search(dict(attrs).get("style") or "")
            outer = self._open[-1][1] if self._open else 0
            own = min(int(pixels[1][:4]), 1000) // _PIXELS_A_SPACE if pixels else 0
            self._open += [] if tag == "hr" else [(tag, outer + own)]
            if tag == "pre":
                self._pre += 1
        elif tag not in _INLINE.split():  # It is the program's own, as in #include <stdio.h>.
            self.handle_data(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if tag in _HIDDEN:
            self._hidden = max(0, self._hidden - 1)
        elif tag in _BLOCKS.split():
            self._end_line()
            if tag == "pre":
                self._pre = max(0, self._pre - 1)
            if self._open and self._open[-1][0] == tag:
                self._open.pop()

    def handle_data(self, data: str) -> None:
        if self._hidden:
            return
        if self._after_break:  # Moodle keeps the line's end, and adds a <br> before it.
            data = data.removeprefix("\n")
        elif not self.lines[-1] and not self._pre:  # This is the page's own indentation.
            data = re.sub(r"\A[ \t]*\n[ \t\n]*", "", data)
        self._after_break = False
        for at, piece in enumerate(data.split("\n")):
            self.lines += [""] if at else []
            if piece and not self.lines[-1] and self._open:
                piece = " " * self._open[-1][1] + piece
            self.lines[-1] += piece

    def _end_line(self) -> None:
        self._after_break = False
        if self.lines[-1].strip(" \t"):
            self.lines.append("")
        else:
            self.lines[-1] = ""
