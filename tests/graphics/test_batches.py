"""Batches drawn straight on each renderer: blending, triangles, and textures that change."""

import numpy as np
import pytest

from ecs_engine.components.color import pack_color
from ecs_engine.graphics.batches import SOLID, Blend, Flip, Mesh, Mode, Quads, Texture, Triangles
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.renderer import begin_world, draw_calls
from ecs_engine.graphics.view import View
from tests.drawing import offscreen, solid

BEHIND = (100, 150, 200)


@pytest.fixture
def renderer(backend):
    with offscreen(32, 32, backend) as made:
        yield made


def drawn(renderer, *batches, has_depth=False):
    """RGB indexed [y, x], with y up."""
    begin_world(renderer, BEHIND)
    canvas = Canvas(View(32, 32, (16, 16, 0)), DrawPass.GAME, has_depth=has_depth)
    for batch in batches:
        canvas.draw(batch, DrawPass.ENTITIES)
    draw_calls(renderer, canvas.calls())
    return renderer.pixels()[::-1, :, :3].astype(int)


def noise(width, height):
    pixels = np.random.default_rng(0).integers(0, 256, (height, width, 4), np.uint8)
    pixels[..., 3] = 255
    return pixels


@pytest.mark.parametrize("has_depth", [False, True])
@pytest.mark.parametrize("mode", [0, Mode.SMOOTH])
def test_every_blend_and_flash_is_drawn_in_one_call(renderer, mode, has_depth):
    cases = [(blend, flash, alpha) for blend in Blend for flash in (0, 0.5, 1) for alpha in (0, 128, 255)]
    blends, flashes, alphas = zip(*cases, strict=True)
    tints = [pack_color((255, 128, 255, alpha)) for alpha in alphas]
    texture, places = Texture(solid(1, 1, (200, 100, 40))), [(x, 0) for x in range(len(cases))]
    quads = Quads([texture], places, tint=tints, blend=blends, flash=flashes, mode=mode)
    picture = drawn(renderer, quads, has_depth=has_depth)
    for x, (blend, flash, alpha) in enumerate(cases):
        own, behind = np.array([200, 50, 40]) * (1 - flash) + 255 * flash, np.array(BEHIND)
        full = {Blend.NORMAL: own, Blend.ADD: behind + own, Blend.MULTIPLY: behind * own / 255}[blend]
        expected = np.minimum(behind + (full - behind) * alpha / 255, 255)
        assert picture[0, x] == pytest.approx(expected, abs=2), (blend, flash, alpha)
    assert (picture[1] == BEHIND).all()
    assert has_depth or renderer.draw_calls == 1


@pytest.mark.parametrize("blend", [Blend.ADD, Blend.MULTIPLY])
def test_a_blended_quad_is_hidden_by_solids_and_hides_nothing(renderer, blend):
    faint, red = Texture(solid(1, 1, (0, 255, 0, 100))), pack_color((255, 0, 0))
    glow = Quads([faint], [(0, 0, 5)], rect=(0, 0, 3, 1), mode=Mode.MASKED, blend=blend)
    front, back = (Quads([SOLID], [at], tint=red, mode=Mode.MASKED) for at in ((0, 0, 9), (1, 0, 0)))
    picture = drawn(renderer, front, glow, back, has_depth=True)
    assert picture[0, :2].tolist() == [[255, 0, 0]] * 2
    assert picture[0, 2] == pytest.approx((100, 250, 200) if blend == Blend.ADD else (61, 150, 122), abs=1)


def test_triangles_that_share_edges_cover_each_pixel_once(renderer):
    ring = [(2, 2), (16.5, 2), (30, 2), (30, 16.5), (30, 30), (9.3, 30), (2, 30), (2, 16.5)]
    middle = (16.5 - 1 / 128, 16.5 - 1 / 128)
    corners = [(middle, ring[at - 1], ring[at])[:: (-1) ** at] for at in range(8)]
    picture = drawn(renderer, Triangles(corners, pack_color((0, 0, 0, 128))))
    assert abs(picture[2:30, 2:30] - (50, 75, 100)).max() <= 1
    assert (picture != BEHIND).any(axis=2).sum() == 28 * 28


