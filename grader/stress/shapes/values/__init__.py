"""What the tests show of a function's arguments: the values that each may take."""
