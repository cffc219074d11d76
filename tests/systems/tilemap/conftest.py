from tests.systems.tilemap.levels import level  # noqa: F401
