"""Each section takes a Bench and yields rows of the table."""
