"""New inputs from a problem's generators."""
