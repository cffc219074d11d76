from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from ecs_engine.components.animation import Animator
from ecs_engine.components.camera import Camera
from ecs_engine.components.placement import Parent, Transform, Velocity
from ecs_engine.components.sprite import Backdrop, Parallax, Pivot, ScreenAnchor, Sprite
from ecs_engine.core.errors import AssetError, EntityError
from ecs_engine.core.system import System
from ecs_engine.loaders.sheet import Frame, Rect, Sheet
from ecs_engine.spatial.history import drawn_position
from ecs_engine.spatial.screen import Screen
from ecs_engine.spatial.teleports import teleport
from ecs_engine.systems.animation.playback import AnimationSystem
from tests.drawing import BLUE, GREEN, RED, WHITE, covered, solid

CORNER = Pivot.BOTTOM_LEFT


def noise(width, height, seed=0):
    pixels = np.random.default_rng(seed).integers(1, 256, (height, width, 4), np.uint8)
    pixels[..., 3] = 255
    return pixels


class Move(System):
    def process(self, dt):
        with self.world.columns(Transform, Velocity) as (place, velocity):
            place.x += velocity.x * dt


def test_a_unit_is_a_pixel_from_the_lower_left_and_pixels_come_top_row_first(stage):
    s, picture = stage(20, 10), noise(4, 3)
    s.world.spawn(Transform(2, 1), Sprite(s.sheet("a", picture), pivot=CORNER))
    s.world.render()
    expected = solid(20, 10, (0, 0, 0))
    expected[6:9, 2:6] = picture
    assert np.array_equal(s.renderer.pixels(), expected)


def test_each_pivot_sits_on_the_transform(stage):
    s = stage()
    sprite = Sprite(s.sheet("a", solid(8, 4)))
    s.world.spawn(Transform(20, 20), sprite)
    cases = [(pivot, pivot.value[0] * 8, pivot.value[1] * 4) for pivot in Pivot]
    for sprite.pivot, x, y in [*cases, ((1, 3), 1, 3), (None, 4, 2)]:
        assert covered(s.draw()) == (20 - x, 16 + y, 28 - x, 20 + y)


def test_flips_quarter_turns_and_scales_move_every_texel_exactly(stage):
    s, picture = stage(32, 32), noise(6, 4)
    place, sprite = Transform(16, 16), Sprite(s.sheet("a", picture))
    s.world.spawn(place, sprite)
    for sprite.flip_x, sprite.flip_y, turns, scale in product((False, True), (False, True), range(4), (1, 3)):
        place.rotation, place.scale_x, place.scale_y = 90 * turns, scale, scale
        expected = np.rot90(picture[:: -1 if sprite.flip_y else 1, :: -1 if sprite.flip_x else 1], turns)
        left, bottom, right, top = covered(drawn := s.draw())
        assert np.array_equal(drawn[bottom:top, left:right][::-1], expected.repeat(scale, 0).repeat(scale, 1))


def test_an_odd_sized_sprite_on_a_whole_pixel_keeps_every_texel(stage):
    s, picture = stage(), noise(7, 5)
    s.world.spawn(Transform(20, 20), Sprite(s.sheet("a", picture)))
    assert np.array_equal(s.draw()[18:23, 17:24][::-1], picture)


@pytest.mark.parametrize("rotated", [False, True])
def test_flip_respects_pivot_and_trim(stage, rotated):
    s, picture = stage(128, 32), noise(20, 6)
    page = np.ascontiguousarray(np.rot90(picture, -1) if rotated else picture)
    rect = Rect(0, 0, page.shape[1], page.shape[0])
    frame = Frame(page=0, rect=rect, size=(48, 10), pivot=(16, 10), offset=(10, 1), rotated=rotated)
    s.world.assets.add_sheet("a", Sheet("a", (page,), (frame,)))
    s.world.assets.add_sheet("b", Sheet("b", (page,), (replace(frame, pivot=(0, 0)),)))
    sprite = Sprite("a")
    s.world.spawn(Transform(100, 10), sprite)
    for sprite.sheet, sprite.pivot in (("a", None), ("b", (16, 10))):
        sprite.flip_x = False
        assert covered(s.draw()) == (94, 13, 114, 19)
        assert np.array_equal(s.draw()[13:19, 94:114][::-1], picture)
        sprite.flip_x = True
        assert covered(s.draw()) == (86, 13, 106, 19)