def test_triangles_are_in_order_of_layers_among_quads(renderer):
    colors = [[pack_color((255, 0, 0))], [pack_color((0, 255, 0))]]
    triangles = Triangles([[(0, 0), (8, 0), (0, 8)], [(0, 0), (64, 0), (0, 64)]], colors, layers=[1, -1])
    picture = drawn(renderer, triangles, Quads([SOLID], [(0, 0)], rect=(0, 0, 16, 16)))
    assert picture[1, [1, 12, 20]].tolist() == [[255, 0, 0], [255, 255, 255], [0, 255, 0]]


def test_both_renderers_shade_triangles_alike():
    random = np.random.default_rng(1)
    corners, colors = random.uniform(-4, 36, (12, 3, 2)), random.integers(0, 2**32, (12, 3))
    with offscreen(32, 32, "gl") as gl, offscreen(32, 32, "software") as software:
        first, second = (drawn(renderer, Triangles(corners, colors)) for renderer in (gl, software))
    assert first.std() > 20 and (abs(first - second).max(axis=2) > 3).sum() <= 2


@pytest.mark.parametrize("size", [(200, 200), (40, 900)])
def test_only_the_touched_parts_of_a_texture_are_uploaded(renderer, size):
    texture = Texture(noise(*size))
    quads = Quads([texture], [(0, 0)], (8, 100, 32, 32))
    drawn(renderer, quads)
    for left, top in ((10, 105), (30, 126), (38, size[1] - 3)):
        texture.pixels[top : top + 3, left : left + 2, :3] = 7
        texture.touch(left, top, 2, 3)
    assert (drawn(renderer, quads)[::-1] == texture.pixels[100:132, 8:40, :3]).all()
    assert renderer.uploaded_bytes <= 4 * 16 * 16 * 4


@pytest.mark.parametrize("flip", range(8))
def test_a_tall_strip_looks_like_any_picture(renderer, flip):
    tall = noise(20, 700)
    first, second = (
        drawn(renderer, Quads([Texture(pixels)], [(1, 1)], (3, 5, 12, 20), flip=Flip(flip)))
        for pixels in (tall, tall[:40])
    )
    assert first.std() > 20 and (first == second).all()


def test_a_tall_strip_lies_the_right_way_on_a_mesh(renderer):
    corners = np.array([[(0, 0, 0), (16, 0, 0), (0, 30, 0)]], float)
    tall, one = noise(20, 700), np.zeros(1, int)
    first, second = (
        drawn(renderer, Mesh([Texture(pixels)], corners, corners[..., :2], one, one - 1), has_depth=True)
        for pixels in (tall, tall[:40])
    )
    assert first.std() > 20 and (first == second).all()


@pytest.mark.parametrize(
    "sizes", [[(4100, 270)], [(270, 4100)], [(4100, 270), (270, 4100)], [(2100, 1100), (8, 8)], [(8000, 64)]]
)
def test_video_memory_follows_the_area_of_the_pictures(sizes):
    with offscreen(32, 32, "gl") as renderer:
        from OpenGL import GL

        textures = []
        for size in sizes:
            textures.append(Texture(solid(*size)))
            assert (drawn(renderer, Quads(textures, [(0, 0)], texture=len(textures) - 1))[0, 0] == 255).all()
        GL.glActiveTexture(GL.GL_TEXTURE0)
        names = GL.GL_TEXTURE_WIDTH, GL.GL_TEXTURE_HEIGHT, GL.GL_TEXTURE_DEPTH
        sides = [int(GL.glGetTexLevelParameteriv(GL.GL_TEXTURE_2D_ARRAY, 0, name)) for name in names]
    assert np.prod(sides) <= 2.1 * sum(width * height for width, height in sizes)


@pytest.mark.parametrize("right", [(1e30, 0), (1e30, 1e30), (3e9, 1e9)])
def test_a_quad_of_any_size_is_painted_in_software(right):
    quads = Quads([SOLID], [(16, 16)], rect=(-1, -1, 1, 1), right=right, up=(-right[1], right[0]))
    with offscreen(32, 32, "software") as renderer:
        assert (drawn(renderer, quads) == 255).all()
