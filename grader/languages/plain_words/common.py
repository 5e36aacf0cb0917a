"""The errors that several languages have."""

from grader.model.messages import Message, msg

# Each pattern with its meaning. The first that matches counts, and its groups fill the blanks.
# A second pattern must match the code that javac quotes, which has a ^ at the error's place.
Rules = tuple[tuple[str | tuple[str, str], Message], ...]

UNDECLARED = msg(
    "{name} is used, but not declared. Check its spelling and capitals, and declare it "
    "before its use, in this block or one around it.",
    name="",
)
UNCLOSED_BRACE = msg(
    "A {{ was opened and never closed. Indent the code to find where the }} is missing."
)
MISSING_SEMICOLON = msg(
    "A semicolon seems to be missing, on this line or at the end of the one before."
)
MISSING_SIGN = msg(
    "A {sign} is missing here, or a comma or an operator just before this place.", sign=""
)
MISSING_VALUE = msg(
    "A value is missing here. Look for a sign too many, as in =< or a last comma, or "
    "for missing quotes."
)
ELSE_WITHOUT_IF = msg(
    "This else has no if. Remove any semicolon after the if's condition, and put braces"
    " around its statements."
)
UNCLOSED_QUOTE = msg("A text in quotes is opened here, and not closed on the same line.")
UNCLOSED_COMMENT = msg("A comment is opened with /* and never closed with */.")
STRAY_CHARACTER = msg(
    "There is a character that cannot be in code, such as a curly quote copied from a "
    "document. Type the line again."
)
WRONG_OPERANDS = msg(
    "This operator does not work on values of these types. Check the type of each side."
)
NUMBER_WITH_LETTERS = msg(
    "A number is joined to letters. A name cannot start with a digit, and a product "
    "needs its *, as in 2 * n."
)
WRONG_ARGUMENTS = msg(
    "A function is called with other arguments than it takes. Compare the call with its definition."
)
DECLARED_TWICE = msg(
    "A name is declared twice. To give a variable a new value, do not repeat its type."
)
NOT_AN_ARRAY = msg("Brackets go only after an array, and the index in them must be an integer.")
NOT_A_FUNCTION = msg(
    "Something that is not a function is followed by parentheses. A * may be missing, "
    "or a variable may have a function's name."
)
OUTSIDE_A_LOOP = msg("break and continue go only inside a loop. Check where the loop ends.")
WRONG_TYPE = msg(
    "A value of one type is used where another is needed. Check the variable's type, or"
    " convert the value."
)
OUT_OF_RANGE = msg(
    "An index is outside its list, array or text. Positions go from 0 to the length "
    "minus 1, and an empty one has none."
)
DIVISION_BY_ZERO = msg(
    "The program divides by zero. Check the divisor first, as when there is nothing to average."
)
ENDLESS_RECURSION = msg(
    "A function calls itself without end, or too deeply. Check that every call gets "
    "nearer to the base case."
)
END_OF_INPUT = msg(
    "The program reads more than the input has. Check how many values there are, and "
    "how many are on each line."
)
NOT_A_NUMBER = msg(
    "A text that is not a number of that kind was converted to one. It may have several"
    " values, a decimal mark, or nothing."
)
CHANGED_IN_A_LOOP = msg(
    "A collection is changed while a loop goes through it. Loop over a copy, or build a new one."
)
ASSIGNED_TO_A_VALUE = msg("Only a variable can be given a value. To compare, write ==, and not =.")
