"""Tokenising many sources: by their syntax trees where the language has a grammar, which are made
in the sandbox and remembered from one run to the next."""

from array import array
from collections.abc import Iterable, Sequence
from functools import cache, partial
from hashlib import blake2b

from grader.context import Context
from grader.judging.parser_runs import call_parser
from grader.judging.syntax_trees import MAX_CHARACTERS, TEXT_S
from grader.model.errors import JudgeError, describe_failure
from grader.model.messages import msg
from grader.similarity.corpus import SourceFeatures, features_of
from grader.similarity.dialects import Dialect
from grader.similarity.tokens import MAX_LEXEMES, TokenizedSource, lex, tokens_of
from grader.similarity.wording import Dictated
from grader.storage.memos import Memo, value_key

_LEXEMES_OF = "reference.syntax.lexemes.lexemes_of"
_LEAST_IN_A_RUN = 150  # Starting the parser costs as much as parsing a third of so many sources.


class Tokenizer:
    """Tokenises one problem's sources. `key` names what it remembers in the cache."""

    def __init__(self, context: Context, key: str) -> None:
        self._context = context
        # Packed, by the digest of a grammar and a text.
        self._lexemes = Memo(context.cache, f"lexemes {key}", bytes)
        self._features = Memo(context.cache, f"features {key}", SourceFeatures)
        self.can_parse = True

    def prepare(self, texts: Iterable[str], dialect: Dialect) -> None:
        """Parse those of the texts that are new, many in each run of the sandbox."""
        if not dialect.grammar:
            return
        new = {}
        for text in map(_cleaned, texts):
            if self._lexemes.get(key := _key(text, dialect)) is None:
                new[key] = text
        if not (new and self.can_parse):
            return
        try:
            self._parse(new, dialect.grammar)
        except (JudgeError, OSError) as error:
            self.can_parse = False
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
        return tokens_of(
            text, array(_width_for(text), packed) if packed else lex(text, dialect), dialect
        )

    def features(
        self, texts: Sequence[str], dialect: Dialect, dictated: Dictated
    ) -> SourceFeatures:
        """Find the features of a source whose files were prepared."""
        are_parsed = [bool(self._lexemes.get(_key(_cleaned(text), dialect))) for text in texts]
        key = value_key(texts, are_parsed, _dialect_key(dialect), dictated.key)
        if not (found := self._features.get(key)):
            found = features_of([self.tokens(text, dialect) for text in texts], dictated)
            self._features.put(key, found)
        return found

    def save(self) -> None:
        """Remember the texts of this run, and no others."""
        self._lexemes.save()
        self._features.save()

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
                packed = array(_width_for(texts[key]), found if isinstance(found, list) else [])
                self._lexemes.put(key, packed.tobytes())


def _width_for(text: str) -> str:
    """Choose the narrowest type of array that holds any place in a text."""
    return "H" if len(text) < 2**16 else "I"


@cache
def _dialect_key(dialect: Dialect) -> bytes:
    return value_key(dialect)


def _cleaned(text: str) -> str:
    return text[:MAX_CHARACTERS].removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _key(text: str, dialect: Dialect) -> bytes:
    return blake2b(f"{dialect.grammar} {text}".encode(errors="replace"), digest_size=16).digest()
