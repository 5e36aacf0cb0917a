"""Are the tests good enough? Wrong programs that pass them all show where they are not."""
