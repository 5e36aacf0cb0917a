"""Finding what each name in a program stands for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reference.syntax._node import SyntaxNode
from reference.syntax.survey._dialect import Binding, Grammar, Meaning, NameUse, Nearest, listed
from reference.syntax.survey._modules import Modules

_LIBRARY = "<library>"  # Stands for any class that is not the program's.
_QUOTED = ("string_content", "string_fragment")
_SELF = ("self", "cls", "this")
_NOTHING = ("none", "null", "undefined")
_CALLS = ("call", "call_expression", "new_expression", "object_creation_expression")
# What these return is never an object of the program's own classes.
_MAKES_A_LIBRARY_VALUE = frozenset(
    [
        *("list", "dict", "set", "tuple", "str", "sorted", "input", "split", "deque", "Array"),
        *("Map", "Set", "from", "map", "filter", "slice"),
    ]
)
_HOLDS_ANOTHER_TYPE = ("shared_ptr", "unique_ptr", "optional", "iterator")


@dataclass(frozen=True)
class Referent:
    """What a name stands for: something of the program's, something of a library's, or neither."""

    own: Sequence[Binding] = ()
    path: tuple[str, ...] = ()
    is_method: bool = False  # The library's, and of a value rather than of a module or class.
    is_certain: bool = True
    is_own_module: bool = False  # `path` leads to one of the program's files.


class Names:
    """A program's bindings and mentions."""

    def __init__(self, roots: Sequence[SyntaxNode], dialect: Grammar, modules: Modules) -> None:
        self.dialect, self.modules, self._roots = dialect, modules, roots
        self.nodes = [node for root in roots for node in root.walk(dialect.is_ignored)]
        self.root_of = Nearest(lambda _: False)
        self.bindings = [each for node in self.nodes for each in dialect.bindings(node)]
        self.by_name: dict[str, list[Binding]] = defaultdict(list)
        self._in_scope: dict[tuple[SyntaxNode | None, str], list[Binding]] = defaultdict(list)
        for each in self.bindings:
            self.by_name[dialect.name_of(each.node)].append(each)
            self._in_scope[each.scope, dialect.name_of(each.node)].append(each)
        declared = {each.node for each in self.bindings if each.meaning is not Meaning.OPERAND}
        found = filter(None, map(dialect.mention, self.nodes))
        # `const {max} = Math` both declares a name and uses one.
        self.mentions = [
            m for m in found if m.node not in declared or m.node.type.endswith("pattern")
        ]
        mentioned = {mention.node for mention in self.mentions}  # As by `getattr(v, "sort")`.
        self._quoted = [n for n in self.nodes if n.type in _QUOTED and n not in mentioned]
        self._by_expression = {mention.expression: mention for mention in self.mentions}
        self._definitions = {each.definition: each for each in self.bindings if each.definition}
        self.imports = {node: paths for node in self.nodes if (paths := [*dialect.imports(node)])}
        # For each file, the libraries and the other files whose every name it sees.
        self.wildcards: dict[SyntaxNode, list[tuple[str, ...]]] = {root: [] for root in roots}
        self._seen = {root: [*roots] if dialect.shares_names else [] for root in roots}
        for node, paths in self.imports.items():
            for module in (path[:-1] for path in paths if path[-1:] == ("*",)):
                if own := modules.split(module):
                    self._seen[self.root_of(node)].append(own[0])
                else:
                    self.wildcards[self.root_of(node)].append(module)
        self._nearest_definition = Nearest(self._definitions.__contains__)
        self._known: dict[NameUse, Referent] = {}
        self._classes: dict[SyntaxNode, frozenset[str]] = {}

    def referent(self, mention: NameUse) -> Referent:
        if mention not in self._known:
            self._known[mention] = Referent()  # For `a = a.b`, which leads back here.
            find = self._member if mention.receiver else self._alone
            self._known[mention] = find(mention, self.dialect.name_of(mention.node))
        return self._known[mention]

    def _alone(self, mention: NameUse, name: str) -> Referent:
        root = self.root_of(mention.node)
        for scope in self._scopes_around(mention.node):
            if found := self._fitting(mention, self._in_scope.get((scope, name), ())):
                return self._meaning_of(mention, found)
        for other in (each for each in self._seen[root] if each is not root):
            found = self._fitting(mention, self._in_scope.get((other, name), ()))
            if self.dialect.shares_names:  # But for imports, which are each file's own.
                found = [each for each in found if each.meaning is not Meaning.IMPORT]
            if found:
                return self._meaning_of(mention, found)
        is_in_a_class = self.dialect.sees_members and self._class_around(mention.node) is not None
        if is_in_a_class and (found := self._members(mention, name)):
            # It is inherited, or the method is defined outside its class.
            return Referent(own=found, is_certain=len({each.owner for each in found}) == 1)
        is_declared, wildcards = name in self.by_name, self.wildcards[root]
        may_be_imported = bool(wildcards) and mention.arguments is not None
        if may_be_imported or self.dialect.is_predefined(mention, is_declared):
            return Referent(path=(name,))
        return Referent(path=(name,)) if wildcards and not is_declared else Referent()

    def _meaning_of(self, mention: NameUse, found: Sequence[Binding]) -> Referent:
        imported = [each for each in found if each.meaning is Meaning.IMPORT]
        is_replaced = found[-1].definition is not None
        if imported and not is_replaced:
            return self._at(mention, imported[-1].path)
        return Referent(own=found)

    def _at(self, mention: NameUse, path: tuple[str, ...]) -> Referent:
        """Return what an imported path stands for, following it through the program's files."""
        passed = set()
        while (own := self.modules.split(path)) and path not in passed:
            passed.add(path)
            root, rest = own
            if not rest and not self.dialect.shares_names and mention.arguments is None:
                return Referent(path=path, is_own_module=True)
            name = rest[-1] if rest else mention.node.text
            found = self._in_scope.get((root, name)) or [
                each for each in self.by_name.get(name, ()) if self.root_of(each.node) is root
            ]
            if not found or found[-1].meaning is not Meaning.IMPORT:
                return Referent(own=found)
            path = found[-1].path
        return Referent(path=path)

    def _scopes_around(self, node: SyntaxNode) -> Iterator[SyntaxNode]:
        scope = self.dialect.scope_of(node)
        yield scope
        while scope.parent:
            scope = self.dialect.scope_of(scope)
            if self.dialect.sees_members or scope.type != "class_definition":
                yield scope

    def _fitting(self, mention: NameUse, bindings: Sequence[Binding]) -> list[Binding]:
        """Keep the bindings that this mention can mean."""
        found = [each for each in bindings if self._is_in_force(each, mention.node)]
        if mention.arguments is None:
            return found
        count = len(mention.arguments)
        # A function's default arguments may be in its prototype alone.
        is_promised = any(
            each.meaning is Meaning.PROTOTYPE and count in each.arity
            for each in self.by_name.get(mention.node.text, ())
        )
        return [
            each
            for each in found
            if self._can_be_called(each, mention)
            and self.dialect.takes(each, mention.arguments)
            and (count in each.arity or (is_promised and count < each.arity.start))
        ]

    def _is_in_force(self, binding: Binding, node: SyntaxNode) -> bool:
        if binding.meaning is Meaning.MACRO and self.definition_around(node) is binding:
            return False  # A macro is not expanded inside itself.
        if node.start >= binding.since or self.root_of(node) is not self.root_of(binding.node):
            return True
        # A function may run later than it is written.
        return self.definition_around(node) not in (None, self.definition_around(binding.scope))

    def _can_be_called(self, binding: Binding, mention: NameUse) -> bool:
        if binding.meaning is not Meaning.VARIABLE:
            return binding.meaning is not Meaning.PROTOTYPE
        if not self.dialect.calls_variables:
            return False
        if not (value := binding.value):
            return True
        # In `max = largest(v)`, the name gets its new meaning only once largest() has returned.
        caller, callee = self.definition_around(mention.node), value.child("function")
        if caller and callee and caller.node.text == callee.text and value.start > caller.node.end:
            return self.definition_around(value) is caller
        return callee is not mention.expression and value.type not in self.dialect.library_values

    def _members(self, mention: NameUse, name: str) -> list[Binding]:
        return self._fitting(
            mention, [b for b in self.by_name.get(name, ()) if b.owner is not None]
        )

    def _member(self, mention: NameUse, name: str) -> Referent:
        assert mention.receiver
        members = self._members(mention, name)
        if module := self._path_of(mention.receiver):
            added = [each for each in members if each.owner == module[-1]]
            return Referent(own=added) if added else self._at(mention, (*module, name))
        classes = self._classes_of(mention.receiver)
        if mention.receiver.type == "namespace_identifier" and not classes:
            return Referent(own=self._fitting(mention, self.by_name.get(name, ())))
        if exact := [each for each in members if each.owner in classes]:
            return Referent(own=exact)
        # One that is added to a library's class, as in `Array.prototype.sum = ...`.
        is_added = any(each.owner and each.owner not in self.by_name for each in members)
        if members and (classes != {_LIBRARY} or is_added):
            return Referent(own=members, is_certain=False)
        if mention.arguments is None and classes != {_LIBRARY} and self._may_be_a_field(name):
            return Referent()
        return Referent(path=(*self._type_of(mention.receiver)[-1:], name), is_method=True)

    def _may_be_a_field(self, name: str) -> bool:
        """Tell whether the name is declared or quoted anywhere, as by `{max}` or `namedtuple`."""
        return name in self.by_name or any(name in node.text for node in self._quoted)

    def _referent_of(self, expression: SyntaxNode | None) -> Referent:
        mention = self._by_expression.get(expression) if expression else None
        return self.referent(mention) if mention else Referent()

    def _path_of(self, expression: SyntaxNode) -> tuple[str, ...]:
        """Return the library's module or class that an expression names, if it does."""
        own = self._referent_of(expression).own
        expression = own[0].value if len(own) == 1 and own[0].value else expression
        if expression in self.imports:
            return self.imports[expression][0]
        mention, found = self._by_expression.get(expression), self._referent_of(expression)
        return () if found.is_method or not mention or mention.arguments is not None else found.path

    def _type_of(self, expression: SyntaxNode) -> tuple[str, ...]:
        """Return the library's type with which a variable is declared."""
        types = (self._referent_of(each.type).path for each in self._referent_of(expression).own)
        return next(types, ())

    def _classes_of(self, expression: SyntaxNode) -> frozenset[str]:
        """Return the classes that an expression may be of, or none if that is unknown."""
        if expression not in self._classes:
            self._classes[expression] = frozenset()
            found = frozenset(self._find_classes(expression))
            self._classes[expression] = found - {""} if found != {_LIBRARY, ""} else frozenset()
        return self._classes[expression]

    def _find_classes(self, expression: SyntaxNode) -> Iterator[str]:
        """Yield a class for each value that it may have, and "" for one of an unknown class."""
        if not expression.children and expression.text in _SELF:
            yield self._class_around(expression) or ""
        elif expression.type in self.dialect.library_values:
            yield _LIBRARY
        elif expression.type == "parenthesized_expression":
            yield from (c for inner in listed(expression) for c in self._classes_of(inner))
        elif expression.type in _CALLS:
            callee = next(filter(None, map(expression.child, ("function", "constructor", "type"))))
            made = self._referent_of(callee)
            yield from (each.node.text for each in made.own if each.meaning is Meaning.CLASS)
            if made.path and (callee.role != "function" or made.path[-1] in _MAKES_A_LIBRARY_VALUE):
                yield _LIBRARY
        else:
            for each in self._referent_of(expression).own:
                yield from self._classes_of_binding(each) or [""]

    def _classes_of_binding(self, binding: Binding) -> frozenset[str]:
        if binding.meaning is Meaning.CLASS:
            return frozenset([binding.node.text])
        if binding.type:
            path = self._referent_of(binding.type).path
            if path and path[-1] not in _HOLDS_ANOTHER_TYPE:
                return frozenset([_LIBRARY])
            return self._classes_of(binding.type.child("name") or binding.type)
        if binding.value and binding.value.type not in _NOTHING:
            return self._classes_of(binding.value)
        return frozenset()

    def definition_around(self, node: SyntaxNode | None) -> Binding | None:
        """Return the innermost named function, class or macro that is or holds this node."""
        return self._definitions.get(self._nearest_definition(node)) if node else None

    def _class_around(self, node: SyntaxNode) -> str | None:
        around = self.definition_around(node.parent)
        while around and around.definition:
            if around.meaning is Meaning.CLASS or around.owner is not None:
                return around.node.text if around.meaning is Meaning.CLASS else around.owner
            around = self.definition_around(around.definition.parent)
        return None
