"""The renderers. Nothing here knows of entities."""
