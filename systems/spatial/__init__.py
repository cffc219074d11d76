"""Parents and their children."""
