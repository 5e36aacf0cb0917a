"""The grammar, values and invariants of text on standard input."""
