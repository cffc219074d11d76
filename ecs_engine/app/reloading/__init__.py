"""Live code: saving a source file changes the running game."""
