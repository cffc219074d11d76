"""The parts of a frame."""

from enum import Flag, auto


class DrawPass(Flag):
    """What can be shown or hidden.

    Tiles and entities share one order of layers, the debug overlays cover them, and the HUD covers all.
    """

    TILES = auto()
    """Tile maps, and the floors and blocks of a 3D world."""
    ENTITIES = auto()
    SHAPES = auto()
    MARKERS = auto()
    PIVOTS = auto()
    GRID = auto()
    CONTACTS = auto()
    NAVMESH = auto()
    HUD = auto()
    """The one pass that is measured in screen pixels."""

    GAME = TILES | ENTITIES | HUD
    DEBUG = SHAPES | MARKERS | PIVOTS | GRID | CONTACTS | NAVMESH
