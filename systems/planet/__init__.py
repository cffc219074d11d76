"""Round worlds."""
