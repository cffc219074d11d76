import os
import shutil
import threading

import pytest

from ecs_engine import Phase, SaveError, System, World
from ecs_engine.components import Transform
from ecs_engine.core import atomic
from ecs_engine.core.settings import Profile
from ecs_engine.core.state.slots import Saves, Slot


@pytest.fixture
def saves(tmp_path, monkeypatch):
    monkeypatch.setattr(Profile, "running", Profile(tmp_path / "player"))
    return Saves()


def test_slots_are_listed_newest_first_loaded_and_deleted(saves):
    assert saves.slots() == []
    world = World()
    saves.save(world, "Empty")
    world.spawn(Transform(7))
    saves.save(world, "Cave", {"level": 2})
    assert saves.slots() == [Slot("Cave", 1, {"level": 2}), Slot("Empty", 0, {})]
    saves.load(later := World(), "cave")
    assert later.get(1, Transform).x == 7
    saves.delete("Cave")
    saves.delete("Cave")
    assert ("Cave" in saves, "Empty" in saves) == (False, True)
    with pytest.raises(SaveError, match=r"slot-cave\.save could not be read"):
        saves.load(later, "Cave")


def test_any_name_that_a_player_types_is_a_slot_of_its_own(saves, tmp_path):
    names = ["../up", "..%2fup", "con", "a:b", "a*", "dot.", " ", "Zoë", "日本", "😀" * 50, "\0", "[b]"]
    for name in names:
        saves.save(World(), name)
    assert [slot.name for slot in saves.slots()] == names[::-1] and os.listdir(tmp_path) == ["player"]
    assert "ZOE\N{COMBINING DIAERESIS}" in saves
    with pytest.raises(ValueError, match="1 to 50 characters"):
        saves.save(World(), "")


def test_a_damaged_slot_and_a_copied_one_are_listed(saves, tmp_path):
    saves.save(World(), "One", {"level": 1})
    shutil.copy(tmp_path / "player/slot-one.save", tmp_path / "player/slot-Two.save")
    (tmp_path / "player/slot-one.save").write_bytes(b"ecs-engine sa")
    assert saves.slots() == [Slot("one", 0, {}, damaged=True), Slot("Two", 0, {"level": 1})]
    saves.load(World(), "Two")
    saves.delete("two")
    assert len(saves.slots()) == 1


def test_a_slot_can_be_saved_while_bodies_move(saves):
    class Saving(System):
        phase = Phase.MOTION

        def process(self, dt):
            saves.save(self.world, "Now", {"moving": True})

    World([Saving()]).step()
    assert saves.slots() == [Slot("Now", 0, {"moving": True})]


@pytest.mark.parametrize("refusals", [2, 100])
def test_a_save_outlasts_a_brief_lock_and_reports_a_long_one(tmp_path, monkeypatch, refusals):
    real, errors = os.replace, [PermissionError(13, "Access is denied")] * refusals

    def replace(source, target):
        if errors:
            raise errors.pop()
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr(atomic, "RETRY_WAITS", [0] * 5)
    if refusals == 2:
        World().save(tmp_path / "slot")
    else:
        with pytest.raises(SaveError, match="Access is denied"):
            World().save(tmp_path / "slot")
    assert os.listdir(tmp_path) == ["slot"] * (refusals == 2)


def test_two_threads_can_write_to_one_path(tmp_path):
    done = []

    def write(byte):
        for _ in range(20):
            atomic.write_atomically(tmp_path / "slot", byte * 1000)
        done.append(byte)

    threads = [threading.Thread(target=write, args=[byte]) for byte in (b"a", b"b")]
    for action in (threading.Thread.start, threading.Thread.join):
        list(map(action, threads))
    assert len(done) == 2 and (tmp_path / "slot").read_bytes() in (b"a" * 1000, b"b" * 1000)
