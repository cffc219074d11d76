"""The built-in events."""
