"""Changes within an expression, in every language."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations

from grader.repairing.edits import Edit, Patch
from grader.repairing.mutations.program import (
    ASSIGNMENTS,
    BINARY,
    CALLS,
    NUMBERS,
    STRINGS,
    SUBSCRIPTS,
    ParsedProgram,
    arguments_of,
    as_operand,
    called,
    callee,
    condition_of,
    patch,
    replaced,
)
from reference.syntax import SyntaxNode

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
# The first of each is the likeliest.
_OTHER_OPERATORS = {
    **{"<": "<=,>,!=,==,>=", "<=": "<,==,>=,>,!=", ">": ">=,<,!=,==,<=", ">=": ">,==,<=,<,!="},
    **{"==": "!=,<=,>=,<,>", "!=": "==,<,>,<=,>="},
    **{"+": "-,*", "-": "+", "*": "+,/", "/": "%,*", "%": "/", "<<": ">>", ">>": "<<"},
    **{"&&": "||", "||": "&&", "&": "&&,|", "|": "||,&", "and": "or", "or": "and"},
    **{"=": "+=,-=,*=", "+=": "=,-=,*=", "-=": "+=,=", "*=": "+=,=", "/=": "%=,*=", "%=": "/="},
    **{"++": "--", "--": "++", "in": "not in,==", "not in": "in,!=", "is": "==", "is not": "!="},
}
_PYTHON_OPERATORS = {
    **{"/": "//,%,*", "//": "/,%", "%": "//", "^": "**", "*": "**,+,/", "**": "*"},
    **{"/=": "//=,%=", "//=": "/=,%=", "%=": "//=", "&": "and,|", "|": "or,&"},
    **{"==": "!=,<=,>=,<,>,in,not in", "!=": "==,<,>,not in,<=,>="},
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_ALIKE_FUNCTIONS = (
    *("min max", "fmin fmax", "min_element max_element", "lower_bound upper_bound", "any all"),
    *("floor ceil round", "abs fabs", "lower upper", "tolower toupper", "toLowerCase toUpperCase"),
    *("append extend", "remove pop", "find rfind index", "sin cos", "log log10 log2", "front back"),
    *("isalpha isdigit isalnum", "islower isupper", "int float", "next nextLine", "sum len"),
    *("list tuple sorted", "set list", "pop popleft", "strip split", "sort reverse"),
)
_OTHER_TRUTH = {"True": "False", "False": "True", "true": "false", "false": "true"}
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(?:\.\d{0,17})?")
_MOST_OTHERS = 12  # Variables or constants that are tried in one place.


def expression_patches(program: ParsedProgram) -> Iterator[Patch]:
    for mutate in (_operators, _constants, _off_by_one, _variables, _fields, _operands, _calls):
        yield from mutate(program)
    truths = [node for node in program.find("true", "false") if node.text in _OTHER_TRUTH]
    for group in _by_scope(program, truths):
        yield patch(1.2, *(replaced(node, _OTHER_TRUTH[node.text]) for node in group))
    yield from (patch(1.2, replaced(node, _OTHER_TRUTH[node.text])) for node in truths)
    for test in filter(None, map(condition_of, program.nodes)):
        if test.type not in BINARY:
            yield patch(1.8, replaced(test, ("not " if program.is_python else "!") + test.text))
    for node in program.find("not_operator", "unary_expression", "unary_operator"):
        yield patch(1.6, replaced(node, node.children[-1].text))


def other_constants(program: ParsedProgram, right: Sequence[str]) -> Iterator[Patch]:
    """Replace numbers with those of right programs, which `right` lists, the commonest first."""
    numbers = defaultdict(list)
    for node in program.find(*NUMBERS):
        numbers[node.text].append(node)
    missing = [each for each in right if each not in numbers and each not in ("0", "1", "-1")]
    for rank, other in enumerate(missing[:_MOST_OTHERS]):
        for text, nodes in numbers.items():
            cost = (1.0 if text not in right else 2.4) + rank / 8
            for group in [nodes, *([node] for node in nodes)] if nodes[1:] else [nodes]:
                yield Patch(tuple(replaced(node, other) for node in group), cost, is_borrowed=True)


def _by_scope(program: ParsedProgram, nodes: Sequence[SyntaxNode]) -> list[list[SyntaxNode]]:
    """Group nodes by their function, and keep the groups of several."""
    groups = defaultdict(list)
    for node in nodes:
        groups[program.scope_of(node)].append(node)
    return [group for group in groups.values() if len(group) > 1]


def _operators(program: ParsedProgram) -> Iterator[Patch]:
    others = _OTHER_OPERATORS | (_PYTHON_OPERATORS if program.is_python else {})
    holders = program.find(*BINARY, *ASSIGNMENTS, "update_expression")
    signs = [
        sign
        for node in holders
        for sign in node.children
        if sign.type in others and not re.match(r"(std::)?c(in|out|err)\b", node.text)
    ]
    for sign in signs:
        for rank, other in enumerate(others[sign.type].split(",")):
            first = 0.8 if sign.type in COMPARISONS else 1.6 if sign.type == "=" else 1.1
            spaced = f" {other} " if other[0].isalpha() and not sign.text[0].isalpha() else other
            is_spaced = program.text[sign.start - 1] == program.text[sign.end : sign.end + 1] == " "
            yield patch(first + 0.3 * rank, replaced(sign, other if is_spaced else spaced))
    in_branches = [s for s in signs if s.parent and not s.parent.is_child_of("for_statement")]
    for kind in ("<", "<=", ">", ">=", "/", "&&", "||", "and", "or"):
        for group in _by_scope(program, [sign for sign in in_branches if sign.type == kind]):
            yield patch(1.1, *(replaced(sign, others[kind].split(",")[0]) for sign in group))
    for group in _by_scope(program, [sign for sign in in_branches if sign.type in _MIRRORED]):
        yield patch(1.2, *(replaced(sign, _MIRRORED[sign.type]) for sign in group))
        strict = [sign for sign in group if sign.type in ("<", ">")]
        yield patch(1.3, *(replaced(sign, sign.type + "=") for sign in strict))


def _constants(program: ParsedProgram) -> Iterator[Patch]:
    numbers = [node for node in program.find(*NUMBERS) if _PLAIN_NUMBER.fullmatch(node.text)]
    own = [text for text, _ in Counter(node.text for node in numbers).most_common(_MOST_OTHERS)]
    for node in numbers:
        if _is_exit_status(program, node):
            continue
        value = float(node.text) if "." in node.text else int(node.text)
        near = {value + 1: 1.0, value - 1: 1.0 if value else 1.5}
        far = {0: 1.5, 1: 1.7, -value: 2.2, value * 10: 2.4, value + 2: 2.6}
        costs = dict.fromkeys(own, 2.6) | {f"{k:.15g}": c for k, c in (far | near).items()}
        follows_sign = program.text[: node.start].rstrip().endswith(("-", "+"))
        for text, cost in costs.items():
            if not (follows_sign and text.startswith("-")) and text != _neutral_value(node):
                yield patch(cost, replaced(node, text))
    for node in program.find("char_literal", "character_literal"):
        if re.fullmatch(r"'[a-zA-Z]'", node.text):
            yield patch(2.2, replaced(node, node.text.swapcase()))


def _neutral_value(node: SyntaxNode) -> str:
    """Return the number that would do nothing there. Dropping the operand is the neater patch."""
    signs = {each.type for each in node.parent.children} if node.parent else set()
    if not node.is_child_of(*BINARY):
        return ""
    return "0" if signs & {"+", "-"} else "1" if signs & {"*"} else ""


def _is_exit_status(program: ParsedProgram, node: SyntaxNode) -> bool:
    header = program.scope_of(node).child("declarator")
    return node.is_child_of("return_statement") and bool(header and header.text[:4] == "main")


def _off_by_one(program: ParsedProgram) -> Iterator[Patch]:
    for node in program.nodes:
        parent, last = node.parent, node.children[-1] if node.children else node
        if not parent or last.type in NUMBERS or not _may_be_a_number(node):
            continue
        call = parent.parent if parent.type == "argument_list" else None
        if (call and called(call) == "range") or parent.type == "slice":
            cost = 1.0
        elif parent.type in ("return_statement", "subscript_argument_list") or (
            parent.type in SUBSCRIPTS and node is not parent.children[0]
        ):
            cost = 1.4
        elif parent.type in BINARY and node is parent.children[-1]:
            cost = 1.6 if parent.children[1].type in COMPARISONS else 2.3
        elif call or (node.role in ("right", "value", "size") and parent.type not in SUBSCRIPTS):
            cost = 2.0
        else:
            continue
        is_tight = parent.type in BINARY and parent.children[1].type in ("*", "/", "//", "%", "-")
        for change in (" + 1", " - 1"):
            text = f"({node.text}{change})" if is_tight else node.text + change
            yield patch(cost, replaced(node, text))


def _may_be_a_number(node: SyntaxNode) -> bool:
    if node.type in BINARY:
        return node.children[1].type in ("+", "-", "*", "/", "//", "%")
    if node.type in CALLS:
        return called(node) not in ("range", "input", "enumerate", "list", "split", "sorted")
    return node.type in ("identifier", "field_access", "parenthesized_expression", *SUBSCRIPTS)


def _variables(program: ParsedProgram) -> Iterator[Patch]:
    counts = Counter((program.scope_of(node), node.text) for node in program.uses)
    targets = [n for n in program.find("identifier") if n.role == "left" and program.is_python]
    for node in dict.fromkeys([*program.uses, *targets]):
        known, scope = program.variables_at(node), program.scope_of(node)
        if node.text not in known:
            continue
        is_array = known[node.text].endswith("[]")
        others = [n for n in known if n != node.text and known[n].endswith("[]") == is_array]
        others.sort(key=lambda name: -SequenceMatcher(None, name, node.text).ratio())
        for rank, other in enumerate(others[:_MOST_OTHERS]):
            # A variable that is given a value and never read was probably meant somewhere.
            cost = 1.2 if counts[scope, other] <= (0 if program.is_python else 1) else 1.9
            cost += 0.07 * rank + (0.5 if known[other] != known[node.text] else 0)
            yield patch(cost, replaced(node, other))
        if node.role in ("right", "value", "index") and not is_array:
            yield from (patch(2.7, replaced(node, number)) for number in "01")
    for statement in program.find("expression_statement", "return_statement", *BINARY):
        names = defaultdict(list)
        for node in statement.find("identifier"):
            if counts[program.scope_of(node), node.text]:
                names[node.text].append(node)
        for one, other in combinations(names, 2) if len(names) <= 4 else ():
            edits = [replaced(n, other) for n in names[one]] + [
                replaced(n, one) for n in names[other]
            ]
            yield patch(2.1, *edits)


def _fields(program: ParsedProgram) -> Iterator[Patch]:
    """Use another field of an object, or a field in place of the variable of the same name."""
    accesses = program.find("attribute", "field_expression", "field_access")
    fields = [node.children[-1] for node in accesses if node.role != "function"]
    fields = [node for node in fields if node.text not in ("in", "out", "err")]
    names = [*dict.fromkeys(node.text for node in fields)][:_MOST_OTHERS]
    for node in fields:
        yield from (patch(1.7, replaced(node, name)) for name in names if name != node.text)
    owner = {"python": "self.", "java": "this.", "cpp": "this->"}.get(program.grammar)
    for node in program.find("identifier") if owner and owner in program.text else ():
        if node.text in names and (node.role == "left" or node in program.undefined):
            yield patch(0.8, replaced(node, f"{owner}{node.text}"))


def _operands(program: ParsedProgram) -> Iterator[Patch]:
    for node in program.find(*BINARY):
        if len(node.children) != 3:
            continue
        left, sign, right = node.children
        if sign.type in ("<<", ">>") and program.grammar == "cpp" and "cin" in left.text:
            continue
        is_logical = sign.type in ("&&", "||", "and", "or")
        if sign.type not in COMPARISONS:
            yield patch(1.0 if right.type in NUMBERS else 1.5, replaced(node, left.text))
            yield patch(
                1.3 if is_logical or left.type in NUMBERS else 2.2, replaced(node, right.text)
            )
        if sign.type in ("-", "/", "//", "%", "in", "not in", "**") or (
            program.is_python and sign.type in ("+", "and", "or")
        ):
            yield patch(1.5, replaced(left, as_operand(right)), replaced(right, as_operand(left)))
        yield from _regrouped(node)
        if is_logical and right.type in (*NUMBERS, *STRINGS, "char_literal") and left.children[2:]:
            head = program.text[left.start : left.children[-1].start]  # `x == 1 or 2`
            yield patch(0.4, Edit(right.start, right.start, head))


def _regrouped(node: SyntaxNode) -> Iterator[Patch]:
    """Put in the brackets of `(a + b) / c`, `a / (b * c)` and `(a || b) && c`."""
    left, _, right = node.children
    if right.type in BINARY and len(right.children) == 3:
        end = right.children[0].end
        yield patch(1.2, Edit(node.start, node.start, "("), Edit(end, end, ")"))
    if left.type in BINARY and len(left.children) == 3:
        start = left.children[2].start
        yield patch(1.4, Edit(start, start, "("), Edit(node.end, node.end, ")"))


def _calls(program: ParsedProgram) -> Iterator[Patch]:
    reversals: dict[str, list[Edit]] = defaultdict(list)
    for call in program.find(*CALLS):
        name, arguments = callee(call), arguments_of(call)
        if not name:
            continue
        for alike in map(str.split, _ALIKE_FUNCTIONS):
            if name.text in alike:
                yield from (patch(1.3, replaced(name, n)) for n in alike if n != name.text)
        values = [each for each in arguments if each.type not in (*STRINGS, "keyword_argument")]
        for one, other in combinations(values[:5], 2):
            yield patch(1.3, replaced(one, other.text), replaced(other, one.text))
        if len(values) > 1:
            reversals[name.text] += map(replaced, values, [each.text for each in values[::-1]])
        if len(arguments) == 1 and not call.is_child_of("expression_statement"):
            yield patch(1.7, replaced(call, as_operand(arguments[0])))
    yield from (patch(1.2, *edits) for edits in reversals.values())
    absolute = {"java": "Math.abs"}.get(program.grammar, "abs")
    for node in program.find(*BINARY):
        if node.children[1].type == "-":
            yield patch(2.0, replaced(node, f"{absolute}({node.text})"))
