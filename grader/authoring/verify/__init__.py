"""Is a problem sound? Each module is one check, and `run.py` puts them in order."""
