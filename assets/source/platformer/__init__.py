"""Foxglove: a fox, a meadow and what lives there."""
