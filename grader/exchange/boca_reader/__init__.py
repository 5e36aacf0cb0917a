"""From a BOCA package to one of ours."""
