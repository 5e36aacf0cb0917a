"""Is this output right? The default comparison of the ICPC problem package format."""

from checker._compare import Difference, compare
from checker._options import FlagError, Options, parse_flags

__all__ = ["Difference", "FlagError", "Options", "compare", "parse_flags"]
