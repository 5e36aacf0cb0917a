"""Reading a problem package of the ICPC format."""
