"""Tools for problem authors: reproducible test generators and strict input validators.

Every test starts a new Python, so these modules keep `typing`, `re` and `inspect` out of their
run-time imports.
"""

from ._generate import generate
from ._grid import lattice_path
from ._randomness import Random
from ._reader import InvalidInputError, Reader
from ._validate import validate

__all__ = ["InvalidInputError", "Random", "Reader", "generate", "lattice_path", "validate"]
