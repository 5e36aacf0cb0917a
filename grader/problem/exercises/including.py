"""The files that lie beside every program, and which of them students are given."""

from collections.abc import Collection

from grader.problem.exercises.folder import ExerciseFolder
from grader.storage.yamlfile import Node

_PUBLISHED, _UNPUBLISHED = INCLUDING_KEYS = ("include", "support_files")


def read_included_files(
    settings: Node, folder: ExerciseFolder
) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """Return all the files, and those that are published, by name."""
    shown, kept = folder.read_all(settings[_PUBLISHED]), folder.read_all(settings[_UNPUBLISHED])
    return shown | kept, {name: data for name, data in shown.items() if name not in kept}


def included_items(settings: Node) -> list[Node]:
    """List the values that name the files."""
    nodes = (settings[key] for key in INCLUDING_KEYS)
    return [item for node in nodes for item in ([node] if node.is_text else node.items())]


def key_holding(settings: Node, folder: ExerciseFolder, contents: Collection[bytes]) -> Node:
    """Return the key that names a file with one of these contents."""
    is_kept = any(data in contents for data in folder.read_all(settings[_UNPUBLISHED]).values())
    return settings[_UNPUBLISHED if is_kept else _PUBLISHED]
