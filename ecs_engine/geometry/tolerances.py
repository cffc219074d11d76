"""How close counts as touching, and how large as too large."""

SLOP = 1e-6
"""Pixels. Shapes that overlap by less only touch, which lets a body cross the seams between tiles.

It is above the rounding of a float64 out to a billion pixels from the origin.
"""

CONVERGED = 1e-9
"""Pixels. A sweep toward a round surface stops this near it, well inside SLOP."""

TOUCH = 1e-3
"""Pixels. A surface this near counts as ground or wall. Too little to see, and far above SLOP."""

FAR = 1e15
"""Pixels. No position or size may exceed it: beyond, a float64 no longer tells pixels apart."""

FLAT = 1e30
"""Pixels. The half depth of every 2D shape, so that z never separates two of them."""

LEAST_RISE = 0.1
"""The upward part of a normal, below which a surface is a wall even on a one-way shape or a stair."""
