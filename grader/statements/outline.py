"""A tree grown from tags that open and close, which an author's raw HTML need not do in order."""

import itertools

from msgspec import Struct

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.statements.document import Content, Element, Formula, Picture, Sample

MAX_DEPTH = 16
MAX_COLUMNS = 50
_BLOCKS = ("div", "center", "figure", "figcaption", "p", "table", "ul", "ol", "blockquote", "hr")
_ENDED_BY = {"li": ("li",), "p": ("p",), "td": ("td", "th", "tr"), "th": ("td", "th", "tr")}
_CELLS = ("td", "th")


class _Open(Struct):
    name: str
    attributes: dict[str, str]
    raw: bool
    children: list[Content] = []


class Outline:
    """A raw tag closes only raw tags, and is closed with the Markdown around it."""

    def __init__(self) -> None:
        self._open = [_Open("", {}, raw=False)]

    def add(self, *content: Content) -> None:
        self._open[-1].children += content

    def open(self, name: str, attributes: dict[str, str], *, raw: bool = False) -> None:
        while raw and self._open[-1].raw and name in self._enders():
            self._close_last()
        if len(self._open) > MAX_DEPTH:
            raise InputError(
                msg("the text nests deeper than {limit} levels. Flatten it.", limit=MAX_DEPTH)
            )
        self._open.append(_Open(name, attributes, raw))

    def close(self) -> None:
        while self._close_last().raw:
            pass

    def close_raw(self, name: str) -> None:
        names = [part.name for part in itertools.takewhile(lambda o: o.raw, self._open[::-1])]
        for _ in range(names.index(name) + 1 if name in names else 0):
            self._close_last()

    def finished(self) -> tuple[Content, ...]:
        while len(self._open) > 1:
            self._close_last()
        return tuple(self._open[0].children)

    def _enders(self) -> tuple[str, ...]:
        return _ENDED_BY.get(self._open[-1].name, ("tr",) * (self._open[-1].name == "tr"))

    def _close_last(self) -> _Open:
        last = self._open.pop()
        if last.name == "p":
            self.add(*_paragraphs(last))
        elif last.name == "table":
            self.add(*_table(last.children))
        elif last.name in ("ul", "ol"):
            items = (_as(("li",), child) for child in last.children if not _is_blank(child))
            self.add(Element(last.name, tuple(items), last.attributes))
        else:
            self.add(Element(last.name, tuple(last.children), last.attributes))
        return last


def _is_blank(content: Content) -> bool:
    return isinstance(content, str) and not content.strip()


def _is(names: tuple[str, ...], content: Content) -> bool:
    return isinstance(content, Element) and content.name in names


def _as(names: tuple[str, ...], content: Content) -> Element:
    if isinstance(content, Element) and content.name in names:
        return content
    return Element(names[0], (content,))


def _stands_alone(content: Content) -> bool:
    display = isinstance(content, Formula) and content.display
    return display or isinstance(content, Sample) or _is(_BLOCKS, content)


def _paragraphs(paragraph: _Open) -> list[Content]:
    """Blocks step out of a paragraph, and one with only pictures is a figure."""
    parts: list[Content] = []
    for alone, group in itertools.groupby(paragraph.children, _stands_alone):
        run = tuple(group)
        seen = [content for content in run if not _is_blank(content)]
        if alone:
            parts += run
        elif seen and all(isinstance(c, Picture) for c in seen):
            captions = (c.caption for c in seen if isinstance(c, Picture) and c.caption)
            parts.append(
                Element("figure", (*run, *(Element("figcaption", (c,)) for c in captions)))
            )
        elif seen:
            parts.append(Element("p", run, paragraph.attributes))
    return parts


def _table(children: list[Content]) -> list[Content]:
    """Rows of cells, and nothing else. What else there is, such as a caption, goes above it."""
    rows = [
        Element("tr", tuple(_as(_CELLS, cell) for cell in row.children if not _is_blank(cell)))
        for row in children
        if isinstance(row, Element) and row.name == "tr"
    ]
    for row in rows:
        cells = (cell for cell in row.children if isinstance(cell, Element))
        if sum(int(cell.attributes.get("colspan", 1)) for cell in cells) > MAX_COLUMNS:
            raise InputError(
                msg("a table has more than {limit} columns. Split it.", limit=MAX_COLUMNS)
            )
    others = [child for child in children if not _is(("tr",), child)]
    filled = tuple(row for row in rows if row.children)
    return [*others, Element("table", filled)] if filled else others