@pytest.mark.parametrize("smooth", [False, True])
def test_neighbours_in_a_sheet_never_bleed_and_tiles_never_part(stage, smooth):
    s, picture = stage(48, 48), solid(48, 48, (255, 0, 255))
    picture[16:32, 16:32, :3] = GREEN
    x, y = np.mgrid[-3:4, -3:4].reshape(2, -1) * 16.0
    s.world.spawn_many(
        len(x), Transform(x, y), Sprite(s.sheet("a", picture, grid=[16, 16]), 4, smooth=smooth)
    )
    place, camera = Transform(), Camera()
    s.world.spawn(place, camera)
    for camera.zoom, k in product((1, 1.5, 2, 3.7), range(16)):
        place.x, place.y = 8 + k / 16, 8 - k / 16
        assert (s.draw() == (*GREEN, 255)).all(), (camera.zoom, k)


@pytest.mark.parametrize("rotation", [0, 20])
def test_filtering_beside_clear_black_leaves_no_fringe(stage, rotation):
    s, picture = stage(), solid(4, 4, (0, 0, 0, 0))
    picture[:, :2] = 255
    s.world.resource(Screen).background = WHITE
    place = Transform(30.3, 20.6, rotation=rotation, scale_x=7.3, scale_y=7.3)
    s.world.spawn(place, Sprite(s.sheet("a", picture), smooth=True))
    assert s.draw().min() == 255


def test_smooth_blends_texels_and_nearest_does_not_even_side_by_side(stage):
    s = stage()
    s.sheet("a", np.hstack([solid(1, 1, RED), solid(1, 1, BLUE)]))
    for y, smooth in ((0, False), (1, True)):
        s.world.spawn(Transform(0, y, scale_x=8), Sprite("a", pivot=CORNER, smooth=smooth))
    drawn = s.draw()
    assert drawn[0, :16, 2].tolist() == [0] * 8 + [255] * 8
    assert drawn[1, :16, 2] == pytest.approx(np.interp(np.arange(16) + 0.5, (4, 12), (0, 255)), abs=1.5)


def test_tint_multiplies_and_alpha_blends(stage):
    s = stage()
    s.world.resource(Screen).background = (0, 0, 200)
    s.world.spawn(
        Transform(5, 5), Sprite(s.sheet("a", solid(4, 4, (200, 100, 0, 128))), tint=(128, 255, 0), alpha=0.5)
    )
    assert s.draw()[5, 5].tolist() == pytest.approx([25, 25, 150, 255], abs=2)


def test_any_history_of_changes_draws_by_layer_then_spawn_order(stage):
    s, random = stage(24, 24), np.random.default_rng(1)
    pictures = {s.sheet(f"s{n}", picture): picture for n in range(3) for picture in [noise(12, 6, n)]}
    for name, picture in pictures.items():
        s.sheet(name, picture, grid=[6, 6])
    for _ in range(60):
        for _ in range(random.integers(4)):
            s.world.spawn(Transform(*random.integers(18, size=2)), Sprite("s0", pivot=CORNER))
            s.world.spawn(Transform(np.nan))
        for entity, (place, sprite) in s.world.query(Transform, Sprite):
            match random.integers(24):
                case 0:
                    s.world.despawn(entity)
                case 1:
                    s.world.despawn(entity + 1)
                case 2:
                    sprite.layer = random.integers(-2, 3) * 40_000
                case 3:
                    sprite.sheet = f"s{random.integers(3)}"
                case 4:
                    sprite.frame = 1 - sprite.frame
                case 5:
                    sprite.visible = not sprite.visible
                case 6:
                    place.x = random.integers(18)
        expected = solid(24, 24, (0, 0, 0))
        for _, (place, sprite) in sorted(
            s.world.query(Transform, Sprite), key=lambda found: found[1][1].layer
        ):
            if sprite.visible:
                x, y, left = int(place.x), int(place.y), sprite.frame * 6
                expected[y : y + 6, x : x + 6] = pictures[sprite.sheet][::-1, left : left + 6]
        assert np.array_equal(s.draw(), expected)


