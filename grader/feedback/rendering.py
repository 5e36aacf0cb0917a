"""Templates in which every value is text, in the reader's language."""

import base64
import hashlib
import math
from collections.abc import Mapping

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from grader.feedback.visible import visible
from grader.feedback.words import WORDS
from grader.model.messages import Message, msg


def environment(package: str, words: Mapping[str, Message], language: str) -> Environment:
    """For `package`'s templates, which may import this package's and say `words`."""
    fixed: dict[str, str] = {}
    point = msg("{number}", number=0.5).render(language)[1]

    def said(message: Message) -> str:
        if message.arguments:
            return message.render(language)
        if message.template not in fixed:
            fixed[message.template] = message.render(language)
        return fixed[message.template]

    def as_text(value: object) -> object:
        if isinstance(value, Message):
            return visible(said(value))
        return visible(value) if isinstance(value, str) and type(value) is not Markup else value

    def number(value: float, decimals: int = 2) -> str:
        return f"{value:.{decimals}f}".rstrip("0").rstrip(".").replace(".", point)

    def out_of(points: float, most: float) -> str:
        return number(points) if math.isinf(most) else f"{number(points)} / {number(most)}"

    pages = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("grader.feedback")]),
        autoescape=True,
        finalize=as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.filters.update(number=number, out_of=out_of)
    pages.globals.update(
        say={name: said(message) for name, message in (WORDS | dict(words)).items()},
        language="pt-BR" if language == "pt" else language,
    )
    return pages


def inline(pages: Environment, *names: str) -> tuple[Markup, str]:
    """Our own style or script files as one text, and its name in a content policy."""
    assert pages.loader
    text = "".join(pages.loader.get_source(pages, name)[0] for name in names)
    digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    return Markup(text), f"'sha256-{digest}'"
