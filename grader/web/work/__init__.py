"""The queue: what goes in, and the threads that empty it."""
