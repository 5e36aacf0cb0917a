"""Python's syntax errors and exceptions."""

from grader.languages.plain_words import common
from grader.languages.plain_words.common import Rules
from grader.model.messages import msg

COMPILE_ERRORS: Rules = (
    (r"TabError", msg("Tabs and spaces are mixed in the indentation. Use only spaces.")),
    (
        r"expected an indented block",
        msg("After a line that ends in a colon, the next must be indented further."),
    ),
    (
        r"IndentationError",
        msg("This line's indentation matches no block. Line it up with the others of its block."),
    ),
    (
        r"expected ':'",
        msg(
            "A colon is missing. Lines with if, elif, else, for, while and def end in one. Note"
            " that else takes no condition, and else if is written elif."
        ),
    ),
    (r"Missing parentheses in call to 'print'", msg("print needs parentheses, as in print(x).")),
    (
        r"was never closed|unexpected EOF|does not match opening|unmatched '",
        msg(
            "The parentheses or brackets do not pair up. Count those that open and those that "
            "close."
        ),
    ),
    (r"unterminated (?:f-)?string|EOL while scanning", common.UNCLOSED_QUOTE),
    (r"unterminated triple-quoted", msg("A text is opened with three quotes, and never closed.")),
    (
        r"f-string: (?:expecting '\}'|single '\}'|empty expression|valid expression required)",
        msg("In an f-string, each {{ needs a value after it, and then a }}."),
    ),
    (
        r"expression cannot contain assignment",
        msg("An = cannot stand here. Part values with a comma, or compare them with ==."),
    ),
    (
        r"after line continuation",
        msg("A backslash stands outside quotes. Division is /, and a line break goes in quotes."),
    ),
    (r"Maybe you meant '==' or", msg("A condition compares with ==, and not with =.")),
    (
        r"cannot assign to|illegal expression for augmented",
        msg(
            "Only a variable can be given a value. It goes on the left, and its name has no "
            "hyphen. To compare, write ==."
        ),
    ),
    (r"invalid (?:non-printable )?character", common.STRAY_CHARACTER),
    (r"invalid decimal literal", common.NUMBER_WITH_LETTERS),
    (r"leading zeros", msg('An integer cannot start with 0. Write 7, or the text "07".')),
    (
        r"forgot a comma",
        msg("A comma, an operator or the quotes around a text seem to be missing."),
    ),
    (
        r"'return' outside function",
        msg("This return is outside any function. Indent it under its def."),
    ),
    (r"outside loop|not properly in loop", common.OUTSIDE_A_LOOP),
    (
        r"invalid syntax",
        msg(
            "Python cannot read this line at the ^ mark. Usual causes are a missing value, comma "
            "or quote, a name with a space, an else that is out of line with its if, and a sign "
            "of another language, such as && or ++."
        ),
    ),
)
EXCEPTIONS: Rules = (
    (r"IndexError", common.OUT_OF_RANGE),
    (r"ZeroDivisionError", common.DIVISION_BY_ZERO),
    (r"RecursionError", common.ENDLESS_RECURSION),
    (r"EOFError", common.END_OF_INPUT),
    (
        r"UnboundLocalError",
        msg(
            "A variable is used before it has a value. It may be set only in an if or a loop "
            "that did not run, or outside the function."
        ),
    ),
    (
        r"NameError",
        msg(
            "A name is used that does not exist at that point. Check its spelling and capitals,"
            " and that it is defined or imported first."
        ),
    ),
    (
        r"ValueError: (?:invalid literal for int|could not convert string)",
        msg(
            "A text that is not a number of that kind was converted to one. If a line has "
            "several values, part them first with input().split(). For decimals, use float."
        ),
    ),
    (
        r"values to unpack|cannot unpack",
        msg(
            "The number of variables before the = is not the number of values after it. Check "
            "how many values the line has."
        ),
    ),
    (
        r"ValueError: .*(?:empty sequence|argument is empty)",
        msg("max or min was taken of an empty list. Handle the empty case first."),
    ),
    (
        r"ValueError: .*not (?:in list|in tuple|found)",
        msg("A value was looked for where it is not. Check first with in."),
    ),
    (
        r"math domain error|ValueError: expected a (?:nonnegative|positive)",
        msg("A root or a logarithm was taken of a number that has none, such as a negative one."),
    ),
    (
        r"KeyError",
        msg("A key was looked up that is not in the dictionary. Check first with in, or use get."),
    ),
    (
        r"(?:Type|Attribute)Error: .*NoneType",
        msg(
            "A value is None. A function without return gives that, and so do sort, append and "
            "print: write v.sort(), and not v = v.sort()."
        ),
    ),
    (r"TypeError: .*object is not callable", common.NOT_A_FUNCTION),
    (
        r"TypeError: .*(?:not iterable|has no len)",
        msg(
            "A single value is used as if it were a list. To count up to n, write for i in "
            "range(n); to add one item, use append."
        ),
    ),
    (
        r"TypeError: (?:.*not subscriptable|'(?:int|float)' object does not support item)",
        msg(
            "Brackets follow something that is not a list or a text. Call a function with "
            "parentheses, and put list(...) around a map."
        ),
    ),
    (
        r"TypeError: .*(?:interpreted as an integer|indices must be)",
        msg(
            "An index or a range needs an integer. Divide with //, convert input with int, and "
            "write range(len(v)) for a list's positions."
        ),
    ),
    (
        r"TypeError: '(?:str|tuple)' object does(?: not|n't) support item",
        msg("A text or a tuple cannot be changed. Build a new one, or use a list."),
    ),
    (
        r"TypeError: (?!.*['\"](?:list|tuple|dict|set|\w*function\w*)['\"])"
        r"(?:(?:unsupported operand|'.+' not supported).*'str'|can only concatenate str"
        r"|can't multiply sequence|not all arguments converted|must be real number, not str)"
        r"|Unknown format code '[df]' for object of type 'str'",
        msg(
            "A text and a number are mixed in one operation. input() gives text: convert it "
            "with int or float, or a number with str."
        ),
    ),
    (
        r"TypeError: (?:unsupported operand|can only concatenate|'.+' not supported)",
        common.WRONG_OPERANDS,
    ),
    (
        r"TypeError: (?:int|float)\(\) argument .* not '(?:list|map|tuple)'",
        msg("int and float convert one value. For several, write map(int, input().split())."),
    ),
    (r"TypeError: .*(?:argument|given)", common.WRONG_ARGUMENTS),
    (
        r"AttributeError",
        msg(
            "A value has no method or field of that name. Check the spelling, and that the "
            "value has the type that you expect."
        ),
    ),
    (r"changed size during iteration", common.CHANGED_IN_A_LOOP),
)
