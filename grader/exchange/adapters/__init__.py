"""Output validators that apply another judge's rules. An import copies them into the package.

They run in the sandbox, on Python 3.9 or later, and import only the standard library and each
other.
"""
