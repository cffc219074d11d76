"""Where things are: the hierarchy, world transforms, interpolation and views."""
