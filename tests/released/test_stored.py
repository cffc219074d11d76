"""The release's saves and replays open whole, and play on as they did."""

import msgspec
import pytest

from ecs_engine.app.replay import read_replay
from ecs_engine.testing import assert_same_picture
from tests.released.rounding import same_bits
from tests.released.scenes import app_for, world_for
from tests.released.values import DATA, differences, play, read_world, released_names, stored, unpacked

pytestmark = pytest.mark.usefixtures("released_demos")
SAVES = released_names()["saves"]


@pytest.fixture
def world(name, tmp_path):
    file = tmp_path / f"{name}.save"
    file.write_bytes(unpacked(file.name))
    with world_for(stored(name)["scene"]) as world:
        world.load(file)
        yield world


def assert_same(actual, expected):
    __tracebackhide__ = True
    found = differences(actual, expected)
    assert not found, "\n".join([f"{len(found)} values differ from the release's:", *found[:20]])


@pytest.mark.parametrize("name", SAVES)
def test_a_save_loads_whole(world, name):
    assert_same(read_world(world), stored(name)["saved"])


@pytest.mark.parametrize("name", SAVES)
def test_a_save_plays_on_as_it_did(world, name):
    record = stored(name)
    happened = play(world, record["inputs"])
    assert_same([read_world(world), happened], [record["later"], record["events"]])


@pytest.mark.parametrize("name", ["sparks_20"])
def test_saved_particles_fly_on(world, name, monkeypatch):
    monkeypatch.delenv("ECS_ENGINE_UPDATE_PICTURES", raising=False)
    assert_same_picture(world.picture(96, 64), DATA / f"{name}_saved.png", tolerance=2, max_pixels=8)
    play(world, stored(name)["inputs"])
    assert_same_picture(world.picture(96, 64), DATA / f"{name}_later.png", tolerance=2, max_pixels=8)


@pytest.mark.parametrize("name", released_names()["replays"])
def test_a_replay_plays_to_its_end(name, tmp_path, capsys, monkeypatch):
    file, app, record = tmp_path / f"{name}.replay", app_for(name), stored(name)
    file.write_bytes(unpacked(file.name))
    if not same_bits(name):
        # No hash could match here, not even with the release itself. The values at the end still must.
        hashes = iter(read_replay(file).hashes)
        monkeypatch.setattr("ecs_engine.app.game.state_hash", lambda world, version: next(hashes))
    app.run(["--replay", str(file)])
    assert f"{record['steps']} of {record['steps']} steps replayed identically" in capsys.readouterr().out
    assert_same(read_world(app.world), record["end"])


def test_the_saves_hold_every_component_and_resource():
    held = set()
    for name in SAVES:
        save = msgspec.msgpack.decode(unpacked(f"{name}.save").partition(b"\n")[2])
        held |= {table["type"][0] for table in save["components"]}
        held |= {kind[0] for _, kind, _ in save["resources"]}
    released = released_names()["components"] + released_names()["resources"]
    assert {name for name in held if name.startswith("ecs_engine:")} == {f"ecs_engine:{n}" for n in released}


@pytest.mark.parametrize("name", ["fields_2d_0", "fields_3d_0"])
def test_every_public_field_is_saved_away_from_its_default(name):
    saved = {kind: list(each.values()) for kind, each in stored(name)["saved"].items() if kind[0].isupper()}
    saved["ParticleEffect"] = [emitter["effect"] for emitter in saved["Emitter"]]
    at_default = [
        f"{kind}.{field}"
        for kind, described in released_names()["modules"]["ecs_engine.components"].items()
        for field, default in described.get("fields", {}).items()
        if all([values[field]] == default for values in saved[kind])
    ]
    assert not at_default
