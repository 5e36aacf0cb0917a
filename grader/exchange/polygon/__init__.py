"""From a Polygon package to one of ours."""
