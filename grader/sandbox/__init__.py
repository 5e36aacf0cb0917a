"""Run one command under limits, and report facts. Verdicts are decided elsewhere."""
