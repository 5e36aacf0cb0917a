"""A programming language is data: one entry in config.yaml."""

from msgspec import Struct

CPYTHON, PYPY = "python", "pypy"  # Their keys in config.yaml.


class WarmUp(Struct, frozen=True, kw_only=True):
    """Work done once to speed up later builds, such as a precompiled header (docs/settings.md)."""

    source: str
    keep: str
    when: str = ""
    flags: tuple[str, ...] = ()
    save_as: str = ""
    use: tuple[str, ...] = ()


class Language(Struct, frozen=True, kw_only=True):
    """How to build and run programs in one language. docs/settings.md explains each field."""

    key: str
    name: str
    source: str
    run: tuple[str, ...]
    extensions: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    compile: tuple[str, ...] = ()
    compile_fallback: tuple[str, ...] = ()
    sanitize: tuple[str, ...] = ()
    multi_file: bool = False
    keep: tuple[str, ...] = ()
    warm_up: WarmUp | None = None
    locate: tuple[str, ...] = ()
    version: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()
    environment: tuple[tuple[str, str], ...] = ()
    starts_processes: bool = False
    runtime_memory: int = 0
    out_of_memory: str = ""
    exception: str = ""
    exception_line: str = ""
    end_of_input: str = ""
    flush: str = ""
    install: str = ""
    example: str = ""

    @property
    def is_python(self) -> bool:
        return self.source.endswith(".py")


# The "language" of a submission to a submit-answer problem. It has no tools, and is never run.
ANSWERS = Language(key="answers", name="answers", source="answers.out", run=("{program}",))
