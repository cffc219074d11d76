"""Materials and post effects."""

import numpy as np
import pytest

from ecs_engine import AssetError, Assets, EntityError, World
from ecs_engine.components import (
    Ambient,
    Backdrop,
    Blend,
    Camera,
    Material,
    Pivot,
    PostEffect,
    ScreenAnchor,
    Sprite,
    Transform,
)
from tests.drawing import BLACK, BLUE, GREEN, RED, WHITE, Stage, covered, offscreen, solid

PAINT = (
    "uniform vec3 color = vec3(0, 0, 1);\nvec4 shade(vec2 uv) {\n    return vec4(color, picture(uv).a);\n}\n"
)
INVERT = "vec4 shade(vec2 uv) { return vec4(1.0 - picture(uv).rgb, 1.0); }"
SAME = "vec4 shade(vec2 uv) { return picture(uv); }"
VALUES = "vec4 shade(vec2 uv) { return VALUES; }"


class Scene(Stage):
    def shader(self, text, name="own.glsl"):
        (self.world.assets.root / name).write_text(text, "utf-8")
        self.world.assets.reload_changed()
        return name

    def square(self, x, y, *more, sheet="square", **options):
        return self.world.spawn(Transform(x, y), Sprite(sheet, **options), *more)

    def at(self, *points):
        picture = self.draw()
        return [tuple(picture[y, x, :3].tolist()) for x, y in points]


@pytest.fixture
def scene(tmp_path, request):
    backend, dimensions = getattr(request, "param", ("gl", 2))
    with offscreen(64, 48, backend) as renderer:
        made = Scene(renderer, (), dimensions, Assets(tmp_path))
        made.sheet("square", solid(8, 8))
        yield made
        made.world.close()


def noise(width, height):
    return np.random.default_rng(0).integers(0, 256, (height, width, 4), np.uint8)


def test_uniforms_are_each_entity_s_own_and_default_to_the_shader_s(scene):
    name = scene.shader(PAINT)
    red = scene.square(4, 4, Material(name, {"color": (1, 0, 0)}))
    scene.square(12, 4, Material(name))
    scene.square(20, 4)
    scene.square(28, 4, Material(name, {"color": np.array([0, 1, 0])}))
    points = [(x, 4) for x in (4, 12, 20, 28)]
    assert scene.at(*points) == [RED, BLUE, WHITE, GREEN]
    before = scene.world.snapshot()
    scene.world.get(red, Material).uniforms["color"] = [0, 1, 0]
    assert scene.at(*points) == [GREEN, BLUE, WHITE, GREEN]
    scene.world.add(red, Material(name))
    assert scene.at(*points) == [BLUE, BLUE, WHITE, GREEN]
    scene.world.remove(red, Material)
    assert scene.at(*points) == [WHITE, BLUE, WHITE, GREEN]
    scene.world.restore(before)
    assert scene.at(*points) == [RED, BLUE, WHITE, GREEN]


def test_a_replaced_material_leaves_the_sprites_that_it_was_drawn_with(scene):
    name = scene.shader(PAINT)
    _, second = (scene.square(x, 4, Material(name)) for x in (4, 12))
    scene.draw()
    scene.world.add(second, Material(name, {"color": (1, 0, 0)}))
    assert scene.at((4, 4), (12, 4)) == [BLUE, RED]


def test_sprites_that_differ_only_in_values_take_one_call_and_upload_what_changed(scene):
    name = scene.shader(VALUES)
    entities = [scene.square(x / 10, 4, Material(name, values=(0, 0, 1, 1))) for x in range(400)]
    assert scene.at((40, 4)) == [BLUE] and scene.renderer.draw_calls == 1
    scene.draw()
    assert scene.renderer.uploaded_bytes == 0
    scene.world.get(entities[-1], Material).values = (1, 0, 0, 1)
    assert scene.at((40, 4), (4, 4)) == [RED, BLUE] and scene.renderer.uploaded_bytes <= 64 * 16
    with scene.world.columns(Material) as (material,):
        material.values[:, :3] = 0, 1, 0
    assert scene.at((4, 4)) == [GREEN]


def test_materials_keep_the_order_of_layers(scene):
    name = scene.shader(PAINT)
    scene.square(8, 4, Material(name), layer=2)
    scene.square(12, 4, tint=RED, layer=1)
    scene.square(16, 4, Material(name), layer=0)
    assert scene.at((10, 4), (14, 4), (18, 4)) == [BLUE, RED, BLUE]


