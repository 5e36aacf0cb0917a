"""What running a contest needs besides judging and ranking."""
