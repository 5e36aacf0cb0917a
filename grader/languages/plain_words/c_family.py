"""What gcc and g++ say, and C++'s exceptions. A crash already has plain words."""

from grader.languages.plain_words import common
from grader.languages.plain_words.common import Rules
from grader.model.messages import msg

COMPILE_ERRORS: Rules = (
    (
        r"(?P<name>\S+): No such file",
        msg("There is no header called {name}. Check its spelling, as in stdio.h.", name=""),
    ),
    (
        r"undefined reference to .main'",
        msg(
            "The program has no function main. Check its spelling, and that this is the right file."
        ),
    ),
    (
        r"undefined reference to .(?P<name>\w+)",
        msg("The function {name} is called, but is defined nowhere. Check its spelling.", name=""),
    ),
    (
        r"version control conflict",
        msg(
            "The file has Git's conflict marks, such as <<<<<<<. Keep one version, and delete "
            "the marks."
        ),
    ),
    (
        r"'(?P<name>cout|cin|endl|string|vector)' (?:was not declared|does not name)",
        msg(
            "{name} needs its #include, and either std:: before it or using namespace std; at "
            "the top.",
            name="",
        ),
    ),
    (
        r"'(?:bool|true|false)' undeclared|unknown type name 'bool'",
        msg("In C, bool, true and false need #include <stdbool.h>."),
    ),
    (r"'(?P<name>\w+)' (?:undeclared|was not declared)", common.UNDECLARED),
    (
        r"unknown type name|does not name a type",
        msg(
            "This is not the name of a type. Check its spelling, and that the line is inside a "
            "function."
        ),
    ),
    (r"expected (?:'\}'|declaration or statement) at end of input", common.UNCLOSED_BRACE),
    (
        r"expected ';' before '\)'",
        msg("There is a ) too many here, or a for lacks one of its two semicolons."),
    ),
    (
        r"expected ';' before '\{'",
        msg(
            "A semicolon is missing before this {{, or a word such as if is missing. Note that "
            "else takes no condition."
        ),
    ),
    (
        r"expected (?:'.+', )*(?:'.+' or )?';'|expected '=', ',', ';'|expected initializer before",
        common.MISSING_SEMICOLON,
    ),
    (r"expected '(?P<sign>[()\]:])'", common.MISSING_SIGN),
    (
        r"expected (?:identifier or '\('|unqualified-id|declaration) before",
        msg(
            "This stands outside any function. There may be a }} too many before it, or a "
            "semicolon after a function's header."
        ),
    ),
    (r"expected (?:primary-)?expression", common.MISSING_VALUE),
    (r"'else' without a previous 'if'", common.ELSE_WITHOUT_IF),
    (r"missing terminating", common.UNCLOSED_QUOTE),
    (r"unterminated comment", common.UNCLOSED_COMMENT),
    (r"stray '|extended character", common.STRAY_CHARACTER),
    (r"lvalue required", common.ASSIGNED_TO_A_VALUE),
    (
        r"invalid operands.*(?:binary %|operator%)",
        msg("The remainder, %, works only on integers. For reals, use fmod."),
    ),
    (r"invalid operands|no match for 'operator", common.WRONG_OPERANDS),
    (r"invalid suffix|unable to find numeric literal", common.NUMBER_WITH_LETTERS),
    (r"too (?:few|many) arguments|no matching function for call", common.WRONG_ARGUMENTS),
    (
        r"conflicting types for '(?P<name>\w+)'",
        msg(
            "{name} is declared in two ways. Declare a function before its first use, with the "
            "same types everywhere.",
            name="",
        ),
    ),
    (r"redefinition of|redeclar|conflicting declaration", common.DECLARED_TWICE),
    (
        r"assignment to expression with array type|invalid array assignment",
        msg(
            "An array cannot be assigned with =. Copy its items one by one, or a string with "
            "strcpy."
        ),
    ),
    (r"subscripted value|array subscript", common.NOT_AN_ARRAY),
    (
        r"variable-sized object may not be",
        msg(
            "An array whose size is a variable cannot be filled where it is declared. Fill it "
            "in a loop."
        ),
    ),
    (r"called object|cannot be used as a function", common.NOT_A_FUNCTION),
    (
        r"has no member named|request for member",
        msg(
            "This value has no such field. Check its name, and use -> after a pointer and . "
            "after a struct."
        ),
    ),
    (r"(?:break|continue) statement not within", common.OUTSIDE_A_LOOP),
    (r"incompatible type|cannot convert|invalid conversion", common.WRONG_TYPE),
)
EXCEPTIONS: Rules = (
    (r"std::out_of_range: (?!sto)", common.OUT_OF_RANGE),
    (r"std::invalid_argument: sto", common.NOT_A_NUMBER),
)