@pytest.mark.parametrize("height", [7, 600])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"flip_x": True, "tint": (255, 128, 0), "alpha": 0.5},
        {"flash": 0.5, "blend": Blend.ADD},
        {"smooth": True},
    ],
)
def test_a_shader_that_returns_the_picture_changes_nothing(scene, options, height):
    sprite = scene.square(30.3, 20, sheet=scene.sheet("noise", noise(9, height)), **options)
    scene.world.get(sprite, Transform).scale_x = 3
    plain = scene.draw().astype(int)
    scene.world.add(sprite, Material(scene.shader(SAME)))
    assert plain[..., :3].any() and abs(scene.draw() - plain).max() <= 1


def test_a_shader_is_given_uv_from_the_lower_left_the_size_and_the_time(scene):
    name = scene.shader("vec4 shade(vec2 uv) { return vec4(floor(uv * SIZE) / 255.0, TIME, 1); }")
    scene.square(10, 10, Material(name), sheet=scene.sheet("wide", solid(12, 6)), pivot=Pivot.BOTTOM_LEFT)
    for _ in range(12):
        scene.world.step()
    assert scene.at((10, 10), (21, 15)) == [(0, 0, 51), (11, 5, 51)]


def test_outside_its_frame_a_picture_is_clear(scene):
    name = scene.shader("vec4 shade(vec2 uv) { return picture(uv + vec2(0.5, 0)); }")
    scene.square(4, 4, Material(name), sheet=scene.sheet("two", solid(16, 8), grid=[8, 8]))
    assert covered(scene.draw()) == (0, 0, 4, 8)


def test_a_material_covers_backdrops_the_hud_and_viewports(scene):
    name = scene.shader(PAINT)
    scene.square(4, 4, Material(name), Backdrop())
    scene.square(4, -4, Material(name, {"color": (1, 0, 0)}), ScreenAnchor())
    scene.world.spawn(Transform(900, 4), Camera(viewport=(40, 20, 8, 8)))
    assert scene.at((60, 4), (4, 44), (44, 24)) == [BLUE, RED, BLUE]


@pytest.mark.parametrize("scene", [("gl", 3)], indirect=True)
def test_in_3d_what_a_shader_cuts_away_hides_nothing(scene):
    name = scene.shader("vec4 shade(vec2 uv) { return vec4(0, 0, 1, uv.x < 0.5); }")
    scene.world.spawn(Transform(4, 0, z=4), Sprite("square"), Material(name))
    scene.world.spawn(Transform(4, 9, z=4), Sprite("square", tint=RED))
    assert scene.at((1, 4), (6, 4)) == [BLUE, RED]


def test_uniforms_of_every_kind_and_of_the_engine_s_own_names(scene):
    name = scene.shader(
        """#version 330 core
        // Ünïcode, and a uniform that is never used.
        uniform float unused, tint[3]; uniform int mode; uniform bool result; uniform uvec2 page;
        uniform mat2 bounds = mat2(1);
        uniform sampler2D atlas;
        float masked(float MODES) { return MODES; }
        vec4 shade(vec2 uv) {
            float red = result ? masked(tint[2]) + float(mode) + float(page.y) : 0.0;
            return vec4(red / 255.0, bounds[1].x / 255.0, texture(atlas, vec2(0.5, 1.25)).b, 1);
        }"""
    )
    scene.sheet("halves", np.vstack([solid(1, 1, BLACK), solid(1, 1, (0, 0, 77))]))
    uniforms = {"tint": (1, 2, 4), "mode": 8, "result": True, "page": (0, 16), "unused": 1}
    scene.square(4, 4, Material(name, uniforms | {"bounds": ((1, 2), (3, 4)), "atlas": "halves"}))
    assert scene.at((4, 4)) == [(28, 3, 77)]


def test_a_uniform_can_hold_what_a_camera_draws(scene):
    name = scene.shader("uniform sampler2D feed; vec4 shade(vec2 uv) { return texture(feed, uv); }")
    scene.world.assets.add_picture("feed", (8, 8))
    scene.square(900, 4, tint=RED)
    scene.world.spawn(Transform(900, 0), Camera(picture="feed", background=BLUE))
    scene.square(4, 4, Material(name, {"feed": "feed"}))
    assert scene.at((4, 1), (4, 6)) == [BLUE, RED]


@pytest.mark.parametrize("kind", [Material, PostEffect])
def test_a_shader_reloads_and_the_last_good_one_stays(scene, caplog, kind):
    scene.square(4, 4, kind(scene.shader(PAINT), {"color": (1, 0, 0)}))
    assert scene.at((4, 4)) == [RED]
    objects = scene.renderer.gl_objects
    scene.shader(PAINT.replace("(color,", "(color.grb,"))
    assert scene.at((4, 4)) == [GREEN]
    scene.shader(PAINT.replace("(color,", "(colour,"))
    assert scene.at((4, 4)) == scene.at((4, 4)) == [GREEN]
    [message] = caplog.messages
    assert message.startswith("Keeping the last good version of own.glsl: line 3: ") and "colour" in message
    scene.shader(PAINT.replace("color", "ink"))
    assert scene.at((4, 4)) == scene.at((4, 4)) == [BLUE]
    assert caplog.messages[1:] == ["entity 1 uses own.glsl, but it has no uniform 'color'."]
    assert scene.renderer.gl_objects == objects


