"""Importing a task of CMS, in its Italian YAML format."""
