"""What known solutions tell us about a problem."""

from reference._expectations import Expectation, expectation_for
from reference._globs import glob_matches
from reference._time_limits import Margins, time_limit_for

__all__ = ["Expectation", "Margins", "expectation_for", "glob_matches", "time_limit_for"]
