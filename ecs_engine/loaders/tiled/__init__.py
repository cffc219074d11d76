"""Reads maps of the Tiled editor, saved as TMX or JSON."""
