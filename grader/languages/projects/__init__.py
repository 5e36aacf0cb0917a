"""Programs of several files: which files count, which one starts, and how they are built."""
