"""Sounds and music, as far as they are part of the state."""
