"""A whole class: what was handed in, its grades, and what goes back."""
