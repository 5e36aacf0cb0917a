"""Function exercises, apart from running them: signatures, values, calls and starter code."""