@pytest.mark.parametrize("kind", [Material, PostEffect])
@pytest.mark.parametrize(
    ("text", "uniforms", "error", "message"),
    [
        ("\r\n\r\nvec4 shade(vec2 uv) { return oops; }", {}, AssetError, "^own.glsl: line 3: .*oops"),
        ("#version 330\nvec4 shade(vec2 uv) { return 1 + ; }", {}, AssetError, "^own.glsl: line 2: "),
        ("void main() {}", {}, AssetError, r"own.glsl: it must define `vec4 shade\(vec2 uv\)`"),
        ("#pragma passes 99\n" + SAME, {}, AssetError, "own.glsl: an effect has 1 to 16 passes"),
        (
            PAINT,
            {"colr": 1},
            EntityError,
            "entity 1 uses own.glsl, but it has no uniform 'colr'. Did you mean",
        ),
        (PAINT, {"color": (1, 0)}, EntityError, r"color is a vec3, which cannot be \(1, 0\)"),
        (PAINT, {"color": (1, 0, float("nan"))}, EntityError, "color is a vec3"),
        (PAINT, {"color": "gone.png"}, AssetError, "entity 1 uses the shader 'own.glsl': gone.png"),
        (PAINT, [1], EntityError, "must be a dict"),
    ],
)
def test_errors_name_the_file_and_line_or_the_entity(scene, kind, text, uniforms, error, message):
    scene.square(4, 4, kind(scene.shader(text), uniforms))
    with pytest.raises(error, match=message):
        scene.draw()


@pytest.mark.parametrize(
    "log",
    [
        "0:12(5): error: no such thing\n0:13(1): error: more",
        "0(3) : warning C7022: hm\n0(12) : no such thing, error C1008",
        "ERROR: 0:12: no such thing\nERROR: 1 compilation errors.",
    ],
)
def test_each_driver_s_way_of_naming_a_line_is_read(scene, log):
    from ecs_engine.graphics.gl.game_shaders import located

    assert located(log, "a.glsl").startswith("a.glsl: line 12: no such thing")


@pytest.mark.parametrize("scene", [("gl", 2), ("software", 2)], indirect=True)
@pytest.mark.parametrize(
    ("name", "message"), [("blom", "Did you mean 'bloom'"), ("gone.glsl", "no such file")]
)
def test_a_missing_shader_names_the_entity(scene, name, message):
    scene.world.spawn(PostEffect(name))
    with pytest.raises(AssetError, match=f"entity 1 uses the shader '{name}'.*{message}"):
        scene.draw()


@pytest.mark.parametrize("scene", [("software", 2)], indirect=True)
def test_the_software_renderer_skips_shaders_with_one_warning(scene, caplog):
    scene.square(4, 4, Material(scene.shader(PAINT)), PostEffect("blur"), tint=RED)
    assert covered(scene.draw(), RED) == covered(scene.draw()) == (0, 0, 8, 8)
    assert len(caplog.messages) == 1 and "skips materials and post effects" in caplog.messages[0]


def test_an_effect_leaves_the_hud_alone_unless_it_is_asked(scene):
    scene.square(4, 4, tint=RED)
    scene.square(4, -4, ScreenAnchor(), tint=RED)
    scene.world.spawn(effect := PostEffect(scene.shader(INVERT)))
    points = (4, 4), (4, 44), (30, 30)
    assert scene.at(*points) == [(0, 255, 255), RED, WHITE]
    effect.hud = True
    assert scene.at(*points) == [(0, 255, 255), (0, 255, 255), WHITE]
    effect.active = False
    assert scene.at(*points) == [RED, RED, BLACK]


def test_effects_run_in_order_after_the_light(scene):
    scene.square(4, 4)
    scene.world.add_resource(Ambient((255, 0, 0)))
    scene.world.spawn(PostEffect(scene.shader(INVERT)))
    scene.world.spawn(grade := PostEffect("grade", {"tint": (1, 1, 0)}))
    assert scene.at((4, 4)) == [GREEN]
    grade.order = -1
    assert scene.at((4, 4)) == [(0, 255, 255)]


