"""Adding the inputs that a search found as tests, wherever the problem keeps those."""
