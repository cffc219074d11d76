import pytest

from ecs_engine.loaders.assets import Assets
from tests.loaders.sheets.samples import as_bytes, numbered


@pytest.fixture
def save(tmp_path):
    """Write a picture, JSON, text or bytes into a folder that already holds a 16x8 hero.png."""

    def save(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(as_bytes(content))

    save("hero.png", numbered(16, 8))
    return save


@pytest.fixture
def load(tmp_path, save):
    """Save a file and load it as a sheet."""

    def load(name, content):
        save(name, content)
        return Assets(tmp_path).sheet(name)

    return load
