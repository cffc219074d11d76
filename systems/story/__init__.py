"""Sequences and dialogue."""
