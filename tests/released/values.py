"""What a game can read of a world, as JSON values, and how two such readings differ."""

import dataclasses
import gzip
import json
import math
from collections.abc import Mapping
from enum import Enum
from functools import cache
from pathlib import Path

import numpy as np

from ecs_engine import MissingError, NavMesh, components, events
from ecs_engine.systems import Tiles

DATA = Path(__file__).parent / "data"
TOLERANCE = 1e-9


def unpacked(name):
    return gzip.decompress((DATA / f"{name}.gz").read_bytes())


@cache
def stored(name):
    return json.loads(unpacked(f"{name}.json"))


@cache
def released_names():
    return json.loads((DATA / "names.json").read_text(encoding="utf-8"))


def plain(value):
    """A value as JSON would give it back. An object becomes its public fields and properties."""
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if dataclasses.is_dataclass(value):
        return {name: plain(getattr(value, name)) for name in _readable(type(value))}
    return value


@cache
def _readable(kind):
    """The fields and properties that the class had in the release."""
    for module in ("ecs_engine.components", "ecs_engine.events"):
        if described := released_names()["modules"][module].get(kind.__name__):
            return [*described["fields"], *described["properties"]]
    return [field.name for field in dataclasses.fields(kind)]


def _released_classes(module):
    described = released_names()["modules"][module.__name__]
    return {name: getattr(module, name) for name, entry in described.items() if "fields" in entry}


def read_events(world):
    """The last step's events by class. Their order within a step is no promise, so they are sorted."""
    found = {name: plain(world.events(kind)) for name, kind in _released_classes(events).items()}
    return {name: sorted(each, key=_without_floats) for name, each in found.items() if each}


def _without_floats(event):
    return str([value for value in event.values() if isinstance(value, str | int)])


def read_world(world):
    """The clock, every public field of every built-in component, the events, the tiles and the mesh."""
    reading = {"time": world.time, "steps": world.steps, "entities": len(world), "events": read_events(world)}
    reading["random"] = str(world.random.bit_generator.state)
    for name, kind in _released_classes(components).items():
        if name != "ParticleEffect":
            reading[name] = {str(entity): plain(component) for entity, (component,) in world.query(kind)}
    reading["tiles"] = [
        [[Tiles(world, entity, "ground")[column, row] for column in range(10)] for row in range(3)]
        for entity, (tilemap,) in world.query(components.TileMap)
        if tilemap.name == "cave.tmx"
    ]
    try:
        reading["mesh"] = plain(world.resource(NavMesh).vertices)
    except MissingError:
        reading["mesh"] = None
    return reading


def play(world, inputs):
    """Step once for each list of calls on `world.input`, and return each step's events."""
    happened = []
    for calls in inputs:
        for method, *arguments in calls:
            getattr(world.input, method)(*arguments)
        world.step()
        happened.append(read_events(world))
    return happened


def differences(actual, expected, where=""):
    """A line for each place at which two JSON values differ."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        return [
            line
            for key in expected | actual
            for line in differences(actual.get(key, "absent"), expected.get(key, "absent"), f"{where}/{key}")
        ]
    if isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        pairs = enumerate(zip(actual, expected, strict=True))
        return [line for index, pair in pairs for line in differences(*pair, f"{where}/{index}")]
    numbers = isinstance(actual, int | float) and isinstance(expected, int | float)
    same = math.isclose(actual, expected, rel_tol=0, abs_tol=TOLERANCE) if numbers else actual == expected
    return [] if same else [f"{where} is {actual!r}, but was {expected!r}"]
