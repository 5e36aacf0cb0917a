"""Trying many variants of one program quickly. Start from `choosing.screener_for`."""
