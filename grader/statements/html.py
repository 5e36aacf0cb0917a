"""The HTML writer: a page that needs no other file, or a fragment for another page."""

import base64
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

import nh3

from grader.model.letters import letter
from grader.statements import mathml
from grader.statements.document import Content, Element, Formula, Picture, Sample, Sheet
from grader.statements.images import MEDIA_TYPES
from grader.statements.labels import Cover, Labels, cover_for, labels_for

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
# A browser would break a line between these and a formula.
_OPENING, _CLOSING = "([“", ")]”.,;:!?-"
_NARROW_SAMPLE = 16  # This and the next are in characters a line.
_HALF_PAGE = 40
_TAGS = {
    *("article", "header", "section", "div", "span", "p", "h1", "h2", "h3", "h4", "blockquote"),
    *("ul", "ol", "li", "table", "thead", "tbody", "tr", "td", "th", "figure", "figcaption", "img"),
    *("a", "em", "strong", "code", "samp", "pre", "s", "u", "sub", "sup", "small", "mark", "br"),
    *("hr", "wbr"),
}
_ATTRIBUTES = {
    "*": {"class", "id", "lang"},
    "a": {"href"},
    "img": {"src", "alt", "width"},
    "ol": {"start"},
    **{cell: {"colspan", "rowspan"} for cell in ("td", "th")},
    **dict.fromkeys(mathml.TAGS, mathml.ATTRIBUTES),
}


def stylesheet() -> str:
    """Return html_fragment's CSS. Each rule is under .statement, to leave the page alone."""
    return (files(__package__) / "statement.css").read_text(encoding="utf-8")


def html_fragment(sheet: Sheet, problem_letter: str = "") -> str:
    """Write a sanitised <article class="statement">: no styles or scripts, and inline images."""
    labels = labels_for(sheet, problem_letter)
    writer = _HtmlWriter(sheet, labels, f"problem-{problem_letter}".removesuffix("-"))
    return _sanitised(
        f'<article class="statement" id="{writer.anchor}" lang="{sheet.language}">'
        f"{_header(sheet, labels)}\n{writer.all(sheet.text.body)}{writer.notes()}</article>"
    )


def html_page(sheets: Sequence[Sheet], title: str | None = None) -> str:
    cover = cover_for(sheets, title)
    parts = [html_fragment(sheet, letter(n) if cover else "") for n, sheet in enumerate(sheets)]
    first = cover or sheets[0]
    parts = [_sanitised(_cover(cover)), *parts] if cover else parts
    return page_around(parts, first.title, first.language)


def page_around(parts: Sequence[str], title: str, language: str) -> str:
    """Make a page that needs no other file, of markup that is already sanitised."""
    page_style = (files(__package__) / "page.css").read_text(encoding="utf-8")
    return "\n".join(
        [
            f'<!DOCTYPE html>\n<html lang="{language}">\n<head>\n<meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(title)}</title>",
            f"<style>\n{stylesheet()}{page_style}</style>\n</head>\n<body>",
            *parts,
            "</body>\n</html>\n",
        ]
    )


def _sanitised(markup: str) -> str:
    """Clean the markup, as a second defence: the writer has escaped every text already."""

    def kept(tag: str, attribute: str, value: str) -> str | None:
        is_data = value.lstrip().lower().startswith("data:")
        return value if attribute not in ("src", "href") or is_data == (tag == "img") else None

    return nh3.clean(
        markup,
        tags=_TAGS | mathml.TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=kept,
        url_schemes={"http", "https", "mailto", "data"},
    )


def _text_tag(tag: str, text: str, kind: str = "") -> str:
    classes = f' class="{kind}"' if kind else ""
    return f"<{tag}{classes}>{escape(text)}</{tag}>" if text else ""


def _header(sheet: Sheet, labels: Labels) -> str:
    def line(kind: str, pairs: list[tuple[str, str]]) -> str:
        spans = (
            f"<span>{escape(name)}: {_text_tag('strong', value)}</span>" for name, value in pairs
        )
        return f'<p class="{kind}">{" ".join(spans)}</p>' if pairs else ""

    return (
        f"<header>{_text_tag('p', labels.label, 'label')}{_text_tag('h1', sheet.title)}"
        f"{line('limits', labels.limits)}{line('allowances', labels.allowances)}"
        f"{_text_tag('p', labels.remark, 'remark')}</header>"
    )


