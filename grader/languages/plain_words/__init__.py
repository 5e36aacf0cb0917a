"""The commonest compile errors and exceptions of beginners, in plain words."""
