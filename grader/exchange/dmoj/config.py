"""init.yml, in which a test inherits each key that it lacks from its batch, and from the top."""

import os
from collections.abc import Iterator
from pathlib import Path

from grader.exchange.importing.draft import within
from grader.exchange.importing.typed_yaml import TypedNode, read_typed_yaml
from grader.model.messages import msg

INIT = "init.yml"
# The last three are those of DMOJ's forks.
_REFUSED = ("symlinks", "file_io", "communication", "output_only")
_CARRIED = (
    *("archive", "test_cases", "pretest_test_cases", "in", "out", "points", "batched", "checker"),
    *("dependencies", "generator", "generator_args", "generator_in", "interactive", "unbuffered"),
    *("signature_grader", "custom_judge", "output_limit_length", "binary_data", *_REFUSED),
)
_NO_EFFECT_ON_SCORES = ("output_prefix_length", "short_circuit", "meta")


class Scope:
    """A test, a batch or the whole file, with those around it."""

    def __init__(self, *layers: TypedNode) -> None:
        self.layers = layers  # The innermost first.
        refuse_code(self.own)

    def __getitem__(self, key: str) -> TypedNode:
        """Return a key's nearest value. A null hides the values further out."""
        for spelling in dict.fromkeys((key, key.replace("_", "-"))):
            found = next((layer for layer in self.layers if spelling in layer), self.own)
            if found[spelling].node:
                return found[spelling]
        return self.own[key]

    @property
    def own(self) -> TypedNode:
        return self.layers[0]

    def inner(self, layer: TypedNode) -> "Scope":
        return Scope(layer, *self.layers)

    def refuse_unsupported(self) -> None:
        for key in _REFUSED:
            if self[key].value:
                cause = msg(
                    "'{key}' changes how a submission is run, and cannot be carried over. Remove "
                    "it, and make the problem use standard input and output.",
                    key=key,
                )
                raise self[key].error(cause)


def read_init(folder: Path) -> Scope:
    return Scope(read_typed_yaml(within(folder, INIT)))


def refuse_code(layer: TypedNode) -> TypedNode:
    """Return a map of settings, unless DMOJ would compute one of its values."""
    for key, node in layer.node.entries().items():
        if key.endswith("+"):
            cause = msg("'{key}' is Python code that only DMOJ runs. Write its value.", key=key)
            raise node.error(cause)
    return layer


def unused_keys(layer: TypedNode) -> Iterator[str]:
    known = (*_CARRIED, *_NO_EFFECT_ON_SCORES)
    return (key for key in layer.node.entries() if key.replace("-", "_") not in known)


def existing(name: TypedNode, *folders: Path) -> Path:
    """Return the file that a value names, from the first of the folders that has it."""
    for folder in folders:
        if os.path.isfile(path := within(folder, name.node.text())):
            return path
    raise name.error(msg("{path} does not exist. Check its name.", path=name.node.text()))
