"""Effects and music, synthesised."""
