"""How one language declares and mentions names."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar

from reference.syntax._node import SyntaxNode

ANY_NUMBER = range(1 << 30)
_PUNCTUATION = frozenset("(),")


class Meaning(Enum):
    VARIABLE = auto()
    FUNCTION = auto()
    CLASS = auto()
    MACRO = auto()
    IMPORT = auto()
    PROTOTYPE = auto()  # Declared, but perhaps defined by a library.
    OPERAND = auto()  # Assigned to or computed with. Whatever declared it, it is no function.


@dataclass(eq=False)
class Binding:
    """One place where the program gives a name its meaning."""

    node: SyntaxNode  # The name itself.
    meaning: Meaning
    scope: SyntaxNode | None  # Where it can be used alone. None if only as a member.
    definition: SyntaxNode | None = None  # The whole function, class or macro.
    owner: str | None = None  # For a member, its class's name, or "" if that is unknown.
    value: SyntaxNode | None = None
    type: SyntaxNode | None = None
    path: tuple[str, ...] = ()  # What an import stands for.
    arity: range = ANY_NUMBER  # Where functions can be overloaded.
    since: int = 0  # Before this position, the name still has its outer meaning.


@dataclass(eq=False)
class NameUse:
    """One use of a name."""

    node: SyntaxNode  # The name itself.
    expression: SyntaxNode  # With its receiver: `v.sort`.
    receiver: SyntaxNode | None = None
    arguments: list[SyntaxNode] | None = None  # None unless it is called.
    is_type: bool = False


class Nearest:
    """Finds the nearest node that passes a test, from a node upwards, or else the root. It
    remembers its answers, since a long `else if` chain makes a very deep tree."""

    def __init__(self, test: Callable[[SyntaxNode], bool]) -> None:
        self._test, self._known = test, dict[SyntaxNode, SyntaxNode]()

    def __call__(self, node: SyntaxNode) -> SyntaxNode:
        passed = []
        while node not in self._known and node.parent and not self._test(node):
            passed.append(node)
            node = node.parent
        found = self._known.get(node, node)
        self._known.update(dict.fromkeys(passed, found))
        return found


class Grammar(ABC):
    """A language's part in a survey. The sets hold the grammar's names for nodes."""

    scopes: ClassVar[frozenset[str]]
    library_values: ClassVar[frozenset[str]] = frozenset()  # Such as a list or a sum.
    keywords: ClassVar[Mapping[str, str]] = {}  # Those that the grammar names otherwise.
    sees_members: ClassVar[bool] = False  # A method can name its class's members without `this`.
    shares_names: ClassVar[bool] = False  # What one file defines, the others see unimported.
    starts_at_main: ClassVar[bool] = False
    calls_variables: ClassVar[bool] = True  # Variables and functions share their names.

    def __init__(self) -> None:
        self._top_of_scope = Nearest(self._starts_a_scope)

    @abstractmethod
    def bindings(self, node: SyntaxNode) -> Iterator[Binding]:
        """Yield the names that this node declares."""

    @abstractmethod
    def mention(self, node: SyntaxNode) -> NameUse | None:
        """Return the use of a name that this node is, supposing that it declares none."""

    @abstractmethod
    def imports(self, node: SyntaxNode) -> Iterator[tuple[str, ...]]:
        """Yield what this node imports. A path that brings in every name ends with `*`."""

    def keyword(self, node: SyntaxNode) -> str:
        """Return the keyword that this node may stand for."""
        return self.keywords.get(node.type, node.type)

    def name_of(self, node: SyntaxNode) -> str:
        return node.text

    def is_ignored(self, node: SyntaxNode) -> bool:
        """Tell whether all under this node is as good as a comment."""
        return False

    def is_inside(self, node: SyntaxNode) -> bool:
        """Tell whether a node sees the names of its parent, which is a scope."""
        return True

    def is_predefined(self, mention: NameUse, is_declared_elsewhere: bool) -> bool:
        """Tell whether a name that is in no scope is a library's. A declaration can be missed, as
        when a macro makes it."""
        return mention.arguments is not None or not is_declared_elsewhere

    def takes(self, function: Binding, arguments: list[SyntaxNode]) -> bool:
        """Tell whether the arguments' types may fit, where functions can be overloaded."""
        return True

    def scope_of(self, node: SyntaxNode) -> SyntaxNode:
        """Return the innermost scope around a node, or else the root."""
        inner = self._top_of_scope(node)
        return inner.parent or inner

    def _starts_a_scope(self, node: SyntaxNode) -> bool:
        return not node.parent or (node.parent.type in self.scopes and self.is_inside(node))


def listed(node: SyntaxNode | None) -> list[SyntaxNode]:
    """Return the items of a list of arguments or parameters."""
    return [child for child in node.children if child.type not in _PUNCTUATION] if node else []


def arguments_of(callee: SyntaxNode, *calls: str) -> list[SyntaxNode] | None:
    """Return the arguments with which an expression is called, or None if it is not."""
    while callee.parent and callee.parent.type == "parenthesized_expression":
        callee = callee.parent
    if callee.parent and callee.parent.type in calls and callee.role in ("function", "constructor"):
        return listed(callee.parent.child("arguments"))
    return None


def text_of(node: SyntaxNode | None) -> str:
    return node.text if node else ""


def enclosing(node: SyntaxNode, *types: str) -> SyntaxNode | None:
    return next((each for each in node.ancestors() if each.type in types), None)
