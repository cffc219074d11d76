"""Moving, animated sprites, stepped and drawn: the engine against Arcade and pygame."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from benchmarks.race import Race
from benchmarks.trial import DT, Numbers, Scene, Trial
from benchmarks.workers import Side
from ecs_engine import Assets, Renderer, World, make_sheet
from ecs_engine.components import Animator, Sprite, Transform, Velocity
from ecs_engine.systems import RenderSystem, standard_systems

SCREEN = 1280, 720
SIDE, FPS = 16, 10
COLORS = (230, 60, 60), (60, 200, 90), (70, 110, 240), (240, 210, 70)

ON_SCREEN = 6
"""Seconds for which every sprite stays in view, so that none is culled."""


def describe(count: int) -> Scene:
    """Frames of soft-edged discs as RGBA bytes, and sprites as x, y, velocity and speed of animation."""
    random = np.random.default_rng(0)
    velocity = random.uniform(-20, 20, (count, 2))
    travel = velocity * ON_SCREEN
    places = random.uniform(SIDE - np.minimum(travel, 0), np.subtract(SCREEN, SIDE) - np.maximum(travel, 0))
    sprites = np.column_stack([places, velocity, random.uniform(0.5, 1.5, count)])
    alpha = np.clip(SIDE / 2 - np.hypot(*np.indices((SIDE, SIDE)) - (SIDE - 1) / 2), 0, 1) * 255
    frames = [
        np.dstack([np.full((SIDE, SIDE, 3), color), alpha]).astype(np.uint8).tobytes() for color in COLORS
    ]
    return {"sprites": sprites.tolist(), "frames": frames, "side": SIDE, "fps": FPS, "screen": SCREEN}


def expected(scene: Scene, steps: int) -> NDArray[np.float64]:
    """Each sprite's x, y and frame."""
    x, y, vx, vy, speed = np.transpose(scene["sprites"])
    time = steps * DT
    return np.column_stack([x + vx * time, y + vy * time, np.floor(time * speed * FPS) % len(COLORS)])


def check_sprites(scene: Scene, steps: int, outcome: Numbers) -> None:
    np.testing.assert_allclose(outcome, expected(scene, steps), atol=1e-6)


def check_picture(scene: Scene, steps: int, pixels: bytes) -> None:
    """Compare RGBA pixels with the sprites pasted one by one at the nearest whole pixel."""
    frames = [_pixels(frame, (SIDE, SIDE)) / 255 for frame in scene["frames"]]
    picture = np.zeros((*SCREEN[::-1], 3))
    for x, y, index in expected(scene, steps):
        left, top, frame = round(x - SIDE / 2), round(SCREEN[1] - y - SIDE / 2), frames[int(index)]
        under = picture[top : top + SIDE, left : left + SIDE]
        under += (frame[..., :3] - under) * frame[..., 3:]
    wrong = np.abs(_pixels(pixels, SCREEN)[..., :3] / 255 - picture).max(axis=2) > 0.05
    assert wrong.sum() < 0.02 * picture.any(axis=2).sum(), f"{wrong.sum()} pixels differ"


def _pixels(data: bytes, size: tuple[int, int]) -> NDArray[np.uint8]:
    return np.frombuffer(data, np.uint8).reshape(size[1], size[0], 4)


def build(sprites: Numbers, frames: list[bytes], side: int, fps: float, screen: tuple[int, int]) -> World:
    assets, strip = Assets("."), np.hstack([_pixels(frame, (side, side)) for frame in frames])
    clips = {"spin": {"frames": list(range(len(frames))), "fps": fps, "loop": True}}
    assets.add_sheet("disc", make_sheet(strip, grid=[side, side], clips=clips))
    world = World(standard_systems(), assets)
    for x, y, vx, vy, speed in sprites:
        world.spawn(Transform(x, y), Velocity(vx, vy), Sprite("disc"), Animator("spin", speed))
    return world


def stepped(**scene: Any) -> Trial:
    world = build(**scene)
    return Trial(world.step, lambda: [[t.x, t.y, s.frame] for _, (t, s) in world.query(Transform, Sprite)])


def drawn_with_gl(**scene: Any) -> Trial:
    renderer = Renderer.offscreen(*SCREEN, backend="gl")
    from OpenGL.GL import glFinish  # It binds to the context that is current.

    return drawn(build(**scene), renderer, glFinish)


def drawn_in_software(**scene: Any) -> Trial:
    return drawn(build(**scene), Renderer.offscreen(*SCREEN, backend="software"), lambda: None)


def drawn(world: World, renderer: Renderer, wait: Callable[[], object]) -> Trial:
    world.add_system(RenderSystem(renderer))

    def step() -> None:
        world.step()
        world.render()
        wait()

    def outcome() -> bytes:
        with renderer:
            return renderer.pixels().tobytes()

    return Trial(step, outcome)


class Disc(pygame.sprite.Sprite):
    """pygame's +y is down. The half pixel turns the blit's truncation into rounding."""

    def __init__(
        self, images: list[pygame.Surface], x: float, y: float, vx: float, vy: float, rate: float
    ) -> None:
        super().__init__()
        self.images, self.vx, self.vy, self.rate, self.played = images, vx, -vy, rate, 0.0
        self.x, self.y = x - SIDE / 2 + 0.5, SCREEN[1] - y - SIDE / 2 + 0.5
        self.rect = self.box = pygame.Rect(0, 0, SIDE, SIDE)

    def update(self, dt: float) -> None:
        self.x += self.vx * dt
        self.y += self.vy * dt
        self.box.topleft = self.x, self.y
        self.played += self.rate * dt
        self.image = self.images[int(self.played) % len(self.images)]


def with_pygame(
    sprites: Numbers, frames: list[bytes], side: int, fps: float, screen: tuple[int, int]
) -> Trial:
    surface = pygame.display.set_mode(screen, pygame.HIDDEN)
    images = [pygame.image.frombytes(frame, (side, side), "RGBA").convert_alpha() for frame in frames]
    group = pygame.sprite.Group([Disc(images, x, y, vx, vy, speed * fps) for x, y, vx, vy, speed in sprites])

    def step() -> None:
        group.update(DT)
        surface.fill("black")
        group.draw(surface)

    return Trial(step, lambda: pygame.image.tobytes(surface, "RGBA"))


STEP = Race(
    name="sprites",
    title="Step {} moving, animated sprites",
    size=50_000,
    describe=describe,
    engine=stepped,
    peer_name="Arcade",
    peer=Side("benchmarks.peers.in_arcade:sprites_stepped", "arcade"),
    check=check_sprites,
    must=120,
    goal=150,
    samples=200,
)
DRAW_GL = replace(
    STEP,
    name="draw-gl",
    title="Step and draw {} of them, 16 px, 1280x720, with OpenGL",
    size=20_000,
    engine=drawn_with_gl,
    peer=Side("benchmarks.peers.in_arcade:sprites_drawn", "arcade"),
    check=check_picture,
    must=2.5,
    goal=3,
)
DRAW_SOFTWARE = replace(
    DRAW_GL,
    name="draw-software",
    title="The same {} on the software renderer",
    engine=drawn_in_software,
    peer_name="pygame",
    peer=Side(with_pygame),
    must=1,
    goal=1.5,
)
