"""Tokenising many sources: by their syntax trees where the language has a grammar, which are made
in the sandbox and remembered from one run to the next."""

from array import array
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from pathlib import Path

import msgspec

from grader._version import __version__
from grader.context import Context
from grader.judging.parser_runs import call_parser
from grader.judging.syntax_trees import MAX_CHARACTERS, TEXT_S
from grader.model.errors import JudgeError, describe_failure
from grader.model.messages import msg
from grader.similarity.dialects import Dialect
from grader.similarity.tokens import MAX_LEXEMES, TokenizedSource, lex, tokens_of
from grader.storage.entries import LEXEMES, lease_new_or_old, note_added
from grader.storage.files import digest, write_atomically

_LEXEMES_OF = "reference.syntax.lexemes.lexemes_of"
_LEAST_IN_A_RUN = 40  # Starting the parser costs as much as parsing so many short sources.


class Tokenizer:
    """Tokenises one problem's sources. `key` names what it remembers in the cache."""

    def __init__(self, context: Context, key: str) -> None:
        self._context = context
        self._file = context.cache / LEXEMES / digest(__version__, key)[:32] / "lexemes"
        self._stored = _read(self._file)
        self._lexemes: dict[bytes, bytes] = {}  # Packed, by the digest of a grammar and a text.
        self._can_parse = True

    def prepare(self, texts: Iterable[str], dialect: Dialect) -> None:
        """Parse those of the texts that are new, many in each run of the sandbox."""
        if not dialect.grammar:
            return
        new = {}
        for text in map(_cleaned, texts):
            if (key := _key(text, dialect)) in self._stored:
                self._lexemes[key] = self._stored[key]
            elif key not in self._lexemes:
                new[key] = text
        if not (new and self._can_parse):
            return
        try:
            self._parse(new, dialect.grammar)
        except (JudgeError, OSError) as error:
            self._can_parse = False
            self._context.progress.warn(
                msg(
                    "The sources could not be parsed, so some similar ones may be missed: {cause}",
                    cause=describe_failure(error),
                )
            )

    def tokens(self, text: str, dialect: Dialect) -> TokenizedSource:
        """Tokenise a text that was prepared. The lexer takes one that has no tree."""
        text = _cleaned(text)
        packed = self._lexemes.get(_key(text, dialect))
        return tokens_of(text, array("I", packed) if packed else lex(text, dialect), dialect)

    def save(self) -> None:
        """Remember the texts of this run, and no others."""
        if self._lexemes.keys() != self._stored.keys():
            with suppress(OSError):  # They will be parsed again.
                _lease = lease_new_or_old(self._file.parent)
                write_atomically(self._file, msgspec.msgpack.encode(self._lexemes))
                note_added(self._context.cache, self._file.parent)

    def _parse(self, texts: dict[bytes, str], grammar: str) -> None:
        pool, keys = self._context.pool, [*texts]
        runs = max(1, min(pool.jobs, len(keys) // _LEAST_IN_A_RUN))
        parts = [keys[start::runs] for start in range(runs)]
        call = partial(
            call_parser, function=_LEXEMES_OF, grammar=grammar, answer_type=list[int], call_s=TEXT_S
        )
        futures = [
            pool.submit(partial(call, calls=[(texts[key], grammar, MAX_LEXEMES) for key in part]))
            for part in parts
        ]
        for part, future in zip(parts, futures, strict=True):
            for key, found in zip(part, future.result(), strict=True):
                self._lexemes[key] = array("I", found).tobytes() if isinstance(found, list) else b""


def _read(file: Path) -> dict[bytes, bytes]:
    try:
        return msgspec.msgpack.decode(file.read_bytes(), type=dict[bytes, bytes])
    except (OSError, msgspec.DecodeError):
        return {}


def _cleaned(text: str) -> str:
    return text[:MAX_CHARACTERS].removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _key(text: str, dialect: Dialect) -> bytes:
    return blake2b(f"{dialect.grammar} {text}".encode(errors="replace"), digest_size=16).digest()