def test_an_effect_goes_over_each_view_once_or_over_its_own_camera_s(scene):
    scene.world.assets.add_picture("mirror", (8, 8))
    mirror = scene.world.spawn(Transform(900, 0), Camera(picture="mirror", background=BLUE))
    inset = scene.world.spawn(Transform(900, 0), Camera(viewport=(32, 0, 32, 48), background=RED))
    scene.square(4, -4, ScreenAnchor(), sheet="mirror")
    scene.square(4, -4, ScreenAnchor(camera=inset), tint=GREEN)
    scene.world.spawn(effect := PostEffect(scene.shader(INVERT)))
    points = (4, 4), (40, 4), (4, 44), (36, 44)
    assert scene.at(*points) == [WHITE, (0, 255, 255), BLUE, GREEN]
    effect.camera, effect.hud = inset, True
    assert scene.at(*points) == [BLACK, (0, 255, 255), BLUE, (255, 0, 255)]
    effect.camera = mirror
    assert scene.at(*points) == [BLACK, RED, (255, 255, 0), GREEN]


def test_passes_read_the_pass_before_and_the_original(scene):
    name = scene.shader(
        """#pragma passes 3
        vec4 shade(vec2 uv) { return vec4(picture(uv).r + float(PASS + 1) / 255.0, original(uv).rg, 1); }"""
    )
    scene.square(4, 4, PostEffect(name), tint=(10, 20, 30))
    assert scene.at((4, 4)) == scene.at((4, 4)) == [(16, 10, 20)]


def test_an_effect_goes_over_the_worlds_below_its_own(scene):
    scene.square(4, 4, tint=RED)
    above = Stage(scene.renderer, (), 2, scene.world.assets)
    above.world.spawn(PostEffect(scene.shader(INVERT)))
    with scene.renderer.frame():
        scene.world.render()
        assert covered(above.draw(), (0, 255, 255)) == (0, 0, 8, 8)


def test_blur_spreads_a_picture_evenly_and_keeps_its_light(scene):
    scene.square(32, 24, PostEffect("blur", {"radius": 5}))
    red = scene.draw()[..., 0].astype(int)
    assert covered(scene.draw()) == (23, 15, 41, 33) and red.sum() == pytest.approx(64 * 255, rel=0.01)
    assert (red == red[::-1, ::-1]).all()


def test_bloom_makes_only_bright_things_glow(scene):
    scene.square(16, 24, PostEffect("bloom", {"radius": 6}), tint=RED)
    scene.square(48, 24, tint=(0, 150, 0))
    inside, beside, dim, beside_dim = scene.at((16, 24), (21, 24), (48, 24), (53, 24))
    assert inside == RED and 30 < beside[0] < 128 and dim == (0, 150, 0) and beside_dim == BLACK


def test_a_vignette_fades_the_corners(scene):
    scene.square(32, 24, PostEffect("vignette", {"strength": 1, "color": (1, 0, 0)}), Backdrop(True, True))
    middle, corner = scene.at((32, 24), (0, 0))
    assert middle == WHITE and corner == pytest.approx(RED, abs=2)


def test_grading_changes_nothing_by_default_and_follows_a_table(scene):
    scene.square(
        32, 24, effect := PostEffect("grade", active=False), sheet=scene.sheet("noise", noise(64, 48))
    )
    plain = scene.draw().astype(int)
    effect.active = True
    assert (scene.draw() == plain).all()
    green, blue, red = np.indices((4, 4, 4)).reshape(3, 4, 16) * 85
    effect.uniforms["table"] = scene.sheet(
        "swap", np.dstack([green, blue, red, 0 * red + 255]).astype(np.uint8)
    )
    assert abs(scene.draw() - plain[..., [1, 2, 0, 3]]).max() <= 1
    effect.uniforms = {"saturation": 0}
    assert np.ptp(scene.draw()[..., :3], axis=2).max() == 0


def test_a_crt_has_black_corners_and_lines(scene):
    scene.square(32, 24, PostEffect("crt"), Backdrop(True, True), tint=(128, 128, 128))
    picture = scene.draw()
    assert (
        not picture[0, 0, :3].any() and np.ptp(picture[20:28, 32, 0]) > 20 and (picture[..., 3] == 255).all()
    )


def test_shaders_are_saved(tmp_path):
    world, loaded = World(), World()
    material, effect = Material("a.glsl", {"b": (1, 2)}, values=(0.5,)), PostEffect("crt", hud=True)
    entity = world.spawn(material, effect)
    world.save(tmp_path / "save")
    loaded.load(tmp_path / "save")
    assert loaded.get(entity, Material) == material and loaded.get(entity, PostEffect) == effect
    assert material.values == (0.5, 0, 0, 0)
