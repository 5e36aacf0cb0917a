"""Which files a program sees, as rules for the launcher.

A rule is a letter and a path: r read, w read and write (a device), p the program's own folder,
i its library's, s a symbolic link to copy, h hide, l list the names only.
"""

import glob
import os
from collections.abc import Iterable, Iterator

from grader.sandbox.command import Tier

# Where a toolchain keeps what it needs, under its prefix.
PREFIX_PARTS = ("bin", "lib", "lib32", "lib64", "libexec", "include", "*-linux-*", "share/zoneinfo")
_SYSTEM = (
    *(f"{prefix}/{part}" for prefix in ("", "/usr") for part in PREFIX_PARTS),
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/nix/store",
    "/dev/random",
    "/dev/urandom",
)
_MAX_LINKS = 40


def view_rules(tier: Tier, readable: Iterable[str], hidden: Iterable[str]) -> list[str]:
    """List the rules that show the `readable` globs and not `hidden`. The deeper path decides."""
    if tier is Tier.NONE:
        return []
    wanted = [path for pattern in (*_SYSTEM, *readable) for path in glob.glob(pattern)]
    shown = {os.path.realpath(path) for path in wanted if os.path.exists(path)}
    secret = {os.path.realpath(path) for path in hidden if os.path.exists(path)}
    kinds = dict.fromkeys(secret, "h") | dict.fromkeys(shown, "r")
    # Keep only the paths that change what the folder above them gives.
    changes = {
        path: kind for path, kind in sorted(kinds.items()) if kind != _inherited_kind(path, kinds)
    }
    if tier is Tier.LANDLOCK:
        roots = (path for path, kind in changes.items() if kind == "r")
        return [*(rule for root in roots for rule in _landlock_rules(root, changes)), "w/dev/null"]
    links = sorted({link for path in wanted for link in _links_to(path)})
    return [
        *(kind + path for path, kind in changes.items()),
        *(f"s{link}" for link in links if _inherited_kind(link, changes) == "h"),
        "w/dev/null",
    ]


def _inherited_kind(path: str, kinds: dict[str, str]) -> str:
    while path != "/":
        path = os.path.dirname(path)
        if path in kinds:
            return kinds[path]
    return "h"


def _landlock_rules(path: str, changes: dict[str, str]) -> Iterator[str]:
    """Yield rules for all under `path` but what is hidden, as Landlock cannot take a rule back."""
    if changes.get(path) == "h" or os.path.islink(path):
        return
    if not any(kind == "h" and other.startswith(f"{path}/") for other, kind in changes.items()):
        yield f"r{path}"
        return
    yield f"l{path}"
    for name in sorted(os.listdir(path)):
        yield from _landlock_rules(f"{path}/{name}", changes)


def _links_to(path: str) -> Iterator[str]:
    """Yield each symbolic link that is followed on the way to `path`."""
    here, ahead, followed = "/", path.split("/"), 0
    while ahead and followed < _MAX_LINKS:
        step = os.path.normpath(os.path.join(here, ahead.pop(0)))
        if os.path.islink(step):
            yield step
            followed += 1
            target = os.readlink(step)
            here, ahead = "/" if target.startswith("/") else here, target.split("/") + ahead
        else:
            here = step
