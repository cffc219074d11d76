"""The renderer for machines without OpenGL."""
