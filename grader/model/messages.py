"""Words for people, kept as a template and its arguments until the reader's language is known."""

import gettext
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from msgspec import Struct

DOMAIN = "grader"
LOCALE_FOLDER = Path(__file__).parent.parent / "locale"
_READER = ContextVar("reader", default="")


@contextmanager
def reading_in(language: str) -> Iterator[None]:
    """Takes the locale's place, for this thread alone: a server has many readers at once."""
    token = _READER.set(language)
    try:
        yield
    finally:
        _READER.reset(token)


def reader_language() -> str:
    """`en` or `pt`. Left to itself, gettext would read LANGUAGE=en:pt as Portuguese."""
    settings = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    wishes = (_READER.get() or next(filter(None, settings), "")).split(":")
    return next((wish[:2] for wish in wishes if wish.startswith(("en", "pt"))), "en")


class Message(Struct, frozen=True):
    """`versions` holds somebody else's own translations of the whole text, by language."""

    template: str
    arguments: "dict[str, str | int | float | Message]" = {}
    versions: dict[str, str] = {}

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
            return self._in(chosen, gettext.NullTranslations())
        catalogue = gettext.translation(DOMAIN, LOCALE_FOLDER, [chosen], fallback=True)
        return self._in(chosen[:2], catalogue)

    def _in(self, language: str, catalogue: gettext.NullTranslations) -> str:
        if language in self.versions:
            return self.versions[language]

        def shown(value: str | float | Message) -> str:
            if isinstance(value, Message):
                return value._in(language, catalogue) if value else ""
            if isinstance(value, float):
                whole, _, fraction = f"{value:.3f}".rstrip("0").partition(".")
                if not fraction:
                    return whole
                number = msg("{whole}.{fraction}", whole=whole, fraction=fraction)
                return number._in(language, catalogue)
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


def in_languages(texts: dict[str, str]) -> Message:
    """Somebody else's words, by codes such as `en` and `pt-BR`. Other readers get the first."""
    versions = {code[:2].lower(): text for code, text in texts.items()}
    return Message("{text}", {"text": next(iter(texts.values()))}, versions)


NO_MESSAGE = Message("")
