import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from ecs_engine import graphics
from ecs_engine.components.camera import Camera
from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import Pivot, Sprite
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import Flip, Quads, Texture
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.renderer import Renderer, open_renderer, present
from ecs_engine.graphics.viewport import Viewport
from ecs_engine.systems.render import views
from tests.drawing import BLUE, GREEN, RED, Stage, covered, offscreen, solid

only_gl = pytest.mark.parametrize("backend", ["gl"])


def run_python(code, **environment):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("SDL_", "PYOPENGL_"))
    }
    done = subprocess.run(
        [sys.executable, "-c", code], env=inherited | environment, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done


def test_a_hidpi_window_is_filled_and_the_mouse_maps_to_the_game():
    viewport = Viewport.fit((640, 360), (1280, 720), (320, 180))
    assert (viewport.scale, viewport.width, viewport.height) == (4, 1280, 720)
    assert viewport.to_screen(320, 180) == (160, 90)
    assert viewport.to_screen(0, 0) == (0, 180)


@pytest.mark.parametrize("pixel_perfect", [False, True])
def test_a_window_with_no_size_divides_by_nothing(pixel_perfect):
    assert np.isfinite(Viewport.fit((0, 0), (0, 0), (320, 180), pixel_perfect).to_screen(5, 5)).all()


def test_letterboxing_centres_the_game_at_a_whole_scale_if_asked():
    stretched, exact = (
        Viewport.fit((800, 600), (800, 600), (320, 180), perfect) for perfect in (False, True)
    )
    assert (stretched.left, stretched.top, stretched.scale) == (0, 75, 2.5)
    assert (exact.left, exact.top, exact.scale) == (80, 120, 2)
    assert exact.to_screen(80, 480) == (0, 0)


@pytest.mark.parametrize("pixel_perfect", [False, True])
def test_a_window_shows_the_game_between_bars(backend, pixel_perfect):
    import pygame

    offscreen(1, 1, backend).close()
    pygame.display.init()
    with open_renderer(
        lambda opengl: pygame.Window(size=(100, 40), opengl=opengl),
        20,
        16,
        backend,
        pixel_perfect=pixel_perfect,
    ) as renderer:
        s = Stage(renderer, (), 2, None)
        s.world.spawn(Transform(), Sprite(s.sheet("a", solid(20, 8, RED)), pivot=Pivot.BOTTOM_LEFT))
        s.world.render()
        present(renderer)
        if backend == "gl":
            from ecs_engine.graphics.gl.api import gl, pointer

            shown = np.zeros((40, 100, 4), np.uint8)
            gl.glReadPixels(0, 0, 100, 40, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pointer(shown))
        else:
            shown = pygame.surfarray.array3d(renderer._window.get_surface()).transpose(1, 0, 2)[::-1]
        assert covered(shown, RED) == ((30, 4, 70, 20) if pixel_perfect else (25, 0, 75, 20))


def test_several_renderers_take_turns_and_outlive_each_other(stage):
    stages = [stage(8 + n, 8) for n in range(3)]
    for s, color in zip(stages, (RED, GREEN, BLUE), strict=True):
        s.world.spawn(Transform(4, 4), Sprite(s.sheet("a", solid(2, 2, color))))
        s.world.render()
    assert covered(stages[0].renderer.pixels(), RED)
    stages[1].renderer.close()
    assert covered(stages[2].draw(), BLUE) == covered(stages[0].draw(), RED) == (3, 3, 5, 5)
    with pytest.raises(RuntimeError, match="closed"):
        stages[1].draw()


def test_worlds_in_one_frame_cover_one_another(stage):
    play = stage()
    pause = Stage(play.renderer, (), 2, None)
    play.world.spawn(Transform(8, 8), Sprite(play.sheet("a", solid(8, 8, RED)), layer=9))
    pause.world.spawn(Transform(8, 8), Sprite(pause.sheet("a", solid(2, 2, GREEN))))
    with play.renderer.frame():
        play.world.render()
        drawn = pause.draw()
    assert (covered(drawn, RED), covered(drawn, GREEN)) == ((4, 4, 12, 12), (7, 7, 9, 9))
    assert covered(pause.draw(), RED) is None


def test_interleaved_sheets_and_many_layers_take_one_draw_call(stage):
    s = stage()
    sheets = [s.sheet(f"s{n}", solid(300, 300, (n, 0, 0))) for n in range(1, 9)]
    for n in range(64):
        s.world.spawn(
            Transform(n), Sprite(sheets[n % 8], pivot=Pivot.BOTTOM_LEFT, layer=n // 2, smooth=n % 3 == 0)
        )
    assert s.draw()[5, :, 0].tolist() == [n % 8 + 1 for n in range(64)]
    assert s.renderer.draw_calls == 1


@only_gl
def test_pictures_that_overflow_a_page_still_take_one_draw_call(stage, monkeypatch):
    s = stage()
    monkeypatch.setattr("ecs_engine.graphics.gl.shelves.USUAL_LARGEST_PAGE", 512)
    for n, width in enumerate((400, 400, 400, 700, 400), 1):
        s.world.spawn(
            Transform(n), Sprite(s.sheet(f"s{n}", solid(width, 400, (n, 0, 0))), pivot=Pivot.BOTTOM_LEFT)
        )
        assert s.draw()[5, : n + 1, 0].tolist() == list(range(n + 1))
    assert s.renderer.draw_calls == 1


@only_gl
def test_what_never_changes_is_uploaded_once(stage):
    s, place = stage(), Transform()
    s.world.spawn_many(5000, Transform(), Sprite(s.sheet("a", solid(2, 2))))
    s.world.spawn(place, Sprite("a"))
    s.world.spawn_many(5000, Transform(), Sprite("a"))
    s.draw()
    whole = s.renderer.uploaded_bytes
    s.world.step()
    s.draw(0.5)
    assert s.renderer.uploaded_bytes == 0
    place.x = 20
    assert covered(s.draw())[2] == 21
    assert 0 < s.renderer.uploaded_bytes <= 1024
    s.world.despawn(1)
    s.draw()
    assert s.renderer.uploaded_bytes < whole / 20


@only_gl
def test_closing_a_world_frees_its_gl_objects(stage):
    renderer = stage().renderer
    before = renderer.gl_objects
    for _ in range(3):
        s = Stage(renderer, (), 2, None)
        s.world.spawn(Transform(), Sprite(s.sheet("a", solid(2, 2))))
        s.draw()
        assert renderer.gl_objects > before
        s.world.close()
        assert renderer.gl_objects == before


def test_streamed_quads_take_all_eight_flips_from_a_texture_that_grows(stage, monkeypatch):
    picture = np.random.default_rng(0).integers(1, 256, (4, 4, 4), np.uint8) | np.uint8([0, 0, 0, 255])
    texture = Texture(solid(4, 4))

    class Flips:
        def __init__(self, world):
            pass

        def draw(self, canvas):
            origins = [(4 * n, 0) for n in range(8)]
            canvas.draw(Quads([texture], origins, (0, 0, 4, 4), flip=range(8)), DrawPass.TILES)

    monkeypatch.setattr(views, "DRAWERS", (Flips,))
    s = stage(32, 4)
    assert s.draw().min() == 255
    objects = s.renderer.gl_objects
    texture.update(np.pad(picture, ((0, 600), (0, 9), (0, 0))))
    for flip, drawn in enumerate(np.hsplit(s.draw()[::-1], 8)):
        expected = picture.transpose(1, 0, 2) if flip & Flip.DIAGONAL else picture
        assert np.array_equal(drawn, expected[:: -1 if flip & Flip.Y else 1, :: -1 if flip & Flip.X else 1])
    assert s.renderer.gl_objects == objects


def test_tiles_do_not_part_under_a_turned_camera(stage, monkeypatch):
    tiles = Quads([Texture(solid(8, 8))], np.mgrid[-9:9, -9:9].reshape(2, -1).T * 8, (0, 0, 8, 8))
    drawer = SimpleNamespace(draw=lambda canvas: canvas.draw(tiles, DrawPass.TILES))
    monkeypatch.setattr(views, "DRAWERS", (lambda world: drawer,))
    s, place = stage(), Transform(0.3, 0.6)
    s.world.spawn(place, Camera(1.3))
    for place.rotation in range(1, 90, 7):
        assert s.draw().min() == 255


def test_drawing_changes_no_state(stage):
    s, plain = stage(), World()
    for world in (s.world, plain):
        world.spawn(Transform(), Sprite(s.sheet("a", solid(2, 2))))
        world.step()
    s.draw(0.5)
    assert s.world.state_hash() == plain.state_hash()


@only_gl
def test_every_gl_name_is_in_the_3_3_core_profile(stage):
    stage()
    from ecs_engine.graphics.gl.api import VERSIONS, gl

    assert max(version.__name__[-3:] for version in VERSIONS) <= "3_3"
    source = "".join(path.read_text("utf-8") for path in Path(graphics.__file__).parent.rglob("*.py"))
    names = set(re.findall(r"\bgl\.((?:gl[A-Z]|GL_)\w+)", source))
    assert len(names) > 50 and names <= vars(gl).keys()
    assert not re.search(r"gl(Begin|LineWidth|MatrixMode|AlphaFunc)|GL_(QUADS|CLAMP|LUMINANCE)\b", source)
    assert set(re.findall(r"#version (\d+ \w+)", source)) == {"330 core"}


@only_gl
def test_offscreen_needs_no_settings_and_survives_pygame_quitting(stage):
    stage()
    run_python(
        "import pygame; from ecs_engine import Renderer\n"
        "first, dropped = (Renderer.offscreen(4, 4, 'gl') for _ in range(2)); pygame.quit()\n"
        "second = Renderer.offscreen(4, 4, 'gl'); first.close(); del first, dropped\n"
        "assert second.pixels().shape == (4, 4, 4) and second.pixels()[0, 0, 3] == 255",
    )


def test_without_gl_the_software_renderer_takes_over_and_says_so_once():
    done = run_python(
        "from ecs_engine import Renderer\n"
        "print(*(Renderer.offscreen(4, 4).backend for _ in range(2)))\n"
        "try: Renderer.offscreen(4, 4, 'gl')\n"
        "except RuntimeError as error: print(error)",
        SDL_VIDEODRIVER="dummy",
    )
    assert done.stdout.startswith("software software\nOpenGL 3.3 is not available")
    assert done.stderr.count("the software renderer is drawing") == 1


@pytest.mark.parametrize("arguments", [(0, 5), (5, -1), (2.5, 4), (10**6, 4), (4, 4, "vulkan")])
def test_a_bad_size_or_backend_is_refused(arguments):
    with pytest.raises(ValueError, match=r"a screen is|backend must be"):
        Renderer.offscreen(*arguments)


@pytest.mark.parametrize("smooth", [False, True])
def test_quads_that_llvmpipe_fills_as_rectangles_look_as_their_triangles_do(monkeypatch, smooth):
    random, count = np.random.default_rng(3), 2000
    with offscreen(200, 130, "gl") as renderer:
        world = Stage(renderer, (), 2, None).world
        world.assets.add_picture("noise", random.integers(0, 256, (5, 8, 4), np.uint8))
        # From far less than a pixel to far more than the screen, and mirrored. The largest come first.
        scales = np.sort(2.0 ** random.normal(-1, 3, count))[::-1] * random.choice([-1, 1], (2, count))
        places, tints = random.uniform(-20, 220, (count, 2)), random.integers(0, 256, (count, 4))
        for (x, y), scale_x, scale_y, tint in zip(places, *scales, tints.tolist(), strict=True):
            pose = Transform(x, y, scale_x=scale_x, scale_y=scale_y, rotation=30 * (tint[0] < 20))
            world.spawn(pose, Sprite("noise", tint=tuple(tint), smooth=smooth))
        pictures = []
        for most in (128, 4096):
            monkeypatch.setattr("ecs_engine.graphics.gl.painter.LLVMPIPE_DRAW", most)
            world.render()
            pictures.append(renderer.pixels().astype(int))
    assert pictures[0].std() > 20
    assert (abs(pictures[0] - pictures[1]).max(axis=2) > 2).mean() < 0.002
