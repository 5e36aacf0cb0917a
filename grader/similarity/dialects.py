"""What tokenising must know of each language.

A language with a grammar needs only its lists of words. The others give the lexer their comments
and strings too. One that is never closed still matches, to the end of its line or of the file. So
no text is scanned twice, and no source can make the lexer slow.
"""

import re

from msgspec import Struct

_SLASHES = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
# Atomic groups, since possessive ones go wrong before Python 3.11.5.
_DOUBLE = r'"(?>(?:[^"\\\n]|\\.)*)"?'
_SINGLE = r"'(?>(?:[^'\\\n]|\\.)*)'?"
_NUMBER = r"\d(?>(?:[eE][-+]\d|\.(?!\.)|\w)*)"
_NAME = r"[^\W\d][\w$]*+|\$[\w$]*+"
_FLOW = "if else for while break continue return "
_C_FLOW = _FLOW + "do switch case default try catch throw new class true false "


class Dialect(Struct, frozen=True, kw_only=True):
    """How to split a language into tokens."""

    name: str
    grammar: str  # Empty if it has none.
    pattern: str  # For the lexer. Its groups are a comment, a string, a word and a symbol.
    keywords: frozenset[str]  # Words that cannot be renamed, beside those that the grammar knows.
    types: frozenset[str]  # Words that can stand for each other.
    noise: frozenset[str]  # Words that can be added or left out at will.
    ignores_case: bool


def _dialect(
    name: str,
    *,
    keywords: str,
    types: str = "",
    noise: str = "",
    grammar: str = "",
    comments: str = rf"{_SLASHES}|\#[^\n]*+|--[ \t][^\n]*+",
    strings: str = rf"{_DOUBLE}|'(?:[^'\\\n]|\\.){{0,80}}+'",
    imports: str = "(?!)",
    ignores_case: bool = False,
) -> Dialect:
    return Dialect(
        name=name,
        grammar=grammar,
        pattern=rf"(?s)({comments})|({strings})|{imports}|({_NAME}|{_NUMBER})|(\S)",
        keywords=frozenset(keywords.split()),
        types=frozenset(types.split()),
        noise=frozenset(noise.split()),
        ignores_case=ignores_case,
    )


# One grammar reads both C and C++, so that a copy is found under either ending.
_C = _dialect(
    "c",
    grammar="cpp",
    keywords="main cin cout endl scanf printf getchar putchar vector string NULL",
    types="int long short unsigned signed char bool float double void auto size_t int64_t ll",
    noise="const constexpr static inline register std ::",
)
_PYTHON = _dialect(
    "python",
    grammar="python",
    keywords="True False None print input range len int float str list map split append self",
    noise="pass",
)
_JAVA = _dialect(
    "java",
    grammar="java",
    keywords="main System out in print println printf String Math Scanner length null",
    types="int long short byte char boolean float double void var",
    noise="public private protected static final",
)
_JAVASCRIPT = _dialect(
    "javascript",
    grammar="javascript",
    keywords="console log Math require length",
    types="var let const",
)
_KOTLIN = _dialect(
    "kotlin",
    comments=_SLASHES,
    strings=rf'""".*?(?:"""|\Z)|{_DOUBLE}|{_SINGLE}',
    imports=r"(?:import|package)\b[^\n;]*+",
    keywords=_FLOW + "do when fun class object in is until downTo step try catch throw this null"
    " true false println print",
    types="val var Int Long Short Byte Char Boolean Float Double",
    noise="public private protected internal const",
)
_C_SHARP = _dialect(
    "csharp",
    comments=_SLASHES,
    strings=rf'""".*?(?:"""|\Z)|\$?@\$?"(?>(?:[^"]|"")*)"?|\$?{_DOUBLE}|{_SINGLE}',
    imports=r"(?:using|namespace)\s++(?:static\s++)?(?!var\b)[\w.]++(?=\s*+[;{])|\#[^\n]*+",
    keywords=_C_FLOW + "foreach in out ref this null Console Math List",
    types="int uint long ulong short byte char bool float double decimal string void var",
    noise="public private protected internal static readonly const",
)
_PASCAL = _dialect(
    "pascal",
    comments=r"//[^\n]*+|\{[^}]*+\}?|\(\*.*?(?:\*\)|\Z)",
    strings=r"'[^'\n]*+'?",
    keywords="if then else for to downto while do repeat until case of function procedure var"
    " const type array record div mod and or not true false read readln write writeln",
    types="integer longint int64 qword word byte cardinal real double extended char boolean",
    noise="begin end",
    ignores_case=True,
)
_RUST = _dialect(
    "rust",
    comments=_SLASHES,
    # A lifetime has no closing quote, and is no string.
    strings=r'r\#".*?(?:"\#|\Z)|b?"(?>(?:[^"\\]|\\.)*)"?|' + r"b?'(?:[^'\\]|\\.[^'\n]{0,8})'",
    imports=r"use\b[^\n;]*+",
    keywords=_FLOW + "loop match fn let in as impl struct enum self true false Vec println",
    types="i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 bool char",
    noise="pub mut",
)
_GO = _dialect(
    "go",
    comments=_SLASHES,
    strings=rf"{_DOUBLE}|{_SINGLE}|`[^`]*+`?",
    keywords=_FLOW + "switch case func var const type struct map range make append true false nil",
    types="int int32 int64 uint uint32 uint64 byte rune float32 float64 bool",
    noise="import",
)
_OTHER = _dialect(
    "other",
    keywords=_C_FLOW + "def fun func function let var val in then when match",
    noise="begin end public private static",
)
_BY_LANGUAGE = {
    "c": _C,
    "cpp": _C,
    "python": _PYTHON,
    "pypy": _PYTHON,
    "java": _JAVA,
    "javascript": _JAVASCRIPT,
    "js": _JAVASCRIPT,
    "pascal": _PASCAL,
    "rust": _RUST,
    "go": _GO,
    "kotlin": _KOTLIN,
    "csharp": _C_SHARP,
    "mono": _C_SHARP,
}


def dialect_of(language: str) -> Dialect:
    """Find a language's dialect, also by a teacher's own key such as cpp17 or python3."""
    stem = re.split(r"[^a-z]", language.lower(), maxsplit=1)[0]
    return _BY_LANGUAGE.get(stem, _OTHER)
