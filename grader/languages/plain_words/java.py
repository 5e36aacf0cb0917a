"""What javac says, and Java's exceptions."""

from grader.languages.plain_words import common
from grader.languages.plain_words.common import Rules
from grader.model.messages import msg

_OUTSIDE = msg("This stands outside any method or class. Check the braces before it.")

COMPILE_ERRORS: Rules = (
    (
        r"cannot find symbol(?s:.*?)symbol: +class (?P<name>\w+)",
        msg(
            "The class {name} is not known. Check its capitals, and import it, as in import "
            "java.util.Scanner;",
            name="",
        ),
    ),
    (
        r"cannot find symbol(?s:.*?)symbol: +method (?P<name>\w+)",
        msg(
            "There is no method {name} here. Check its spelling and capitals, and the type of "
            "what it is called on.",
            name="",
        ),
    ),
    (r"cannot find symbol(?s:.*?)symbol: +variable (?P<name>\w+)", common.UNDECLARED),
    (
        r"package (?P<name>\S+) does not exist",
        msg("{name} is not known. Check its spelling and capitals, as in System.out.", name=""),
    ),
    (r"reached end of file", common.UNCLOSED_BRACE),
    (
        (r"';' expected|not a statement", r"\belse[ ^]*\("),
        msg("else takes no condition. To test another one, write else if."),
    ),
    # javac also asks for a semicolon wherever a statement stops making sense.
    (
        (r"';' expected", r"^(?!.*\b(?:static|void)\b[^=]*\().*\^\s*(?:\}|//.*)?$"),
        common.MISSING_SEMICOLON,
    ),
    (r"'(?P<sign>[()\]])'(?: or '.')? expected", common.MISSING_SIGN),
    ((r"class, (?:interface|method)", r"(?i)^(?!.*(?:class|import|java))"), _OUTSIDE),
    ((r"<identifier> expected", r"^\s*[\w.]*\w\^\s*(?:[(=]|[-+][-+=])"), _OUTSIDE),
    ((r"illegal start of type", r"^\s*\^(?:if|for|while|do|switch|try|return)\b"), _OUTSIDE),
    (
        r" expected$|illegal start of type|illegal '\.'",
        msg(
            "Java cannot read the code at the ^ mark. There, or just before it, a name or a sign "
            "such as ; ( ) or {{ is missing, misspelt or one too many."
        ),
    ),
    (
        r"illegal start of expression",
        msg("A value is missing here, or the method before this one lacks its closing }}."),
    ),
    (
        r"not a statement",
        msg("This line does nothing by itself. An = or a call's parentheses may be missing."),
    ),
    (r"'else' without 'if'", common.ELSE_WITHOUT_IF),
    (r"unclosed string", common.UNCLOSED_QUOTE),
    (
        r"(?:unclosed|empty) character literal",
        msg("Single quotes hold exactly one character. Put a text in double quotes."),
    ),
    (r"unclosed comment", common.UNCLOSED_COMMENT),
    (r"illegal character", common.STRAY_CHARACTER),
    (
        r"possible lossy conversion",
        msg(
            "This value may not fit its variable, as a double in an int. Use the wider type, or"
            " a cast such as (int)."
        ),
    ),
    (
        (r"cannot be converted to boolean", r"\b(?:if|while)\b"),
        msg("A condition must be true or false. To compare, write ==, and not =."),
    ),
    (r"incompatible types|incomparable types", common.WRONG_TYPE),
    (
        r"variable (?P<name>\w+) might not have been init",
        msg("{name} may be used before it has a value. Give it one where it is declared.", name=""),
    ),
    (
        r"missing return statement",
        msg("This method can end without a return. Add one for the case where no if applies."),
    ),
    (
        r"return type required",
        msg("A method needs a return type, or void. A constructor has exactly its class's name."),
    ),
    (
        r"from a static context",
        msg(
            "A static method, such as main, can use only what is static. Declare this static "
            "too, or make an object with new."
        ),
    ),
    (
        r"unreported exception (?P<name>\w+)",
        msg("This may throw {name}. Add throws {name} to the method, or catch it.", name=""),
    ),
    (
        r"unreachable statement",
        msg("This line can never run. It follows a return, a break or an endless loop."),
    ),
    (r"is already defined", common.DECLARED_TWICE),
    (r"bad operand", common.WRONG_OPERANDS),
    (r"cannot be applied to|no suitable (?:method|constructor)", common.WRONG_ARGUMENTS),
    (
        r"cannot be dereferenced",
        msg("A number, a char or a boolean has no methods or fields. Compare two with ==."),
    ),
    (r"array required", common.NOT_AN_ARRAY),
    (r"outside (?:switch or|of) loop", common.OUTSIDE_A_LOOP),
)
EXCEPTIONS: Rules = (
    (r"IndexOutOfBounds", common.OUT_OF_RANGE),
    (r"ArithmeticException: / by zero", common.DIVISION_BY_ZERO),
    (r"StackOverflowError", common.ENDLESS_RECURSION),
    (
        r"InputMismatchException",
        msg(
            "The Scanner met a value that is not of the type it was told to read, such as a "
            "decimal for nextInt, or another decimal mark than its locale's."
        ),
    ),
    (
        r"NoSuchElementException",
        msg(
            "The program took an item where none was left. If it was reading, check how many "
            "values there are, and use one Scanner for all of them."
        ),
    ),
    (r"NumberFormatException", common.NOT_A_NUMBER),
    (
        r"NullPointerException",
        msg("A variable is used while it is null. Create the object or the array with new first."),
    ),
    (
        r"IllegalFormat|FormatConversion|MissingFormatArgument",
        msg(
            "A format does not fit its values. Use %d for an integer, %f for a real, %s for a "
            "text, and %% for a percent sign."
        ),
    ),
    (r"NegativeArraySize", msg("An array was made with a negative size.")),
    (r"ConcurrentModification", common.CHANGED_IN_A_LOOP),
)
