"""What all imports share."""
