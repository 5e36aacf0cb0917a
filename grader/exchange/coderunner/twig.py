"""Rendering the common part of Twig, the language of CodeRunner's templates.

Jinja2 parses it, but does not run it: the two differ on scopes, ranges and how values are printed,
and Jinja2's sandbox bounds neither time nor memory.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from random import Random
from types import SimpleNamespace
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes

from grader.exchange.coderunner import twig_values as php
from grader.model.errors import InputError
from grader.model.messages import msg

MAX_STEPS = 100_000
MAX_CHARACTERS = 2_000_000  # Of all the texts that are read, computed and written.
MARKUP = re.compile(r"\{[{%#]")
_JINJA = Environment(trim_blocks=True, keep_trailing_newline=True, autoescape=False)
_ELSEIF = re.compile(r"(\{%-?\s*)elseif\b")
# An interpolation, an unusual escape and a computed key would be parsed, and misread.
_MISREAD_STRING = re.compile(r"""^".*#\{|\\[^nt\\'"]""", re.DOTALL)
_COMPUTED_KEY = re.compile(r"[{,]\(\w+\):")
# Twig takes these for variables, and has its own marks for the whitespace around a comment.
_PYTHON_CONSTANTS = ("True", "False", "None")
_MISREAD_COMMENT = re.compile(r"^[~+]|~$")
_LOOSER_THAN_NOT = (nodes.Compare, nodes.Add, nodes.Sub, nodes.Concat)
_Scope = dict[str, Any]


class Twig:
    """Renders one question's templates, within one set of limits. `seed` settles `random()`."""

    def __init__(self, seed: str) -> None:
        self._random, self._steps, self._characters = Random(seed), 0, 0
        self._lines: list[str] = []
        self._line = 1
        self.has_drawn = False  # Another seed may give another text.

    def render(self, template: str, variables: Mapping[str, object]) -> str:
        """Raises InputError unless Twig is sure to give the same text."""
        if not MARKUP.search(template):
            return template
        self._spend(characters=len(template))
        self._lines = template.split("\n")
        try:
            return "".join(self._run(self._parse(template).body, {"null": None, **variables}))
        except TemplateSyntaxError as error:
            self._line = error.lineno
        except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
            pass
        line = "".join(self._lines[self._line - 1 : self._line])
        start = found.start() if (found := MARKUP.search(line)) else 0
        text = line[start:].strip()[:80]
        raise InputError(msg("its Twig cannot be rendered here, at '{text}'.", text=text))

    def _parse(self, template: str) -> nodes.Template:
        template, recent = _ELSEIF.sub(r"\1elif", template), [""] * 5
        for self._line, kind, text in _JINJA.lex(template):
            self._spend()
            if kind not in ("whitespace", "data"):
                recent = [*recent[1:], "" if kind == "string" else text]
            if _is_misread(kind, text) or _COMPUTED_KEY.fullmatch("".join(recent)):
                raise ValueError(text)
        return _JINJA.parse(template)

    def _spend(self, steps: int = 1, characters: int = 0) -> None:
        self._steps, self._characters = self._steps + steps, self._characters + characters
        if self._steps > MAX_STEPS or self._characters > MAX_CHARACTERS:
            cause = msg(
                "its Twig passes the limit of {steps} steps or {count} characters.",
                steps=MAX_STEPS,
                count=MAX_CHARACTERS,
            )
            raise InputError(cause)

    def _paid(self, value: Any) -> Any:
        """Count all of a value against the limits, so that none can double again and again."""
        for part in php.parts_of(value):
            self._spend(characters=len(part) if isinstance(part, str) else 0)
        return value

    def _run(self, body: Iterable[nodes.Node], scope: _Scope) -> Iterator[str]:
        for node in body:
            self._line = node.lineno
            match node:
                case nodes.Output():
                    yield from (self._text(each, scope) for each in node.nodes)
                case nodes.Assign(target=nodes.Name(name=name)):
                    scope[name] = self._value(node.node, scope)
                case nodes.If():
                    met = (n for n in (node, *node.elif_) if self._holds(n.test, scope))
                    yield from self._run(next((n.body for n in met), node.else_), scope)
                case nodes.For(target=nodes.Name(name=name), test=None):
                    yield from self._loop(node, name, scope)
                case _:
                    raise TypeError(node)

    def _loop(self, node: nodes.For, name: str, scope: _Scope) -> Iterator[str]:
        items, inner = php.as_list(self._value(node.iter, scope)), dict(scope)
        self._spend(len(items) + len(scope))
        for index, item in enumerate(items):
            loop = {"index": index + 1, "index0": index, "length": len(items)}
            loop |= {"first": index == 0, "last": index == len(items) - 1}
            inner |= {name: item, "loop": loop}
            yield from self._run(node.body, inner)
        yield from self._run(() if items else node.else_, inner)
        # Unlike in Jinja2, what a loop sets outlives it, if it was defined before.
        scope |= {key: inner[key] for key in scope.keys() - {name, "loop"}}

    def _text(self, node: nodes.Node, scope: _Scope) -> str:
        return str(self._paid(php.as_text(self._value(node, scope))))

    def _holds(self, node: nodes.Node, scope: _Scope) -> bool:
        return php.is_true(self._value(node, scope))

    def _value(self, node: nodes.Node, scope: _Scope) -> Any:
        self._spend()
        self._line = node.lineno or self._line
        match node:
            case nodes.TemplateData(data=value) | nodes.Const(value=value):
                return value
            case nodes.Name():
                return scope[node.name]
            case nodes.List():
                return self._paid([self._value(each, scope) for each in node.items])
            case nodes.Dict():
                pairs = ((self._key(p.key, scope), self._value(p.value, scope)) for p in node.items)
                return self._paid(dict(pairs))
            case nodes.Getattr():
                holder = self._value(node.node, scope)
                is_an_object = isinstance(holder, SimpleNamespace)
                return _item(vars(holder) if is_an_object else holder, node.attr)
            case nodes.Getitem():
                return _item(self._value(node.node, scope), self._value(node.arg, scope))
            case nodes.Call(node=nodes.Name(name=name), kwargs=[]):
                return self._call(name, [self._value(each, scope) for each in node.args])
            case nodes.Filter(node=nodes.Node() as subject, kwargs=[]):
                given = [self._paid(self._value(each, scope)) for each in (subject, *node.args)]
                return self._filter(node.name, given)
        return self._operation(node, scope)

    def _key(self, node: nodes.Node, scope: _Scope) -> str:
        return node.name if isinstance(node, nodes.Name) else php.as_key(self._value(node, scope))

    def _operation(self, node: nodes.Node, scope: _Scope) -> object:
        match node:
            case nodes.Concat():
                return "".join(self._text(each, scope) for each in node.nodes)
            case nodes.And():
                return self._holds(node.left, scope) and self._holds(node.right, scope)
            case nodes.Or():
                return self._holds(node.left, scope) or self._holds(node.right, scope)
            # Twig reads `not a == b` as `(not a) == b`, and the tree does not show parentheses.
            case nodes.Not() if not isinstance(node.node, _LOOSER_THAN_NOT):
                return not self._holds(node.node, scope)
            case nodes.Neg():
                return -php.as_number(self._value(node.node, scope))
            case nodes.BinExpr():
                sides = (php.as_number(self._value(n, scope)) for n in (node.left, node.right))
                return php.as_number(php.ARITHMETIC[node.operator](*sides))
            case nodes.Compare(ops=[other]) if other.op not in ("in", "notin"):
                left, right = (self._paid(self._value(n, scope)) for n in (node.expr, other.expr))
                return php.compare(other.op, left, right)
        raise TypeError(node)

    def _call(self, name: str, given: list[Any]) -> object:
        match name, given:
            case "random", [int(), int()]:
                return self._draw().randint(*map(php.as_number, given))
            case "random", [int(bound)]:
                return self._draw().randint(*sorted((0, php.as_number(bound))))
            case "random", [options]:
                options = self._paid(options)
                return self._draw().choice(
                    options if isinstance(options, str) else php.as_list(options)
                )
            case "set_random_seed", [_]:
                return ""
            case "range", _:
                self._spend(len(numbers := php.inclusive_range(*map(php.as_number, given))))
                return [*numbers]
            case "min" | "max", [first, *others]:
                values = map(php.as_number, given if others else php.as_list(self._paid(first)))
                return min(values) if name == "min" else max(values)
        raise TypeError(name)

    def _filter(self, name: str, given: list[Any]) -> object:
        match name, given:
            case "shuffle", [list(items)]:
                return self._draw().sample(items, len(items))
            case "join", [items] | [items, str()]:
                texts, glue = [*map(php.as_text, php.as_list(items))], "".join(given[1:])
                self._spend(characters=len(texts) * len(glue))
                return glue.join(texts)
        return self._paid(php.FILTERS[name](*given))

    def _draw(self) -> Random:
        self.has_drawn = True
        return self._random


def _is_misread(kind: str, text: str) -> bool:
    """Tell whether Jinja2 gives a token another meaning than Twig does."""
    if kind == "string":
        return bool(_MISREAD_STRING.search(text.replace("\\\\", "")))
    if kind in ("comment", "comment_end"):
        return bool(_MISREAD_COMMENT.search(text))
    return kind == "name" and text in _PYTHON_CONSTANTS


def _item(holder: object, key: object) -> object:
    if isinstance(holder, dict):
        return holder[php.as_key(key)]
    if isinstance(holder, list) and isinstance(key, int) and key >= 0:
        return holder[key]
    raise LookupError(key)
