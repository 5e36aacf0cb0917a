"""`input_file` and `output_file`: the files that take the place of the standard streams."""

import re

from msgspec import Struct

from grader.model.messages import Message, msg
from grader.storage.yamlfile import Node

NAMED_FILES = "named-files"  # The task type that these keys choose.
NAMED_FILE_KEYS = ("input_file", "output_file")


class FileNames(Struct, frozen=True):
    """The files that a program reads and writes. An empty name means the standard stream."""

    input: str = ""
    output: str = ""

    def __bool__(self) -> bool:
        return bool(self.input or self.output)

    @property
    def as_keys(self) -> dict[str, str]:
        """The keys of a grader.yaml that state them."""
        keys = zip(NAMED_FILE_KEYS, (self.input, self.output), strict=True)
        return {key: name for key, name in keys if name}

    @property
    def remarks(self) -> list[Message]:
        """The sentences that tell a student of them."""
        reads = msg("Read the input from the file {name}.", name=self.input)
        writes = msg("Write the output to the file {name}.", name=self.output)
        return [text for text, name in ((reads, self.input), (writes, self.output)) if name]


def is_file_name(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.+-]{0,99}", name, re.ASCII))


def read_file_names(extras: Node) -> FileNames:
    """Read them from a grader.yaml."""
    _refuse_misspelt(extras)
    names = FileNames(*(_name(extras[key], key) for key in NAMED_FILE_KEYS))
    if names and names.input == names.output:
        cause = msg("'input_file' and 'output_file' name the same file. Change one.")
        raise extras["output_file"].error(cause)
    return names


def _name(node: Node, key: str) -> str:
    name = node.text() if node else ""
    if name in ("", "stdin", "stdout"):
        return ""
    if not is_file_name(name):
        cause = msg(
            "'{key}' must be a file's name with no folder, spaces or accents, such as dados.txt, "
            "and not '{found}'.",
            key=key,
            found=name[:40],
        )
        raise node.error(cause)
    return name


def _refuse_misspelt(extras: Node) -> None:
    """Refuse a key such as `infile`. With a mere warning, every right program would fail."""
    for key, node in extras.entries().items():
        found = re.fullmatch(r"(in|out)(?:put)?[ _-]?file(?:s|_?name)?", key, re.IGNORECASE)
        if found and key not in NAMED_FILE_KEYS:
            meant = f"{found[1].lower()}put_file"
            raise node.error(msg("'{key}' must be written '{meant}'.", key=key, meant=meant))
