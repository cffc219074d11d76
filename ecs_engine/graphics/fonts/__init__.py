"""Typefaces, the layout of text, and the atlas that holds glyphs for drawing."""
