from dataclasses import dataclass

import esper
import numpy as np
import pytest

from ecs_engine.components.placement import Transform
from ecs_engine.core.errors import AssetError
from ecs_engine.core.fields import Entity
from ecs_engine.core.system import System
from ecs_engine.core.world import World
from ecs_engine.loaders.assets import Assets
from ecs_engine.testing import Sandbox


@dataclass(frozen=True)
class Passed:
    entity: Entity
    x: float


class Drift(System):
    """Moves everything right at 60 a second, and reports whatever is past 2.5."""

    closed = False

    def process(self, dt):
        for entity, (transform,) in self.world.query(Transform):
            transform.x += 60 * dt
            if transform.x > 2.5:
                self.world.emit(Passed(entity, round(transform.x, 6)))

    def close(self):
        self.closed = True


@pytest.fixture
def world():
    with Sandbox([Drift()]) as world:
        yield world


def test_runs_a_count_of_steps(world):
    mover = world.spawn(Transform())
    world.run(30)
    assert (world.steps, world.get(mover, Transform).x) == (30, pytest.approx(30))


@pytest.mark.parametrize(
    ("seconds", "steps"), [(0, 0), (0.001, 1), (0.1, 6), (0.35, 21), (4.15, 249), (0.11, 7)]
)
def test_runs_just_enough_steps_for_the_seconds_to_pass(world, seconds, steps):
    world.run(seconds=seconds)
    assert world.steps == steps


def test_every_way_of_stepping_uses_the_sandboxs_dt():
    with Sandbox(dt=0.25) as world:
        world.step()
        world.run(1)
        world.run(seconds=1)
        assert (world.steps, world.time) == (6, 1.5)


@pytest.mark.parametrize("arguments", [{}, {"steps": 0.5}, {"steps": -1}, {"steps": 1, "seconds": 1}])
def test_a_muddled_length_of_run_shows_both_forms(world, arguments):
    with pytest.raises(ValueError, match=r"run\(30\).*run\(seconds=0.5\)"):
        world.run(**arguments)


def test_runs_until_a_function_is_true(world):
    transform = world.get(world.spawn(Transform()), Transform)
    assert world.run_until(lambda: transform.x > 9.5) == 10


def test_runs_until_a_new_event_comes(world):
    world.spawn(Transform())
    assert world.run_until(Passed) == 3
    assert world.run_until(Passed) == 1


def test_a_condition_that_never_holds_is_quoted(world):
    transform = world.get(world.spawn(Transform()), Transform)
    with pytest.raises(
        AssertionError, match=r"after 0.5 s \(30 steps\).*transform.x < 0.*\nEvents so far: Passed"
    ):
        world.run_until(lambda: transform.x < 0, within=0.5)


def test_an_event_that_never_comes_is_named(world):
    with pytest.raises(AssertionError, match="no Passed has been emitted\nEvents so far: none"):
        world.run_until(Passed)


def test_a_condition_without_its_lambda_is_refused(world):
    with pytest.raises(TypeError, match="put lambda: before it"):
        world.run_until(world.steps > 3)


def test_events_are_recorded_with_their_steps_even_after_their_entity_is_gone(world):
    mover = world.spawn(Transform())
    world.run(4)
    world.despawn(mover)
    world.run(2)
    assert world.recorded(Passed) == [Passed(mover, 3), Passed(mover, 4)]
    assert world.recorded_steps(Passed) == [3, 4]
    world.clear_recorded()
    assert world.recorded(Passed) == []


def test_events_emitted_in_bulk_are_recorded_one_by_one(world):
    first, second = world.spawn_many(2)
    world.emit_many(Passed, entity=[first, second], x=[7.0, 8.0])
    world.run(3)
    assert world.recorded(Passed) == [Passed(first, 7), Passed(second, 8)]
    assert world.recorded_steps(Passed) == [1, 1]


def test_a_sheet_of_a_count_has_frames_that_differ_and_takes_clips(world):
    clips = {"walk": {"frames": [2, 0], "fps": 4, "markers": [{"name": "foot", "frame": 1, "at": [1, 2]}]}}
    world.add_sheet("hero", 12, size=(3, 5), pivot="bottom_middle", clips=clips)
    sheet = world.assets.sheet("hero")
    assert len({sheet.image(index).tobytes() for index in range(12)}) == 12
    assert (sheet.frames[0].size, sheet.frames[0].pivot) == ((3, 5), (1.5, 5))
    assert (sheet.clips["walk"].frames, sheet.clips["walk"].durations) == ((2, 0), (0.25, 0.25))
    assert sheet.marker_names == ("foot",)


