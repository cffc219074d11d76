"""Copying, hashing and saving everything that affects a world's future."""
