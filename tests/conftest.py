import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

# Only on Linux has SDL a driver that gives OpenGL without a desktop. Elsewhere some tests show a window.
if sys.platform == "linux":
    os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of public art and map files."""
    folder = os.environ.get("ECS_ENGINE_CORPUS")
    if not folder:
        pytest.skip("set ECS_ENGINE_CORPUS to a folder of public art and map files")
    return Path(folder)