def test_a_sheet_mixes_colours_and_pictures_of_any_size(world):
    picture = np.arange(3 * 4, dtype=np.uint8).reshape(3, 1, 4)
    sheet = world.add_sheet("mixed", [(1, 2, 3), picture, (4, 5, 6, 7)], size=(2, 1))
    assert sheet.image(0).tolist() == [[[1, 2, 3, 255]] * 2]
    assert np.array_equal(sheet.image(1), picture)
    assert sheet.image(2).tolist() == [[[4, 5, 6, 7]] * 2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"frames": 0}, "hero needs at least one frame"),
        ({"frames": (255, 0, 0)}, "hero: frames must be a count, or a list of colours"),
        ({"clips": {"walk": {"frames": [1]}}}, r"hero: clips.walk.frames\[0\] is 1"),
    ],
)
def test_a_bad_sheet_is_named(world, arguments, message):
    with pytest.raises(AssetError, match=message):
        world.add_sheet("hero", **arguments)


def test_closing_takes_its_sheets_back_from_shared_assets(tmp_path):
    assets = Assets(tmp_path)
    with Sandbox(assets=assets) as outer:
        original = outer.add_sheet("hero")
        with Sandbox(assets=assets) as inner:
            inner.add_sheet("hero", 2)
            inner.add_sheet("hero", 3)
        assert assets.sheet("hero") is original
    with pytest.raises(AssetError, match="no such file"):
        assets.sheet("hero")


def test_closing_closes_the_systems_and_is_harmless_twice():
    system = Drift()
    with Sandbox([system]) as world:
        world.close()
    assert system.closed


def test_closing_returns_to_the_raw_esper_world_that_was_current():
    esper.switch_world("mine")
    marker = esper.create_entity(Passed(0, 0))
    listed = esper.list_worlds()
    with Sandbox() as world:
        raw = esper.create_entity(Transform(x=5))
        assert world.get(raw, Transform).x == 5
    assert (esper.current_world, esper.list_worlds()) == ("mine", listed)
    assert esper.get_component(Passed) == [(marker, Passed(0, 0))]
    assert not esper.get_component(Transform)
    esper.switch_world("default")
    esper.delete_world("mine")


def test_closing_returns_to_the_world_that_was_current():
    game = World()
    with Sandbox():
        pass
    assert game.alive(esper.create_entity(Transform()))
    game.close()


def test_a_sandbox_that_fails_to_start_leaves_nothing_behind():
    before, started = esper.current_world, Drift()
    with pytest.raises(TypeError):
        Sandbox([started, Drift])
    assert started.closed
    assert esper.current_world == before


class Watch(System):
    """Writes a letter a step for an action: Pressed, Held, Released, or a dot."""

    def __init__(self, action):
        self.action, self.seen = action, ""

    def process(self, dt):
        states = {"P": self.world.input.pressed, "H": self.world.input.held, "R": self.world.input.released}
        self.seen += next((letter for letter, state in states.items() if state(self.action)), ".")


def test_an_action_is_down_for_just_the_runs_that_hold_it():
    right, jump = Watch("right"), Watch("jump")
    with Sandbox([right, jump]) as world:
        world.run(2, holding="right")
        world.run(2, holding=["right", "jump"])
        world.run_until(lambda: world.steps == 6, holding="jump")
        world.step()
        world.run(1)
    assert (right.seen, jump.seen) == ("PHHHR...", "..PHHHR.")


def test_input_given_directly_outlasts_runs_that_hold_other_actions():
    with Sandbox([jump := Watch("jump")]) as world:
        world.input.press("jump")
        world.run(2, holding="right")
        world.run(1)
    assert jump.seen == "PHH"


def test_holding_an_unknown_action_is_an_error_that_does_not_linger(world):
    with pytest.raises(ValueError, match="no action 'jmup'"):
        world.run(1, holding="jmup")
    world.run(1)
    assert world.steps == 1


def test_a_press_after_a_run_that_held_the_action_is_kept(ecs_sandbox):
    world = ecs_sandbox()
    world.run(2, holding="right")
    world.input.press("right")
    world.run(2)
    assert world.input.held("right")
