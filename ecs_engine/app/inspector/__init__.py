"""An overlay that pauses, steps, rewinds and shows a running game."""