def test_children_follow_turned_and_mirrored_parents(stage):
    s = stage()
    place = Transform(30, 20, rotation=90)
    s.world.spawn(Transform(10, 0), Parent(s.world.spawn(place)), Sprite(s.sheet("a", solid(4, 2))))
    assert covered(s.draw()) == (29, 28, 31, 32)
    place.rotation, place.scale_x = 0, -2
    assert covered(s.draw()) == (6, 19, 14, 21)


def test_a_frame_between_steps_is_drawn_between_them_but_never_from_a_stale_place(stage):
    s = stage(systems=[Move()])
    world, sprite = s.world, Sprite(s.sheet("a", solid(2, 2)), pivot=CORNER)
    entity = world.spawn(Transform(10, 0), Velocity(8), sprite)
    assert covered(s.draw(0))[0] == 10
    world.step(1)
    assert [covered(s.draw(alpha))[0] for alpha in (0, 0.25, 1)] == [10, 12, 18]
    s.draw(0.5)
    assert drawn_position(world, entity) == (14, 0)
    snapshot = world.snapshot()
    teleport(world, entity, (40, 0))
    assert covered(s.draw(0.25))[0] == 40
    world.step(1)
    assert covered(s.draw(0.25))[0] == 42
    world.restore(snapshot)
    assert covered(s.draw(0.25))[0] == 18
    world.step(1)
    world.despawn(entity)
    world.spawn_many(40, Transform(50, 0), sprite)
    assert covered(s.draw(0.25)) == (50, 0, 52, 2)


def test_a_new_parent_a_wrapped_angle_and_a_mirror_do_not_sweep(stage):
    s = stage()
    place, parent = Transform(30, 20, rotation=350), s.world.spawn(Transform(30, 20))
    entity = s.world.spawn(place, Sprite(s.sheet("a", solid(8, 2)), pivot=CORNER))
    s.world.step()
    place.rotation, place.scale_x = 10, -1
    assert covered(s.draw(0.5)) == (22, 20, 30, 22)
    s.world.step()
    s.world.add(entity, Parent(parent))
    place.x = place.y = place.rotation = 0
    assert covered(s.draw(0.5)) == (22, 20, 30, 22)


def test_a_reloaded_sheet_shows_at_once_even_if_it_lost_the_frame(stage):
    s = stage(systems=[AnimationSystem()])
    s.sheet("a", solid(16, 2, RED), grid=[2, 2])
    s.world.spawn(Transform(5, 5), Sprite("a", 6))
    s.world.spawn(Transform(9, 5), Sprite("a"), Animator(""))
    s.world.step(0.65)
    assert covered(s.draw(), RED) == (4, 4, 10, 6)
    s.sheet("a", solid(12, 4, GREEN), grid=[4, 4])
    assert covered(s.draw(), GREEN) == (3, 3, 11, 7)


def test_an_animated_sprite_may_change_to_a_shorter_sheet_between_steps(stage):
    s = stage(systems=[AnimationSystem()])
    sprite = Sprite(s.sheet("long", solid(16, 2, RED), grid=[2, 2]))
    s.world.spawn(Transform(5, 5), sprite, Animator(""))
    s.world.step(0.65)
    sprite.sheet = s.sheet("short", solid(2, 2, GREEN))
    assert covered(s.draw(), GREEN) == (4, 4, 6, 6)