def _cover(cover: Cover) -> str:
    head = "".join(_text_tag("th", column) for column in cover.columns)
    rows = "".join(
        f'<tr><th>{mark}</th><td><a href="#problem-{mark}">{escape(title)}</a></td>'
        f"{_text_tag('td', time)}{_text_tag('td', memory)}</tr>"
        for mark, title, time, memory in cover.rows
    )
    return (
        f'<section class="statement cover">{_text_tag("h1", cover.title)}'
        f"{_text_tag('p', cover.subtitle, 'subtitle')}"
        f"<table><thead><tr><th></th>{head}</tr></thead><tbody>{rows}</tbody></table>"
        f"{''.join(_text_tag('p', remark) for remark in cover.remarks)}</section>"
    )


def _listing(text: str) -> str:
    # Right after <pre>, a first empty line would be dropped; so would a last one without this end.
    return f"<pre><samp>{escape(text)}\n</samp></pre>"


def _sample(sample: Sample, labels: Labels) -> str:
    if sample.dialogue:
        turns = "".join(
            _text_tag("p", labels.next_pass, "pass")
            if turn.side == "pass"
            else f'<div class="{turn.side}">{_listing(turn.text)}</div>'
            for turn in sample.turns
        )
        return (
            f'<div class="dialogue"><p class="heads">{_text_tag("span", labels.judge)} '
            f"{_text_tag('strong', f'{labels.dialogue} {sample.number}')} "
            f"{_text_tag('span', labels.program)}</p>{turns}</div>\n"
        )
    widest = max(len(line) for turn in sample.turns for line in turn.text.split("\n"))
    size = "wide" if widest > _HALF_PAGE else "medium" if widest > _NARROW_SAMPLE else "narrow"
    halves = (
        f"<div>{_text_tag('p', f'{name} {sample.number}', 'heads')}{_listing(turn.text)}</div>"
        for name, turn in zip((labels.input, labels.output), sample.turns, strict=True)
    )
    return f'<div class="sample {size}">{"".join(halves)}</div>\n'


class _HtmlWriter:
    def __init__(self, sheet: Sheet, labels: Labels, anchor: str) -> None:
        self._text, self._labels, self.anchor = sheet.text, labels, anchor

    def all(self, contents: Iterable[Content]) -> str:
        parts: list[Content] = ["", *contents, ""]
        written = {}
        for at, part in enumerate(parts):
            if isinstance(part, Formula) and not part.display:
                before = after = ""
                if isinstance(left := parts[at - 1], str):
                    parts[at - 1] = kept = left.rstrip(_OPENING)
                    before = left[len(kept) :]
                if isinstance(right := parts[at + 1], str):
                    parts[at + 1] = kept = right.lstrip(_CLOSING)
                    after = right.removesuffix(kept)
                written[at] = mathml.mathml(part, before, after)
        return "".join(written.get(at) or self._one(part) for at, part in enumerate(parts))

    def notes(self) -> str:
        items = "".join(
            f'<li id="{self.anchor}-note-{number}">{self.all(note.children)}</li>'
            for number, note in enumerate(self._text.notes, 1)
        )
        return f'<ol class="notes">{items}</ol>' if items else ""

    def _one(self, content: Content) -> str:
        match content:
            case Formula():
                return mathml.mathml(content)
            case Sample():
                return _sample(content, self._labels)
            case Picture():
                return self._picture(content)
            case Element():
                return self._element(content)
        return escape(content, quote=False)

    def _picture(self, picture: Picture) -> str:
        kind = MEDIA_TYPES[picture.file.rpartition(".")[2]]
        data = base64.b64encode(self._text.images[picture.file]).decode()
        width = f' width="{picture.width}"' if picture.width else ""
        return f'<img alt="{escape(picture.alt)}"{width} src="data:{kind};base64,{data}">'

    def _element(self, element: Element) -> str:
        name, attributes = element.name, dict(element.attributes)
        if name == "note":
            number = attributes["number"]
            return f'<sup><a href="#{self.anchor}-note-{number}">{number}</a></sup>'
        if name in ("br", "hr"):
            return f"<{name}>"
        inner = self.all(element.children)
        if name == "pre":
            return f"<pre><code>{inner}</code></pre>\n"
        if name == "table":
            return f'<div class="table"><table>{inner}</table></div>\n'
        if side := "center" if name == "center" else attributes.pop("align", ""):
            attributes["class"] = side
        name = {"fault": "mark", "center": "div"}.get(name, name)
        written = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
        end = "\n" if name in ("p", "h2", "li", "tr") else ""
        return f"<{name}{written}>{inner}</{name}>{end}"
