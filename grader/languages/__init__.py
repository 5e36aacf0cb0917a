"""From a source file to a command that runs it."""
