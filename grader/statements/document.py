"""The tree that the Markdown reader makes and the writers take. It is all data, never markup."""

from msgspec import Struct

from grader.model.findings import Finding
from grader.model.limits import RunLimits
from grader.model.messages import Message


class Math(Struct, frozen=True, omit_defaults=True):
    """A node of a formula. `tag` is MathML's, or one of these, which MathML only implies:

    op        a name such as log. `style` is "limits" where its scripts may go above and below
    binomial  its two children
    fenced    children between delimiters that grow; the first and the last child are those
    accent    `text` above its child, or below with the style "under"
    """

    tag: str
    text: str = ""
    style: str = ""
    children: "tuple[Math, ...]" = ()
    em: float = 0.0  # A space's width, or a delimiter's height.
    colour: str = ""


class Formula(Struct, frozen=True, tag=True):
    root: Math
    display: bool


class Picture(Struct, frozen=True, tag=True):
    """An image in a text."""

    file: str  # A key of Text.images.
    alt: str
    caption: str
    width: str  # Pixels, a percentage, or empty.


class Turn(Struct, frozen=True):
    """A block of a sample's text."""

    side: str  # "input", "output", or "pass" for the break between two passes.
    text: str


class Sample(Struct, frozen=True, tag=True):
    """A sample test, as a statement shows it."""

    number: int
    turns: tuple[Turn, ...]  # The input and the output, unless it is a dialogue.
    dialogue: bool = False


class Element(Struct, frozen=True, tag=True):
    """A node of a text, such as a paragraph."""

    name: str  # HTML's, or "note" for a footnote's mark, or "fault" for what cannot be shown.
    children: "tuple[Content, ...]" = ()
    attributes: dict[str, str] = {}


Content = str | Element | Formula | Picture | Sample


class Text(Struct, frozen=True, kw_only=True):
    """A parsed statement or editorial, and what is wrong with it."""

    body: tuple[Content, ...]
    notes: tuple[Element, ...]  # Footnote N is notes[N - 1].
    images: dict[str, bytes]  # Each name ends in .png, .jpg or .svg.
    findings: tuple[Finding, ...]


class Sheet(Struct, frozen=True, kw_only=True):
    """One problem's statement or editorial, with its title and limits."""

    title: str
    language: str
    editorial: bool
    remark: Message  # What its task type and its rules say under the title, if anything.
    limits: RunLimits | None  # None where no program is run.
    allowances: dict[RunLimits, list[str]]  # Other limits, and the languages that get them.
    text: Text
    shows_calls: bool = False  # Its samples are calls of a function.
