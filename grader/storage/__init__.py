"""Reading and writing files: text as people save it, YAML, atomic writes, locks, the cache."""
