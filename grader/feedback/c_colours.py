"""Colouring C and C++ as Pygments does, in a twentieth of its time. They are what most classes
write, and Pygments took longer over a small program than all else that is done for its pages."""

import functools
from collections.abc import Iterator

from grader.model.patterns import lazy_pattern

_BOTH = """asm auto break case const constexpr continue default do else enum extern for goto if
inline register restrict return sizeof static struct switch typedef typeof union volatile while
thread thread_local alignas alignof static_assert _Pragma __asm __inline __int64 __int128
bool char double float int long short signed unsigned void byte FILE DIR jmp_buf va_list size_t
ssize_t off_t wchar_t ptrdiff_t fpos_t clock_t time_t div_t ldiv_t wint_t sig_atomic_t pid_t uid_t
gid_t id_t key_t mode_t socklen_t timer_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t
uint64_t int_fast32_t int_fast64_t uint_fast32_t uint_fast64_t intptr_t uintptr_t intmax_t uintmax_t
int_fast8_t int_fast16_t uint_fast8_t uint_fast16_t int_least8_t int_least16_t int_least32_t
int_least64_t uint_least8_t uint_least16_t uint_least32_t uint_least64_t mbstate_t wctrans_t
wctype_t clockid_t cpu_set_t dev_t ino_t nfds_t rlim_t sig_t sighandler_t siginfo_t sigset_t
atomic_bool atomic_char atomic_int atomic_uint atomic_long atomic_ulong atomic_size_t"""
_OWN = {
    "c": """_Alignas _Alignof _Atomic _Bool _Complex _Generic _Imaginary _Noreturn _Static_assert
    _Thread_local complex imaginary noreturn""",
    "cpp": """and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return
    co_yield compl concept const_cast consteval constinit decltype delete dynamic_cast explicit
    export final friend import module mutable namespace new noexcept not not_eq operator or or_eq
    override private protected public reinterpret_cast requires static_cast template this throw try
    typeid typename using virtual xor xor_eq __restrict""",
}
# Atomic groups, since possessive ones go wrong before Python 3.11.5.
_COMMENT = r"//(?>(?:.|(?<=\\)\n)*)|/\*(?s:.*?)(?:\*/|\Z)"
_DIGITS, _HEX = r"\d(?>(?:'?\d)*)", r"[\da-fA-F](?>(?:'?[\da-fA-F])*)"
_NUMBER = (
    rf"-?(?:(?:0[xX]{_HEX}|0[bB][01]++)[uUlL]*+"
    rf"|(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][+-]?{_DIGITS})?[uUlLfF]*+)"
)
_STRING = (
    r"""(?:[LuU]|u8)?(?:"(?>(?:[^"\\\n]|\\(?s:.))*)"?"""
    r"""|'(?:\\.|\\[0-7]{1,3}|\\x[\da-fA-F]{1,2}|[^\\'\n])')"""
)
_DIRECTIVE = r"^[ \t]*+#(?>(?:[^/\n]++|/\*(?s:.*?)(?:\*/|\Z)|/|(?<=\\)\n)*)"
# The commonest come first. Each character is in some token.
_TOKEN = lazy_pattern(
    rf"(?m){_DIRECTIVE}|[ \t(){{}}\[\];,=+*<>!&|%:?^]++|\n|{_STRING}|{_NUMBER}|[\w$]++|{_COMMENT}|."
)
_KIND = lazy_pattern(rf"(?P<c>/[/*])|(?P<s>{_STRING})|(?P<n>-?\.?\d)|(?P<directive>[ \t]*+#)")
_INCLUDE = lazy_pattern(r'(?s)([ \t]*+#[ \t]*+include)([ \t]*+)("[^"]++"|<[^>]++>)(.*)')
_IN_DIRECTIVE = lazy_pattern(f"({_COMMENT})")
# Lines that are switched off, raw strings, and a directive after a comment or a pasted blank.
_UNUSUAL = lazy_pattern(r'#(?:if\s+0|(?<=[^\t\n -.0-~]#)|(?<=\*/ #))|R"')


def c_tokens(text: str, language: str) -> list[str] | None:
    """Split a text into tokens. Returns None for another language, or for what is rare in these."""
    return None if language not in _OWN or _UNUSUAL.search(text) else _TOKEN.findall(text)


def c_classes(token: str, language: str) -> Iterator[tuple[str, str]]:
    """Yield the parts of a token, each with its style's class, or "" for none."""
    if not (kind := _KIND.match(token)):
        yield token, "k" if token in _keywords(language) else ""
    elif kind.lastgroup != "directive":
        yield token, kind.lastgroup or ""
    elif include := _INCLUDE.fullmatch(token):
        yield from zip(include.groups(), ("k", "", "s", "c"), strict=True)
    else:
        yield from ((part, "kc"[at % 2]) for at, part in enumerate(_IN_DIRECTIVE.split(token)))


@functools.cache
def _keywords(language: str) -> frozenset[str]:
    return frozenset(f"{_BOTH} {_OWN[language]}".split())
