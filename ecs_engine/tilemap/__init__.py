"""The live state of tile maps, for the systems that collide with or draw them."""
