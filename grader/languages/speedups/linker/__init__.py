"""Linking a C or C++ program onto a library that was linked once, on x86-64 Linux."""
