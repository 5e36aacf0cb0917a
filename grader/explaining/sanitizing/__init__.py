"""The parts of sanitizer.py: what goes into the build, what comes out, and how it is told."""
