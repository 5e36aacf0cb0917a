"""A submission and a problem give a result."""
