"""The program that runs the parser in the sandbox. It reads a request in JSON, and calls one
function on each list of arguments. It prints a line when it is ready, then a line for each call.

It sees only the folders of the packages that it needs, and not the folder that holds them, so it
loads each by its path.
"""

import dataclasses
import gc
import importlib.util
import json
import signal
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
    module, _, name = request["function"].rpartition(".")
    function = getattr(importlib.import_module(module), name)
    sys.setrecursionlimit(100_000)
    gc.freeze()
    print("ready", flush=True)
    for arguments in request["calls"]:
        # The signal ends this process, even inside native code.
        signal.setitimer(signal.ITIMER_PROF, request["call_s"])
        answer = json.dumps(function(*arguments), default=dataclasses.asdict, separators=(",", ":"))
        print(answer, flush=True)


if __name__ == "__main__":
    main()
