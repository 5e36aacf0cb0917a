"""The questions of a Moodle XML file, with what each inherits from its prototype."""

import base64
import binascii
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from msgspec import Struct

from grader.exchange.importing.xmlfile import read_xml
from grader.model.errors import InputError, file_error
from grader.model.messages import msg

MAX_MIB = 64
MAX_ELEMENTS = 1_000_000
# A question that leaves one of these empty has its prototype's.
_INHERITED = (
    *("template", "language", "acelang", "grader"),
    *("cputimelimitsecs", "memlimitmb", "sandboxparams"),
)


class Question(Struct, frozen=True):
    """One <question>, of any of Moodle's types."""

    element: Element
    prototype: "Question | None" = None  # If the same file defines its type.

    @property
    def name(self) -> str:
        return " ".join(text_in(self.element, "name").split())[:100]

    @property
    def is_prototype(self) -> bool:
        return self.option("prototypetype") not in ("", "0")

    def option(self, tag: str) -> str:
        """Return an option's value, without the blanks around it."""
        own = self.element.findtext(tag, "").strip()
        if tag == "template" and self.element.find("pertesttemplate") is not None:  # An old export.
            is_combined = self.option("enablecombinator") not in ("", "0")
            own = self.option("combinatortemplate" if is_combined else "pertesttemplate")
        return own or (self.prototype.option(tag) if self.prototype and tag in _INHERITED else "")

    def support_files(self) -> dict[str, bytes]:
        inherited = self.prototype.support_files() if self.prototype else {}
        return inherited | files_in(self.element.iterfind("testcases/file"))


def read_questions(path: Path) -> Iterator[Question]:
    root = read_xml(path, MAX_MIB, MAX_ELEMENTS)
    if root.tag != "quiz":
        cause = msg("it is not a question bank. In Moodle, export it as 'Moodle XML format'.")
        raise file_error(path, cause)
    found = [Question(each) for each in root.iterfind("question") if each.get("type") != "category"]
    prototypes = {each.option("coderunnertype"): each for each in found if each.is_prototype}
    for each in found:
        if not each.is_prototype:
            yield Question(each.element, prototypes.get(each.option("coderunnertype")))


def text_in(parent: Element, tag: str) -> str:
    return parent.findtext(f"{tag}/text", "")


def files_in(elements: Iterable[Element]) -> dict[str, bytes]:
    """Decode <file> elements. The names are a stranger's, and may not be fit for a path."""
    return {
        (each.get("path", "") + each.get("name", "")).lstrip("/"): from_base64(each.text or "")
        for each in elements
    }


def from_base64(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except (binascii.Error, ValueError):
        raise InputError(msg("one of its files is damaged. Export it again.")) from None
