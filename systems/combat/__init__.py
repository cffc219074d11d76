"""Hit spheres, and the parts that answer a hit."""
