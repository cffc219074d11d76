"""The shapes of a world, kept ready for the physics systems and for queries."""
