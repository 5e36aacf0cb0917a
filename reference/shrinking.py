"""Finding and shrinking failing inputs, for any problem. The caller runs the programs."""

from reference._draws import shrink_draws
from reference._rows import simplicity
from reference._shrinking import shrink_input
from reference._variants import numbers_in, vary_input

__all__ = ["numbers_in", "shrink_draws", "shrink_input", "simplicity", "vary_input"]
