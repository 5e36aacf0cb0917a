"""Builds of a C or C++ program in which undefined behaviour shows."""

from collections.abc import Iterator

from msgspec import structs

from grader.languages.flags import with_own_flags
from grader.languages.submission import Submission

# A trap needs no library, so the program links and starts as any other does.
_TRAPS = (
    "-O0",
    "-fsanitize=undefined,float-cast-overflow,float-divide-by-zero",
    "-fsanitize-undefined-trap-on-error",
    "-fno-sanitize=vptr",
    "-D_GLIBCXX_ASSERTIONS",
)
# A variable, or allocated memory, that was never set then holds something else than it would.
_UNSET_VARIABLES, _UNSET_MEMORY = "-ftrivial-auto-var-init=pattern", ("MALLOC_PERTURB_", "165")


def checked_forms(submission: Submission) -> Iterator[Submission]:
    """Yield forms of the program that crash, or answer otherwise, where its behaviour is not
    defined. The later ones check less, and suit older compilers."""
    language = submission.language
    if not (language.compile and language.sanitize):
        return
    environment = (*language.environment, _UNSET_MEMORY)
    language = structs.replace(language, warm_up=None, environment=environment)
    for flags in ((*_TRAPS, _UNSET_VARIABLES), _TRAPS):
        yield structs.replace(submission, language=with_own_flags(language, flags))
