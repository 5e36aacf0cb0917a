import importlib.util
import re
from pathlib import Path

import grader
from grader.model import patterns
from grader.storage.yamlfile import read_yaml
from grader.workspace.folders import shipped_folder
from grader.workspace.settings import read_settings


def test_a_lazy_pattern_keeps_its_flags():
    assert patterns.lazy_pattern("a+", re.IGNORECASE).sub("-", "bAab") == "b-b"


def test_every_lazy_pattern_compiles(monkeypatch):
    top, made = Path(grader.__file__).parent, []

    def compiled(*arguments):
        made.append(re.compile(*arguments))
        return made[-1]

    monkeypatch.setattr(patterns, "lazy_pattern", compiled)
    for path in top.rglob("*.py"):
        if "import lazy_pattern" in path.read_text():
            name = ".".join(path.relative_to(top.parent).with_suffix("").parts)
            spec = importlib.util.find_spec(name)
            spec.loader.exec_module(importlib.util.module_from_spec(spec))
    assert len(made) > 50


def test_the_shipped_settings_pass_the_checks_of_a_workspaces():
    root = read_yaml(shipped_folder() / "config.yaml")
    shipped = read_settings(root, None)
    assert read_settings(root, shipped).languages.keys() == shipped.languages.keys()
