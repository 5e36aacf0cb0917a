"""From submissions to scoreboards and grades."""
