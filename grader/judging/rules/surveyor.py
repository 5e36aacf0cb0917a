"""The program that parses a source in the sandbox. It reads a request and prints facts, in JSON.

It sees only the folders of the packages that it needs, and not the folder that holds them, so it
loads each by its path.
"""

import dataclasses
import importlib.util
import json
import sys
import types


def main() -> None:
    request = json.load(sys.stdin.buffer)
    # The rest of `reference` is of no use here, and would take time to import.
    sys.modules["reference"] = types.ModuleType("reference")
    for name, folder in request["packages"].items():
        spec = importlib.util.spec_from_file_location(name, f"{folder}/__init__.py")
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    from reference.syntax.survey import survey_files

    sys.setrecursionlimit(100_000)
    facts = survey_files(request["texts"], request["grammar"], frozenset(request["entries"]))
    json.dump([*map(dataclasses.asdict, facts)], sys.stdout)


if __name__ == "__main__":
    main()
