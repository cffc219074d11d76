import pytest
from pytest import approx

from ecs_engine.components.camera import Camera
from ecs_engine.components.placement import Transform
from ecs_engine.components.planet import ClickToWalk, Interactable, KeepOnTop, Planet, Polar, Walker, WalkTo
from ecs_engine.components.sprite import Pivot, Sprite
from ecs_engine.core.errors import EntityError
from ecs_engine.events.navigation import WalkFinished
from ecs_engine.events.planet import Interacted
from ecs_engine.spatial.coordinates import to_world
from ecs_engine.spatial.views import world_to_screen
from ecs_engine.systems.planet.click_to_walk import ClickToWalkSystem
from ecs_engine.testing import Sandbox
from tests.systems.planet.test_planets import planet_systems, stand

PLANET, HERO, CAMERA = 1, 2, 3


@pytest.fixture
def world():
    with Sandbox([ClickToWalkSystem(), *planet_systems()]) as world:
        world.add_sheet("post", 1, size=(10, 40))
        world.spawn(Transform(300, 200), Planet(100))
        stand(world, PLANET, 10, Walker(200), ClickToWalk())
        world.spawn(Transform(280, 220), Camera(zoom=0.8))
        yield world


def point_at(world, entity, point):
    world.input.move_mouse(*world_to_screen(world, to_world(world, entity, point)))


def hovered(world, entity, point):
    point_at(world, entity, point)
    world.step()
    return world.get(HERO, ClickToWalk).hovered


def post(world, angle, planet=PLANET, **sprite):
    return stand(
        world, planet, angle, Interactable(margin=2), Sprite("post", **{"pivot": Pivot.BOTTOM_LEFT, **sprite})
    )


@pytest.mark.parametrize("turning", [PLANET, CAMERA])
def test_click_walks_there_across_the_seam_while_the_view_turns(world, turning):
    world.add(turning, KeepOnTop(HERO))
    world.step()
    point_at(world, PLANET, (50, -50))
    world.input.tap("mouse:left")
    assert world.run_until(WalkFinished) == 29
    assert world.get(HERO, Polar).angle == approx(315)


def test_click_on_a_thing_on_the_far_side_walks_to_it_and_then_interacts(world):
    world.add(PLANET, KeepOnTop(HERO))
    thing = post(world, 185)
    world.step()
    point_at(world, thing, (5, 35))
    world.input.tap("mouse:left")
    assert world.run_until(Interacted) > 80
    assert world.events(Interacted) == [Interacted(HERO, thing)]


def test_hover_follows_the_turned_and_flipped_frame_and_its_margin(world):
    thing = post(world, 225)
    points = [(11.9, 20), (12.1, 20), (-1.9, 20), (-2.1, 20), (5, 41.9), (5, 42.1), (5, -2.1)]
    assert [hovered(world, thing, point) for point in points] == [thing, 0, thing, 0, thing, 0, 0]
    world.get(thing, Sprite).flip_x = True
    assert [hovered(world, thing, (x, 20)) for x in (8, -8)] == [0, thing]
    assert world.try_get(HERO, WalkTo) is None


def test_topmost_visible_thing_is_picked(world):
    front, _, late = post(world, 90, layer=1), post(world, 90), post(world, 90)
    assert hovered(world, front, (5, 5)) == front
    world.get(front, Sprite).visible = False
    assert hovered(world, front, (5, 5)) == late


def test_thing_without_a_sprite_is_picked_within_its_margin(world):
    spot = stand(world, PLANET, 90, Interactable(margin=5))
    assert [hovered(world, spot, point) for point in ((3, 3.9), (3, 4.1))] == [spot, 0]


def test_walker_picks_neither_itself_nor_things_on_another_planet(world):
    world.add(HERO, Interactable())
    elsewhere = post(world, 90, planet=world.spawn(Transform(100, 200), Planet(30)))
    assert hovered(world, HERO, (0, 0)) == hovered(world, elsewhere, (5, 5)) == 0


def test_unknown_action_names_the_entity(world):
    world.get(HERO, ClickToWalk).action = "clik"
    with pytest.raises(EntityError, match=r"entity 2 has a ClickToWalk.*clik"):
        world.step()
