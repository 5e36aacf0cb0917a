"""Writing grader_call(), which calls a C or C++ function. runtime/ has what it uses.

Each parameter becomes a variable, declared in the student's own words. So the compiler knows its
type, whatever typedefs and macros it uses, and nothing is ever passed as another type.
"""

import re
from collections.abc import Iterator

from msgspec import structs

from grader.judging.functions.c_definitions import CDeclaration, Definition
from grader.judging.functions.c_layout import CallLayout, Passed
from grader.problem.functions.dialects.cpp import CppDialect
from grader.problem.functions.signature import NONE, FunctionSpec, ValueType

_BUFFER_ITEMS = 1 << 20  # For a function that writes its result where a parameter points.


class CallWriter:
    def __init__(
        self, definition: Definition, layout: CallLayout, spec: FunctionSpec, *, is_cpp: bool
    ) -> None:
        self._definition, self._layout, self._spec, self._is_cpp = definition, layout, spec, is_cpp
        self._types = [each.type for each in spec.signature.parameters]
        self._generic = ["auto", *re.findall(r"\b(?:typename|class) (\w+)", definition.head)]
        self._passed = {each.name: each.name for each in layout.parameters}

    def text(self) -> str:
        name, lines = self._spec.signature.name, []
        if not self._is_cpp:
            # For a name such as abs, gcc would otherwise call its own function.
            lines += [f"__typeof__({name}) *volatile grader_function = {name};"]
        made = {each.name: code for each, code in self._variables()}
        lines += [made[each.name] for each in self._layout.parameters]
        function = self._definition.owner + name if self._is_cpp else "grader_function"
        call = f"{function}({', '.join(self._passed.values())})"
        lines += ["grader_stop_if_only_looking();", *self._report(call), *self._changes()]
        body = "".join(f"    {line}\n" for line in lines)
        # This gives an inline function a body.
        outside = "" if self._is_cpp else f"extern __typeof__({name}) {name};\n"
        return f"{outside}static void grader_call(void) {{\n{body}    grader_end();\n}}\n"

    def _variables(self) -> Iterator[tuple[CDeclaration, str]]:
        for place, passed in enumerate(self._layout.arguments):
            given = f"grader_argument({place})"
            assert passed.value
            yield passed.value, self._argument(passed.value, self._types[place], given)
            for level, each in enumerate(passed.lengths):
                leaf = _leaf(each.name, each.levels)
                reader = "grader_each_length" if each.levels else "grader_length"
                made = _declared(each, f"{reader}({given}, {level}, GRADER_KIND({leaf}))")
                yield each, f"{made} {_require_a_number(leaf)}"
        if buffer := self._layout.result.value:
            made = f"grader_allocate({_BUFFER_ITEMS} * sizeof *{buffer.name})"
            yield buffer, _declared(buffer, made)
        for each in self._layout.result.lengths:
            if each.is_reference:
                self._passed[each.name] = f"*{each.name}"
                each = structs.replace(each, before=each.before.replace("&", "*"))
            yield each, _declared(each, f"grader_allocate(sizeof *{each.name})")

    def _argument(self, value: CDeclaration, wanted: ValueType, given: str) -> str:
        name = value.name
        if self._is_cpp:
            value = self._without_templates(value, wanted)
        if self._is_cpp and not value.levels:
            parameter = f"grader_parameter<void({value})>"
            self._passed[name] = f"static_cast<{parameter}::passed>({name})"
            return f"{parameter}::plain {name}{{}}; grader_read({name}, {given});"
        if self._uses_templates(value.levels, wanted):
            return _declared(value, f"grader_read_array((__typeof__({name}))0, {given})")
        if not value.levels:
            made = _declared(value, f"grader_number({given}, GRADER_KIND({name}))")
            return f"{made} {_require_a_number(name)}"
        shape = _shape(name, value.levels, value.arrays, wanted)
        return _declared(value, f"({{ {shape} grader_block({given}, &grader_form, 0); }})")

    def _without_templates(self, value: CDeclaration, wanted: ValueType) -> CDeclaration:
        """Put the starter's types in place of a template's parameters."""
        is_whole = not value.levels and "<" not in value.before
        concrete = CppDialect().type_name(wanted if is_whole else wanted.element)
        before = re.sub(rf"\b(?:{'|'.join(self._generic)})\b", concrete, value.before)
        return structs.replace(value, before=before)

    def _uses_templates(self, levels: int, wanted: ValueType) -> bool:
        return self._is_cpp and levels == 1 and wanted.depth > 0

    def _report(self, call: str) -> list[str]:
        """Make the call, and begin the report with its result."""
        result, wanted = self._layout.result, self._spec.signature.returns
        levels, begin = self._definition.levels, 'grader_begin("returned", 2);'
        if result.value:
            sized = call if wanted.kind == "str" else f"grader_resize(&grader_size_of, {call})"
            block = self._block(result.value.name, 1, 1, wanted, "&grader_size_of")
            return ["grader_value grader_size_of = {0};", f"{sized};", begin, block]
        if wanted == NONE or self._definition.is_void:
            return [f"{call};", begin, "grader_put_text(0);"]
        if self._is_cpp and not levels:
            return [f"grader_report([&] {{ return {call}; }});"]
        lines = [f"GRADER_AUTO grader_result = {call};"]
        if not levels:
            is_letter = int(wanted.kind == "str")
            put = f"grader_put_number(grader_result, GRADER_KIND(grader_result), {is_letter});"
            return [*lines, _require_a_number("grader_result"), begin, put]
        lines += ["grader_value grader_size_of = {0};", *_outline(result)]
        return [*lines, begin, self._block("grader_result", levels, 1, wanted, "&grader_size_of")]

    def _changes(self) -> Iterator[str]:
        names = self._spec.signature.names
        yield f"grader_put_head('l', {len(self._spec.changes)});"
        for place in map(names.index, self._spec.changes):
            value, given = self._layout.arguments[place].value, f"grader_argument({place})"
            assert value
            if value.levels:
                yield self._block(value.name, value.levels, value.arrays, self._types[place], given)
            else:
                yield f"grader_write({value.name});"

    def _block(self, name: str, levels: int, arrays: int, wanted: ValueType, outline: str) -> str:
        if self._uses_templates(levels, wanted):
            return f"grader_write_array({name}, {outline});"
        shape = _shape(name, levels, arrays, wanted)
        return f"{{ {shape} grader_put_block({name}, {outline}, &grader_form, 0); }}"


