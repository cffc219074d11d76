"""How near counts as touching, on a navigation mesh."""

WELD = 0.01
"""Pixels. Vertices this close are one. Exporters round by far less, and no one draws a gap so narrow."""

ROUNDING = 1e-7
"""Pixels. More than float64 loses on a level a million pixels wide."""

CUT_WELD = 10 * ROUNDING
"""Pixels. In place of WELD across faces that were cut from a mesh: they meet exactly, but may be slivers."""

LEVEL = 2 * WELD
"""Pixels. Heights this close are one level: two cells may each be a WELD off the edge that they share."""

SQUEEZE = 1e-3
"""Pixels. Paths are planned this much slimmer, so that a corridor of exactly one diameter has some area."""

MAX_COORDINATE = 1e7
"""Pixels from the origin. Beyond it float64 loses more than ROUNDING."""
