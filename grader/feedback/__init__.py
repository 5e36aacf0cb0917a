"""What a student may see of a result."""