def test_the_hud_ignores_the_camera_and_covers_any_layer(stage):
    s = stage()
    s.world.spawn(Transform(500, 500), Camera(3))
    panel = s.world.spawn(Transform(-2, -3), ScreenAnchor(Pivot.TOP_RIGHT))
    s.world.spawn(Transform(-1), Parent(panel), Sprite(s.sheet("a", solid(4, 4, RED)), pivot=Pivot.TOP_RIGHT))
    s.world.spawn(Transform(500, 500), Sprite(s.sheet("b", solid(64, 64)), layer=99))
    assert covered(s.draw(), RED) == (57, 41, 61, 45)


def test_parallax_scrolls_at_its_fraction(stage):
    s = stage()
    s.world.spawn(Transform(20, 8), Camera())
    s.world.spawn(Transform(), Sprite(s.sheet("a", solid(2, 2)), pivot=CORNER), Parallax(0.25, 0))
    assert covered(s.draw())[:2] == (27, 24)


def test_a_backdrop_repeats_across_the_view_in_its_place_in_the_order(stage):
    s, picture = stage(), noise(5, 4)
    s.world.spawn(Transform(1032, 24), Camera())
    s.world.spawn(Transform(1010, 2), Sprite(s.sheet("under", solid(4, 4, RED))))
    backdrop = Backdrop()
    s.world.spawn(Transform(), Sprite(s.sheet("a", picture), pivot=CORNER), backdrop)
    s.world.spawn(Transform(1062, 2), Sprite("under"))
    drawn = s.draw()
    assert covered(drawn) == (0, 0, 64, 4)
    assert covered(drawn, RED) == (60, 0, 64, 4)
    backdrop.repeat_y = True
    assert np.array_equal(s.draw()[:, :60], np.tile(picture[::-1], (12, 12, 1)))


def test_a_sprite_millions_of_pixels_out_keeps_its_place(stage):
    s, picture = stage(), noise(4, 4)
    s.world.spawn(Transform(50_000_001, -50_000_001), Camera())
    s.world.spawn(Transform(50_000_002, -50_000_002), Sprite(s.sheet("a", picture), pivot=CORNER))
    assert np.array_equal(s.draw()[23:27, 33:37][::-1], picture)


def test_a_huge_and_a_vanishing_scale_are_drawn_without_trouble(stage):
    s = stage()
    place = Transform(32, 24, scale_x=1e5, scale_y=1e5)
    s.world.spawn(place, Sprite(s.sheet("a", np.hstack([solid(1, 2, RED), solid(1, 2, BLUE)]))))
    assert covered(s.draw(), RED)[2] == pytest.approx(32, abs=4)
    for place.scale_x, place.rotation in product((0, 1e-9), (0, 30)):
        assert covered(s.draw()) is None
    place.scale_x, place.x = 1, 1e300
    assert covered(s.draw()) is None


@pytest.mark.parametrize(
    ("components", "error", "message"),
    [
        ((Transform(), Sprite("nowhere.png")), AssetError, "entity 2 shows 'nowhere.png'"),
        ((Transform(), Sprite("a", 3)), EntityError, "entity 2 shows frame 3, but a has frames 0 to 0"),
        ((Transform(), Sprite("a", -1)), EntityError, "entity 2 shows frame -1"),
        ((Transform(np.nan), Sprite("a")), EntityError, "entity 2 has Transform.x = nan"),
        ((Transform(rotation=np.inf), Sprite("a")), EntityError, "entity 2 has Transform.rotation = inf"),
        ((Transform(), Sprite("a", alpha=np.nan)), EntityError, "entity 2 has Sprite.alpha = nan"),
    ],
)
def test_bad_input_names_the_entity_every_frame_until_it_is_gone(stage, components, error, message):
    s = stage()
    s.world.spawn(Transform(5, 5), Sprite(s.sheet("a", solid(2, 2))))
    entity = s.world.spawn(*components)
    for _ in range(2):
        with pytest.raises(error, match=message):
            s.draw()
    s.world.despawn(entity)
    assert covered(s.draw()) == (4, 4, 6, 6)
