import pytest

from ecs_engine.systems import standard_systems


@pytest.fixture(params=[2, 3], ids=["2d", "3d"])
def world(request, ecs_sandbox):
    """Its "boxer" punches for six steps a frame, with the fist 0, 10, 40 and 10 in front of it."""
    world = ecs_sandbox(standard_systems(), dimensions=request.param)
    fist = [{"name": "fist", "frame": i, "at": [50 + x, 50]} for i, x in enumerate([0, 10, 40, 10])]
    clips = {
        "idle": {"frames": [0]},
        "punch": {"frames": [0, 1, 2, 3], "fps": 10, "loop": False, "markers": fist},
        "flurry": {"frames": [0, 1, 2, 3], "fps": 10, "markers": fist},
        "kick": {
            "frames": [0, 1],
            "fps": 10,
            "loop": False,
            "markers": [{"name": "foot", "frame": 1, "at": [30, 50]}],
        },
    }
    world.add_sheet("boxer", 4, size=(100, 100), clips=clips)
    return world
