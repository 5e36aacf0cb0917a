"""Installs the peers from PyPI, once, outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

PINS = ("problemtools==1.20260907", "dmoj==4.1.0")


def install() -> Path:
    """One at a time: DMOJ builds only with libseccomp's headers, and the other needs none."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    venv = cache / "grader-benchmarks" / f"peers-{sys.implementation.cache_tag}"
    pip = venv / "bin/pip"
    if not pip.exists():
        subprocess.run([sys.executable, "-m", "venv", venv], stdout=sys.stderr)
    for pin in PINS:
        installed = venv / pin
        if pip.exists() and not installed.exists():
            print(f"Installing {pin} in {venv}", file=sys.stderr)
            if subprocess.run([pip, "install", "-q", pin], stdout=sys.stderr).returncode == 0:
                installed.touch()
    return venv
