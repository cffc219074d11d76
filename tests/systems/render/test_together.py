"""Every drawing feature in one world that keeps changing."""

import random

import pytest

from ecs_engine import Assets, Screen, assets
from ecs_engine.components import (
    AABB,
    Ambient,
    Bar,
    Blend,
    Block,
    Camera,
    Emitter,
    Hidden,
    Light,
    Material,
    Parallax,
    Parent,
    ParticleEffect,
    Pivot,
    PostEffect,
    ScreenAnchor,
    Shadow,
    Sprite,
    SpriteSize,
    Text,
    TileMap,
    Transform,
    Velocity,
    YSort,
)
from ecs_engine.systems import standard_systems
from ecs_engine.testing.drawing import draw_once
from tests.drawing import Stage, offscreen

SIZE = 240, 135
SHEETS = "platformer/hero.sheet.toml", "platformer/crate.png", "platformer/tree.png", "monitor"
SPARKS = ParticleEffect("ui/particle_round.png", life=0.3, speed=(20, 50), blend=Blend.ADD)


class Scene:
    def __init__(self, backend, dimensions, seed, shaders):
        self.stage = Stage(offscreen(*SIZE, backend), standard_systems(), dimensions, Assets(assets.FOLDER))
        self.world = world = self.stage.world
        self.random, self.shaders = random.Random(seed), shaders
        world.resource(Screen).background = (90, 140, 200)
        world.assets.add_picture("monitor", (32, 24))
        world.add_resource(Ambient((110, 100, 140), top_layer=1))
        pitch = 40 if dimensions == 3 else 0
        if dimensions == 2:
            self.ground = world.spawn(Transform(), TileMap("platformer/level.tmx"))
        else:
            self.ground = world.spawn(Transform(120, 70, -16), Block("platformer/crate.png", 160, 120, 16))
        # The picture's camera sees no sprite that shows a picture, which would be a frame behind.
        monitor = Camera(picture="monitor", layers=[(-9, 1)], pitch=pitch)
        self.cameras = [
            world.spawn(Transform(120, 70), Camera(pitch=pitch)),
            world.spawn(Transform(80, 70), Camera(viewport=(0, 0, 120, 135), pitch=pitch)),
            world.spawn(Transform(160, 60), Camera(viewport=(120, 0, 120, 135), pitch=pitch, yaw=pitch)),
        ]
        world.spawn(Transform(120, 70), monitor)
        for _ in range(24):
            self.spawn()

    def sprite(self):
        pick, sheet = self.random.choice, self.random.choice(SHEETS)
        layer = 2 if sheet == "monitor" else pick([0, 0, 1, 2])
        blend, flash, alpha = pick([Blend.NORMAL, *Blend]), pick([0, 0, 0.6]), pick([1, 1, 0.6])
        return Sprite(sheet, layer=layer, blend=blend, flash=flash, alpha=alpha, flip_x=pick([False, True]))

    def extra(self):
        pick = self.random.choice
        extras = [
            YSort(pick([0, -8])),
            YSort(),
            Hidden(),
            SpriteSize(40, 28, border=4, repeat=pick([False, True])),
            Velocity(pick([-60, 60]), pick([-60, 0, 60])),
            Light(60, (255, 200, 120), spread=pick([70, 360])),
            AABB(10, 10),
            Text("Hi"),
            Bar(20, 4, 0.5),
            Emitter(SPARKS, rate=60),
            Parallax(0.5, 0.5),
            ScreenAnchor(Pivot.BOTTOM_LEFT, camera=pick([0, *self.cameras])),
        ]
        if self.world.dimensions == 3:
            extras.append(Shadow(8))
        if self.shaders:
            extras += [
                Material("grade", {"saturation": pick([0, 2])}),
                Material("vignette"),
                PostEffect(pick(["blur", "grade", "vignette"]), hud=pick([False, True])),
            ]
        return pick(extras)

    def spawn(self):
        place = Transform(self.random.randrange(20, 220), self.random.randrange(20, 120))
        extras = {type(extra): extra for extra in (self.extra(), self.extra())}
        return self.world.spawn(place, self.sprite(), *extras.values())

    def change(self):
        world, pick = self.world, self.random.choice
        entity, other = sorted(self.random.sample(list(world.entities(Sprite)), 2), reverse=True)
        match self.random.randrange(11):
            case 0:
                world.despawn(entity)
                self.spawn(), self.spawn()
            case 1:
                world.add(entity, self.sprite())
            case 2 | 3:
                world.add(entity, self.extra())
            case 4 | 5:
                kinds = {type(part) for part in world.components(entity)} - {Transform, Sprite}
                for kind in sorted(kinds, key=str)[: pick([1, 9])]:
                    world.remove(entity, kind)
            case 6:
                world.add(entity, Transform(pick([-9, 9]), pick([-9, 9])))
                world.add(entity, Parent(other))
            case 7:
                camera = world.get(pick(self.cameras), Camera)
                camera.active, camera.layers = not camera.active, pick([None, None, [0, 2]])
            case 8:
                world.get(entity, Sprite).visible ^= True
            case 9 if world.try_get(self.ground, Hidden):
                world.remove(self.ground, Hidden)
            case 9:
                world.add(self.ground, Hidden())
            case 10:
                world.get(pick(self.cameras), Transform).x += pick([-8, 8])

    def frames(self, count):
        """Change the world between frames, and go back to an earlier state now and then."""
        world, earlier = self.world, self.world.snapshot()
        with self.stage.renderer:
            for number in range(count):
                for _ in range(4):
                    self.change()
                if number % 3:
                    world.step()
                if number % 7 == 6:
                    now = world.snapshot()
                    world.restore(earlier)
                    earlier = now
                state = world.state_hash()
                self.stage.draw(0.5)
                picture = self.stage.draw()[::-1]
                assert world.state_hash() == state
                yield picture


def share_that_differs(one, other, tolerance):
    return (abs(one.astype(int) - other).max(axis=2) > tolerance).mean()


@pytest.mark.parametrize("dimensions", [2, 3])
def test_what_was_kept_from_frame_to_frame_looks_as_if_drawn_afresh(backend, dimensions, seed=1):
    scene = Scene(backend, dimensions, seed, shaders=True)
    for number, picture in enumerate(scene.frames(15)):
        if number % 2 == 0:
            afresh = draw_once(scene.world, *SIZE, backend)
            assert share_that_differs(picture, afresh, 0) == 0, f"frame {number}"


def test_the_renderers_agree(seed=2):
    """In 3D, and at other zooms, things fall between pixels, where the software renderer rounds."""
    scenes = [Scene(backend, 2, seed, shaders=False) for backend in ("gl", "software")]
    for number, pictures in enumerate(zip(*(scene.frames(15) for scene in scenes), strict=True)):
        assert share_that_differs(*pictures, 8) < 0.02, f"frame {number}"
