"""Every shader of the engine passes the reference compiler, which is stricter than most drivers."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ecs_engine import Assets
from ecs_engine.components import AABB, Ambient, Light, Material, PostEffect, Sprite, Transform
from ecs_engine.loaders.shaders import EFFECTS
from ecs_engine.systems import standard_systems
from tests.drawing import Stage, offscreen, solid

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def validator():
    if found := shutil.which("glslangValidator"):
        return found
    required = sys.platform == "linux" and os.environ.get("ECS_ENGINE_REQUIRE_GL") == "1"
    return (pytest.fail if required else pytest.skip)("glslangValidator is not installed")


@pytest.fixture
def renderer():
    with offscreen(8, 8, "gl") as made:
        yield made


@pytest.fixture
def sources(renderer, monkeypatch):
    """The text of each shader that the driver is given from now on: a vertex one, and then its fragment."""
    from ecs_engine.graphics.gl import shaders

    given, attach = [], shaders._attach
    monkeypatch.setattr(
        shaders, "_attach", lambda *arguments: given.append(arguments[2]) or attach(*arguments)
    )
    return given


def faults(validator, sources, folder):
    found = []
    for vertex, fragment in zip(sources[::2], sources[1::2], strict=True):
        assert vertex.startswith("#version 330 core\n") and fragment.startswith("#version 330 core\n")
        (folder / "a.vert").write_text(vertex, "utf-8")
        (folder / "a.frag").write_text(fragment, "utf-8")
        done = subprocess.run(
            [validator, "-l", "a.vert", "a.frag"], cwd=folder, capture_output=True, text=True
        )
        if done.returncode or "WARNING" in done.stdout:
            found.append(done.stdout)
    return found


def test_the_batches_shaders(validator, sources, tmp_path):
    from ecs_engine.graphics.gl import shaders

    for variant in (
        shaders.PLAIN,
        shaders.MODES,
        shaders.STYLES,
        shaders.MODES | shaders.STYLES,
        shaders.MESH,
        shaders.TRIANGLES,
    ):
        shaders.link(*shaders.batch_sources(variant))
    shaders.copying_program()
    assert len(sources) == 14 and faults(validator, sources, tmp_path) == []


def test_the_effects_and_the_manual_s_shaders(validator, renderer, sources, tmp_path):
    scene = Stage(renderer, (), 2, Assets(tmp_path))
    scene.sheet("dot", solid(1, 1))
    effects = [path.stem for path in EFFECTS.glob("*.glsl")]
    for name in effects:
        scene.world.spawn(PostEffect(name))
    examples = re.findall(
        r"(?ms)^```glsl\n// (\S+)\n(.*?)^```", (ROOT / "docs/shaders.md").read_text("utf-8")
    )
    for name, text in examples:
        (tmp_path / name).write_text(text, "utf-8")
        scene.world.spawn(Transform(), Sprite("dot"), (Material if "VALUES" in text else PostEffect)(name))
    scene.draw()
    assert len(effects) == 5 and len(examples) == 2 and len(sources) == 14
    assert faults(validator, sources, tmp_path) == []


def test_the_light_s_shaders(validator, renderer, sources, tmp_path):
    scene = Stage(renderer, standard_systems(), 2, None)
    scene.world.add_resource(Ambient((0, 0, 0)))
    scene.world.spawn(Transform(6, 4), AABB(1, 1))
    for light in (Light(9, blocked_by=0), Light(9, blocked_by=0, spread=90), Light(9)):
        scene.world.spawn(Transform(2, 4), light)
    scene.world.step()
    scene.draw()
    assert len(sources) == 8 and faults(validator, sources, tmp_path) == []


def test_the_validator_refuses_what_is_newer_than_opengl_3_3(validator, tmp_path):
    vertex = "#version 330 core\nvoid main() { gl_Position = unpackUnorm4x8(0u); }"
    assert faults(validator, [vertex, "#version 330 core\nvoid main() {}"], tmp_path)
