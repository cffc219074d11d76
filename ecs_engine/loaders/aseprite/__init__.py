"""Aseprite's own file format, after docs/ase-file-specs.md in its repository."""
