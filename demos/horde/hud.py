"""The clock, the counts, the upgrades taken, the King's health, and a minimap that is painted from arrays."""

from dataclasses import dataclass

import numpy as np

from ecs_engine import Phase, System, World, component
from ecs_engine.components import Bar, Health, Pivot, PlayerInput, ScreenAnchor, Sprite, Text, Transform
from ecs_engine.demos.horde.graveyard import HEIGHT, WIDTH
from ecs_engine.demos.horde.king import King
from ecs_engine.demos.horde.loot import Heart, Magnet
from ecs_engine.demos.horde.monsters import Monster
from ecs_engine.demos.horde.upgrades import ICONS, experience_needed, icon
from ecs_engine.demos.horde.witch import Vigil
from ecs_engine.demos.screens import GOLD, INK, MIST, PAPER, Best, label

MAP_SCALE = 16
MARKS = (
    (Monster, (212, 64, 76), 1),
    (Heart, (240, 136, 182), 2),
    (Magnet, (104, 180, 240), 2),
    (King, (165, 216, 94), 4),
    (PlayerInput, PAPER, 2),
)
"""Who shows on the minimap, in what colour, and how large."""


@dataclass
class Hud:
    """A resource that names the parts."""

    experience: int
    king: int
    king_name: int
    clock: int
    level: int
    counts: int


@component
class Badge:
    """Shows the rank of one upgrade."""

    upgrade: str


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def spawn_hud(world: World) -> None:
    def bar(point: Pivot, y: float, gauge: Bar) -> int:
        return world.spawn(Transform(y=y), ScreenAnchor(point), gauge)

    hud = Hud(
        experience=bar(Pivot.TOP_MIDDLE, -2, Bar(476, 6, 0, color=(104, 180, 240), background=(49, 44, 84))),
        king=bar(Pivot.BOTTOM_MIDDLE, 5, Bar(200, 7, color=(247, 154, 56), visible=False)),
        king_name=label(world, "", Pivot.BOTTOM_MIDDLE, 0, 12, color=GOLD),
        clock=label(world, "", Pivot.TOP_MIDDLE, 0, -7, size=20),
        level=label(world, "", Pivot.TOP_LEFT, 5, -9, color=GOLD),
        counts=label(world, "", Pivot.TOP_RIGHT, -5, -9, color=MIST),
    )
    world.add_resource(hud)
    if best := world.resource(Best).score:
        label(world, f"★ Best {best:,}", Pivot.BOTTOM_LEFT, 5, 3, color=GOLD)
    corner = Pivot.BOTTOM_RIGHT
    world.spawn(Transform(-4, 4), ScreenAnchor(corner), Sprite("minimap", pivot=corner))


class HudSystem(System):
    """Brings the writing and the bars up to date, fifteen times a second."""

    phase = Phase.LATE

    def process(self, dt: float) -> None:
        world, vigil, hud = self.world, self.world.resource(Vigil), self.world.resource(Hud)
        if world.steps % 4:
            return
        risen = len(world.table(Monster))
        world.get(hud.experience, Bar).value = min(vigil.experience / experience_needed(vigil.level), 1)
        world.get(hud.clock, Text).text = clock(vigil.time)
        world.get(hud.level, Text).text = f"Level {vigil.level}"
        world.get(hud.counts, Text).text = f"{risen:,} risen\n{vigil.kills:,} laid to rest"
        self.show_ranks(vigil)
        left = sum(health.current / health.maximum for _, (_, health) in world.query(King, Health))
        bar = world.get(hud.king, Bar)
        bar.visible, bar.value = left > 0, max(left, 0)
        world.get(hud.king_name, Text).text = "The Pumpkin King" if left > 0 else ""

    def show_ranks(self, vigil: Vigil) -> None:
        world = self.world
        for index, name in list(enumerate(vigil.ranks))[len(world.table(Badge)) :]:
            x, y = 13 + 19 * (index % 5), -32 - 20 * (index // 5)
            picture = Sprite(ICONS, icon(world, name))
            world.spawn(Transform(x, y), ScreenAnchor(Pivot.TOP_LEFT), picture)
            world.add(label(world, "", Pivot.TOP_LEFT, x + 3, y + 1), Badge(name))
        for _, (badge, text) in world.query(Badge, Text):
            text.text = str(vigil.rank(badge.upgrade))


class MinimapSystem(System):
    """Paints a picture, a pixel to a tile. It changes no state, so it runs only when a frame is drawn."""

    phase = Phase.RENDER

    def setup(self) -> None:
        width, height = WIDTH // MAP_SCALE, HEIGHT // MAP_SCALE
        self.picture = self.world.assets.add_picture("minimap", (width, height))
        self.blank = np.full((height, width, 4), (109, 116, 156, 255), np.uint8)
        self.blank[1:-1, 1:-1] = *INK, 215
        self.painted_at = -1

    def process(self, dt: float) -> None:
        if self.painted_at == self.world.steps // 8:
            return
        self.painted_at, pixels = self.world.steps // 8, self.blank.copy()
        for kind, color, size in MARKS:
            with self.world.columns(Transform, kind, read=(Transform, kind)) as (at, _):
                rows, columns = (HEIGHT - at.y) // MAP_SCALE - size // 2, at.x // MAP_SCALE - size // 2
            rows = rows.clip(1, len(pixels) - size - 1).astype(int)
            columns = columns.clip(1, pixels.shape[1] - size - 1).astype(int)
            for down, across in np.ndindex(size, size):
                pixels[rows + down, columns + across] = *color, 255
        self.picture.write(pixels)
