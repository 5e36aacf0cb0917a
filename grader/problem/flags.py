"""A problem's own compiler flags."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.model.errors import suggestion
from grader.model.language import Language
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.problem.rules import grammar_of
from grader.storage.yamlfile import Node

FLAGS = "flags"
_MAX_FLAGS = 100
# A package may come from anywhere, so no flag may name a file, a plug-in or another program.
_GCC = (
    r"-W(?![lap],)[a-z][a-z0-9+-]*(?:=[a-z0-9+-]+)?|-[Ww]|-pedantic(?:-errors)?|-ansi"
    r"|-std=[a-z0-9+:]+|-O(?:[0-3sg]|fast)?|-g[0-3]?|-D\w+(?:=[\w.+-]*)?|-U\w+|-l\w[\w+]*|-pthread"
    r"|-f(?:no-)?(?:builtin(?:-\w+)?|wrapv|trapv|(?:un)?signed-char|common|permissive|exceptions"
    r"|rtti|asm|strict-aliasing|stack-protector(?:-all|-strong)?)|-fmax-errors=\d+"
)
_JAVAC = r"-Xlint(?::[a-z,-]+)?|-Werror|-deprecation|-nowarn|-g|--(?:release|source|target)=[\d.]+"
_ALLOWED = {"c": _GCC, "cpp": _GCC, "java": _JAVAC}
_WITH_A_VALUE = lazy_pattern(r"(?<!\S)--?(release|source|target) +(?=\d)")
_COMMAS = lazy_pattern(r",(?= -)|,$")


def read_flags(
    node: Node, languages: Mapping[str, Language], allowed: Sequence[str], solution: Path | None
) -> dict[str, tuple[str, ...]]:
    """Read the value of `flags`, by language key. Flags that name no language are for the one
    that takes flags among those `allowed`, or else for the solution's."""
    if not node:
        return {}
    takers = {key: each for key, each in languages.items() if grammar_of(each) in _ALLOWED}
    if not node.is_map:
        key = _only_language(node, takers, allowed, solution)
        return {key: _read_list(node, takers[key])}
    flags = {}
    for name, listed in node.entries().items():
        if (key := name.lower().replace("+", "p")) not in takers:
            cause = msg(
                "flags are for {known}, not for '{name}'.{hint}",
                known=", ".join(takers),
                name=name,
                hint=suggestion(name, takers),
            )
            raise listed.error(cause)
        flags[key] = _read_list(listed, takers[key])
    return flags


def _only_language(
    node: Node, takers: Mapping[str, Language], allowed: Sequence[str], solution: Path | None
) -> str:
    keys = [key for key, each in takers.items() if not {key, *each.aliases}.isdisjoint(allowed)]
    if len(keys) != 1 and solution:
        ending = solution.suffix.lower()
        keys = [key for key in takers if ending in takers[key].extensions and not keys][:1]
    if len(keys) != 1:
        cause = msg("say which language the flags are for, as in 'flags: {{c: -Wall -Werror}}'.")
        raise node.error(cause)
    return keys[0]


def _read_list(node: Node, language: Language) -> tuple[str, ...]:
    text = _COMMAS.sub("", " ".join(node.words()))
    flags = tuple(_WITH_A_VALUE.sub(r"--\1=", text).split())
    if len(flags) > _MAX_FLAGS:
        raise node.error(msg("a language may have {limit} flags at most.", limit=_MAX_FLAGS))
    for flag in flags:
        if not re.fullmatch(_ALLOWED[grammar_of(language) or ""], flag, re.ASCII):
            cause = msg(
                "a problem cannot give the flag '{flag}' for {language}. It may choose warnings, "
                "the standard, macros and libraries. Put any other flag under 'languages' in "
                "config.yaml.",
                flag=flag,
                language=language.name,
            )
            raise node.error(cause)
    return flags
