"""Small complete games, on the public API only."""
