"""The tools that the pictures are drawn with."""
