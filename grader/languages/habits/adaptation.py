"""What a language does about beginners' habits."""

from collections.abc import Callable
from importlib.resources import files

from msgspec import Struct, structs

from grader.languages.sources import Source

RUNTIME = files(__package__) / "runtime"
FOLDER = "grader-habits"  # Holds our files, beside the source and among the built files.


class Adaptation(Struct, frozen=True, kw_only=True):
    """The changes to one source's build."""

    text: str | None = None  # The main text, if it is edited. Every line keeps its number.
    other_texts: dict[str, str] = {}  # Likewise for a project's other files, by name.
    flags: tuple[str, ...] = ()
    compile_files: dict[str, bytes] = {}  # For the compiler's working folder.
    run_files: dict[str, bytes] = {}  # Stored with the built files.

    @property
    def edits_code(self) -> bool:
        return self.text is not None or bool(self.other_texts)

    def applied_to(self, source: Source) -> Source:
        language = source.language
        if self.flags:
            language = structs.replace(
                language,
                compile=self._with_flags(language.compile),
                compile_fallback=self._with_flags(language.compile_fallback),
                warm_up=None,  # A precompiled header would have to come before ours.
            )
        files = self.compile_files | self.run_files | dict(source.beside)
        files |= {n: text.encode(errors="surrogateescape") for n, text in self.other_texts.items()}
        return structs.replace(
            source, text=self.text or source.text, language=language, beside=tuple(files.items())
        )

    def _with_flags(self, words: tuple[str, ...]) -> tuple[str, ...]:
        return (words[0], *self.flags, *words[1:]) if words else ()


def editing(source: Source, edit: Callable[[str], str]) -> Adaptation:
    """Return the adaptation that edits each file of the program's code."""
    text, others = edit(source.text), source.other_texts
    return Adaptation(
        text=text if text != source.text else None,
        other_texts={name: new for name, old in others.items() if (new := edit(old)) != old},
    )
