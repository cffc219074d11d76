"""Readers for art, map and mesh files."""
