"""The points, visibility, names and messages that an exercise gives its unit tests."""

import re
from collections.abc import Sequence

from msgspec import Struct

from grader.model.errors import suggestion
from grader.model.messages import Message, msg
from grader.problem.exercises.statement import by_language
from grader.storage.yamlfile import Node

POINTS, VISIBLE, NAMES, MESSAGES = SETTING_KEYS = ("points", "visible", "names", "messages")
MOST_POINTS = 1_000_000
_EVERY_TEST = "*"
_LONGEST_PATTERN = 300
_NAMES_LISTED = 5


class Choice(Struct, frozen=True):
    """A value for the tests that a name or a pattern matches."""

    pattern: str
    node: Node


class TestSettings(Struct, frozen=True):
    choices: dict[str, list[Choice]]  # By key, in the order in which they are written.

    def chosen(self, key: str, names: Sequence[Sequence[str]]) -> list[Node | None]:
        """Find the value for each test, given all the names by which each can be called, its usual
        one first. Raises InputError for a pattern that matches no test.

        The pattern that matches the fewest tests wins, and of two such the later.
        """
        matches = []
        for choice in self.choices[key]:
            found = {n for n, own in enumerate(names) if any(_fits(choice.pattern, x) for x in own)}
            if not found:
                usual = [*dict.fromkeys(own[0] for own in names)]
                listed = ", ".join([*usual[:_NAMES_LISTED], "..."][: len(usual)])
                hint = suggestion(choice.pattern, usual)
                cause = msg(
                    "no unit test is called '{name}'.{hint}",
                    name=choice.pattern,
                    hint=hint or msg(" The tests are: {names}.", names=listed),
                )
                raise choice.node.error(cause)
            matches.append((found, choice.node))
        matches.sort(key=lambda each: -len(each[0]))
        values = {number: node for found, node in matches for number in found}
        return [values.get(number) for number in range(len(names))]


def read_test_settings(settings: Node) -> TestSettings:
    choices = {VISIBLE: _visible(settings[VISIBLE])}
    for key in (POINTS, NAMES, MESSAGES):
        if settings[key] and not settings[key].is_map:
            cause = msg(
                "'{key}' must hold lines of the form 'name of a test: value', indented.", key=key
            )
            raise settings[key].error(cause)
        choices[key] = [Choice(*each) for each in settings[key].entries().items()]
    for choice in choices[POINTS]:
        choice.node.number(0, MOST_POINTS)
    for choice in choices[NAMES]:
        choice.node.text()
    for choice in choices[MESSAGES]:
        message_in(choice.node)
    return TestSettings(choices)


def message_in(node: Node) -> Message:
    """Read a text, or one for each language. As a template, it holds no data of a run, and so may
    be shown for a hidden test."""
    given = by_language(node) or {"": node}
    texts = {code[:2]: each.text().strip() for code, each in given.items()}
    first = next(iter(texts.values())).replace("{", "{{").replace("}", "}}")
    return Message(first, {}, texts if node.is_map else {})


def _visible(node: Node) -> list[Choice]:
    """Read `true`, a name, a list of names, or a map of names to `true` and `false`."""
    if node.is_map:
        for value in node.entries().values():
            value.boolean()
        return [Choice(*each) for each in node.entries().items()]
    if node.is_text and node.text() in ("true", "false"):
        return [Choice(_EVERY_TEST, node)]
    items = [node] if node.is_text else node.items()
    return [Choice(item.text(), item.with_value("true")) for item in items]


def _fits(pattern: str, name: str) -> bool:
    """Match a name, where * stands for any text. Brackets are text, as in `test_sum[1-2]`."""
    first, *rest = map(re.escape, pattern[:_LONGEST_PATTERN].replace("::", ".").split("*"))
    # An atomic group takes the first place that fits, so many stars cost no backtracking.
    middle = "".join(f"(?>.*?{part})" for part in rest[:-1])
    return bool(re.fullmatch(first + middle + (f".*{rest[-1]}" if rest else ""), name, re.DOTALL))
