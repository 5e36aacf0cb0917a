"""What known solutions tell us about a problem."""

from reference._expectations import Expectation, expectation_for

__all__ = ["Expectation", "expectation_for"]
