"""Words for people, kept as a template and its arguments until the reader's language is known."""

import gettext
import os
from pathlib import Path

from msgspec import Struct

DOMAIN = "grader"
LOCALE_FOLDER = Path(__file__).parent.parent / "locale"


def reader_language() -> str:
    """`en` or `pt`. Left to itself, gettext would read LANGUAGE=en:pt as Portuguese."""
    settings = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    wishes = next(filter(None, settings), "").split(":")
    return next((wish[:2] for wish in wishes if wish.startswith(("en", "pt"))), "en")


class Message(Struct, frozen=True):
    template: str
    arguments: "dict[str, str | int | float | Message]" = {}

    def __str__(self) -> str:
        """In the language of the environment's locale."""
        return self.render()

    def __bool__(self) -> bool:
        return bool(self.template)

    def render(self, language: str | None = None) -> str:
        if not self.template:
            return ""
        chosen = (language or reader_language()).replace("-", "_")
        if chosen == "en":
            return self._in(gettext.NullTranslations())
        return self._in(gettext.translation(DOMAIN, LOCALE_FOLDER, [chosen], fallback=True))

    def _in(self, catalogue: gettext.NullTranslations) -> str:
        def shown(value: str | float | Message) -> str:
            if isinstance(value, Message):
                return value._in(catalogue) if value else ""
            if isinstance(value, float):
                whole, _, fraction = f"{value:.3f}".rstrip("0").partition(".")
                if not fraction:
                    return whole
                return msg("{whole}.{fraction}", whole=whole, fraction=fraction)._in(catalogue)
            return str(value)

        arguments = {name: shown(value) for name, value in self.arguments.items()}
        return catalogue.gettext(self.template).format_map(arguments)


def msg(template: str, /, **arguments: object) -> Message:
    """`template` must be a literal: the tests look for its translation."""
    return Message(
        template,
        {
            name: value if isinstance(value, int | float | Message) else str(value)
            for name, value in arguments.items()
        },
    )


def joined(messages: list[Message], separator: str = "\n") -> Message:
    arguments = {f"m{number}": message for number, message in enumerate(messages)}
    return Message(separator.join(f"{{{name}}}" for name in arguments), dict(arguments))


def verbatim(text: str) -> Message:
    """Somebody else's words, which are not translated."""
    return Message("{text}", {"text": text})


NO_MESSAGE = Message("")