def _leaf(name: str, levels: int) -> str:
    return name + "[0]" * levels


def _require_a_number(expression: str) -> str:
    return f"GRADER_REQUIRE(GRADER_IS_NUMBER({expression}));"


def _declared(variable: CDeclaration, value: str) -> str:
    return f"{str(variable).replace('&', ' ')} = (__typeof__({variable.name})){value};"


def _shape(name: str, levels: int, arrays: int, wanted: ValueType) -> str:
    leaf, is_str = _leaf(name, levels), wanted.element.kind == "str"
    sizes = ", ".join(f"(grader_size)sizeof {_leaf(name, each + 1)}" for each in range(levels))
    is_text = levels > wanted.depth
    fields = f"{levels}, {arrays}, {int(is_text)}, {int(is_str)}, GRADER_KIND({leaf}), {{{sizes}}}"
    is_char = f"GRADER_REQUIRE(sizeof {leaf} == 1);" if is_str else ""
    return f"{_require_a_number(leaf)} {is_char} grader_shape grader_form = {{{fields}}};"


def _outline(result: Passed) -> Iterator[str]:
    """Read the lengths that the function left where its last parameters point."""
    fields = []
    for each in result.lengths:
        levels = each.levels + each.is_reference
        yield _require_a_number(leaf := _leaf(each.name, levels))
        fields.append(f"{{{each.name}, GRADER_KIND({leaf}), {int(levels == 1)}}}")
    if fields:
        yield f"grader_lengths grader_all[] = {{{', '.join(fields)}}};"
        yield f"grader_outline(&grader_size_of, grader_all, {len(fields)});"
