"""Importing a problem of DMOJ: its init.yml, and the files that it names."""
