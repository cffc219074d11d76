"""Tiled maps in a world."""
