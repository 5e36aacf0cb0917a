"""What a build adds to the sources: the launcher, the translations and the shipped files."""

import os
import shlex
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

import polib
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def compile_launcher(root: Path) -> Path:
    target = root / "grader/sandbox/bin/launcher"
    target.parent.mkdir(exist_ok=True)
    partial = target.with_suffix(".partial")
    sources = sorted(map(str, root.glob("grader/sandbox/launcher/*.c")))
    compiler = shlex.split(os.environ.get("CC", "cc"))
    command = [*compiler, "-std=gnu11", "-O2", "-Wall", "-Wextra", *sources, "-o", str(partial)]
    try:
        # A static launcher is smaller in memory, and its size is the least that a run reports.
        if subprocess.run([*command, "-static"], stderr=subprocess.DEVNULL).returncode:
            subprocess.run(command, check=True)
    except FileNotFoundError:
        raise SystemExit("grader needs a C compiler to build: sudo apt install gcc g++") from None
    return partial.replace(target)


def compile_translations(root: Path) -> list[Path]:
    compiled = []
    for source in root.glob("grader/locale/*/LC_MESSAGES/*.po"):
        compiled.append(source.with_suffix(".mo"))
        polib.pofile(str(source)).save_as_mofile(str(compiled[-1]))
    return compiled


def shipped_files(root: Path) -> list[Path]:
    """The settings and problems, without data that `grader generate` left in the checkout."""
    return [root / "config.yaml"] + [
        path
        for path in root.glob("problems/**/*")
        if path.is_file()
        and (parts := path.relative_to(root).parts)[2:4] != ("data", "secret")
        and not any(part.startswith((".", "__pycache__")) for part in parts)
    ]


class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        built = [compile_launcher(root), *compile_translations(root)]
        if version == "editable":
            return
        build_data["pure_python"] = False
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = f"py3-none-{platform}"
        build_data["artifacts"] += [f"/{path.relative_to(root)}" for path in built]
        for path in shipped_files(root):
            build_data["force_include"][str(path)] = f"grader/shipped/{path.relative_to(root)}"
