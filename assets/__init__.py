"""The demos' art, maps and sounds."""
