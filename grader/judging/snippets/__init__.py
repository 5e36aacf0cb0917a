"""Building and running tests that have code. languages/snippets/ knows each language."""
