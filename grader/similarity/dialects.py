"""What the lexer must know of each language.

A comment or string that is never closed still matches, to the end of its line or of the file.
So no text is scanned twice, and no source can make the lexer slow.
"""

import re

from msgspec import Struct

_SLASHES = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_HASH = r"\#[^\n]*+"
_DOUBLE = r'"(?:[^"\\\n]|\\.)*+"?'
_SINGLE = r"'(?:[^'\\\n]|\\.)*+'?"
_TRIPLE = r'"""(?:\\.|.)*?(?:"""|\Z)'
_NUMBER = r"\d(?:[eE][-+]\d|'\d|\.(?!\.)|\w)*+"
_NAME = r"[^\W\d][\w$]*+|\$[\w$]*+"
_FLOW = "if else for while break continue return "
_C_FLOW = _FLOW + "do switch case default try catch throw new class true false "


class Dialect(Struct, frozen=True):
    """How to split a language into tokens."""

    name: str
    pattern: re.Pattern[str]  # Its group is a token, or empty for what is skipped.
    keywords: frozenset[str]
    types: frozenset[str]  # Words that can stand for each other.
    noise: frozenset[str]  # Words that can be added or left out at will.
    ignores_case: bool = False


def _dialect(
    name: str,
    *skipped: str,
    keywords: str,
    types: str = "",
    noise: str = "",
    ignores_case: bool = False,
) -> Dialect:
    pattern = re.compile("|".join([*skipped, rf"({_NAME}|{_NUMBER}|[^\s(){{}},;\\])"]), re.DOTALL)
    keyword_set, type_set, noise_set = (frozenset(w.split()) for w in (keywords, types, noise))
    return Dialect(name, pattern, keyword_set, type_set, noise_set, ignores_case)


_C = _dialect(
    "c",
    _SLASHES,
    r'R"\(.*?(?:\)"|\Z)',
    _DOUBLE,
    _SINGLE,
    r"\#[ \t]*+(?:include|pragma)[^\n]*+|using\s++namespace\s++\w++|std\s*+::",
    keywords=_C_FLOW + "struct typedef using template operator sizeof goto define"
    " cin cout scanf printf vector",
    types="int long short unsigned signed char bool float double void auto size_t int64_t ll",
    noise="const constexpr static inline register",
)
_PYTHON = _dialect(
    "python",
    _HASH,
    "(?i:[rbuf]{0,2})(?:" + "|".join([_TRIPLE, _TRIPLE.replace('"', "'"), _DOUBLE, _SINGLE]) + ")",
    r"from[ \t]++[\w.]++[ \t]++import\b[^\n;]*+|import\b[^\n;]*+",
    keywords=_FLOW + "elif def class lambda in is not and or try except with yield global del"
    " True False None print range len int",
    noise="pass",
)
_JAVA = _dialect(
    "java",
    _SLASHES,
    _TRIPLE,
    _DOUBLE,
    _SINGLE,
    r"(?:import|package)\b[^\n;]*+",
    keywords=_C_FLOW + "this null extends implements throws System String Math",
    types="int long short byte char boolean float double void var",
    noise="public private protected static final",
)
_KOTLIN = _dialect(
    "kotlin",
    _SLASHES,
    r'""".*?(?:"""|\Z)',
    _DOUBLE,
    _SINGLE,
    r"(?:import|package)\b[^\n;]*+",
    keywords=_FLOW + "do when fun class object in is until downTo step try catch throw this null"
    " true false println print",
    types="val var Int Long Short Byte Char Boolean Float Double",
    noise="public private protected internal const",
)
_C_SHARP = _dialect(
    "csharp",
    _SLASHES,
    r'""".*?(?:"""|\Z)|\$?@\$?"(?:[^"]|"")*+"?',
    rf"\$?{_DOUBLE}",
    _SINGLE,
    r"(?:using|namespace)\s++(?:static\s++)?(?!var\b)[\w.]++(?=\s*+[;{])|\#[^\n]*+",
    keywords=_C_FLOW + "foreach in out ref this null Console Math List",
    types="int uint long ulong short byte char bool float double decimal string void var",
    noise="public private protected internal static readonly const",
)
_JAVASCRIPT = _dialect(
    "javascript",
    _SLASHES,
    _DOUBLE,
    _SINGLE,
    r"`(?:[^`\\]|\\.)*+`?",
    keywords=_C_FLOW + "function of in this null typeof console Math",
    types="var let const",
)
_PASCAL = _dialect(
    "pascal",
    r"//[^\n]*+|\{[^}]*+\}?|\(\*.*?(?:\*\)|\Z)",
    r"'[^'\n]*+'?",
    keywords="if then else for to downto while do repeat until case of function procedure var"
    " const type array record div mod and or not true false read readln write writeln",
    types="integer longint int64 qword word byte cardinal real double extended char boolean",
    noise="begin end",
    ignores_case=True,
)
_RUST = _dialect(
    "rust",
    _SLASHES,
    r'r\#"(?:.*?)(?:"\#|\Z)|b?"(?:[^"\\]|\\.)*+"?',
    r"b?'(?:[^'\\]|\\.[^'\n]{0,8})'",  # Not a lifetime, which has no closing quote.
    r"use\b[^\n;]*+",
    keywords=_FLOW + "loop match fn let in as impl struct enum self true false Vec println",
    types="i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 bool char",
    noise="pub mut",
)
_GO = _dialect(
    "go",
    _SLASHES,
    _DOUBLE,
    _SINGLE,
    r"`[^`]*+`?",
    keywords=_FLOW + "switch case func var const type struct map range make append true false nil",
    types="int int32 int64 uint uint32 uint64 byte rune float32 float64 bool",
    noise="import",
)
_OTHER = _dialect(
    "other",
    _SLASHES,
    _HASH,
    r"--[ \t][^\n]*+",
    _DOUBLE,
    r"'(?:[^'\\\n]|\\.){0,80}+'",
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
