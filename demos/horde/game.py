"""Puts the night together, and ends it."""

from ecs_engine import System, World
from ecs_engine.components import (
    Ambient,
    Animator,
    Emit,
    Health,
    Invulnerability,
    Lifetime,
    Light,
    Pivot,
    PlayerInput,
    Sequence,
    Sprite,
    Transform,
    Tween,
    Wait,
)
from ecs_engine.demos.horde.graveyard import AIR, WIDTH, spawn_camera, spawn_graveyard
from ecs_engine.demos.horde.hud import HudSystem, MinimapSystem, clock, spawn_hud
from ecs_engine.demos.horde.king import KING_COMES, Curse, King, KingSystem
from ecs_engine.demos.horde.loot import BONES, BlowSystem, PickupSystem
from ecs_engine.demos.horde.monsters import (
    WAVES,
    HuntSystem,
    Monster,
    WaveSystem,
    night_of,
    places_around,
    spawn_monsters,
    spawn_night,
)
from ecs_engine.demos.horde.upgrades import LevelSystem
from ecs_engine.demos.horde.weapons import SpellSystem
from ecs_engine.demos.horde.witch import BLOOD, Vigil, WitchSystem, bind_controls, shake, spawn_witch
from ecs_engine.demos.screens import GOLD, Best, GameOver, label
from ecs_engine.events import Hit, PlaySound
from ecs_engine.systems import burst, within, world_position

NEWS = {
    1: "Keep the light until dawn",
    80: "Wings in the dark",
    140: "The graves are opening",
    190: "All of them are awake",
    KING_COMES: "The Pumpkin King!",
}
"""What is announced, and at which second."""

DAWN, DAWN_TIME, KING_BONUS = (255, 226, 200), 3, 10_000


def scenery(world: World) -> None:
    """The title's picture: the dead wait at the edge of the light."""
    x, y = spawn_graveyard(world)
    lantern = Light(150, (255, 205, 130), intensity=1.25)
    world.spawn(Transform(x - 120, y), Sprite("horde/witch.sheet.toml", layer=AIR), Animator("idle"), lantern)
    spawn_camera(world, follow=world.spawn(Transform(x, y + 20)))
    for kind, share in WAVES[-1].mix.items():
        spawn_monsters(world, kind, places_around(world, (x, y), int(700 * share), distance=215))


def build(world: World) -> None:
    bind_controls(world)
    spawn_witch(world, *spawn_graveyard(world))
    spawn_night(world)
    spawn_hud(world)
    rules = (
        WitchSystem,
        WaveSystem,
        KingSystem,
        HuntSystem,
        SpellSystem,
        BlowSystem,
        PickupSystem,
        LevelSystem,
    )
    for system in (*rules, EndingSystem, HudSystem, MinimapSystem):
        world.add_system(system())


def announce(world: World, words: str) -> None:
    news = label(world, words, Pivot.CENTER, 0, 70, size=20, color=GOLD)
    world.add(news, Tween("Text.alpha", 0, 0.5, delay=2.5))
    world.add(news, Lifetime(3))


class EndingSystem(System):
    """Tells the news of the night. When the witch or the King falls, it plays the ending."""

    def process(self, dt: float) -> None:
        world, vigil, night = self.world, self.world.resource(Vigil), night_of(self.world)
        if vigil.won:
            self.brighten(vigil, dt)
        if vigil.over:
            return
        for second, words in NEWS.items():
            if night.time - dt < second <= night.time:
                announce(world, words)
        if world.get(vigil.witch, Health).current <= 0:
            self.lose(vigil)
        for king, (_, health) in world.query(King, Health):
            if health.current <= 0 and not vigil.over:
                self.win(vigil, king)

    def lose(self, vigil: Vigil) -> None:
        world = self.world
        burst(world, BLOOD, 60, world_position(world, vigil.witch))
        world.get(vigil.witch, PlayerInput).enabled = False
        world.add(vigil.witch, Tween("Light.radius", 0, 1))
        world.spawn(Tween("Sprite.alpha", 0, 1, target=vigil.witch))
        self.end(vigil, "The light goes out", after=1.3)

    def win(self, vigil: Vigil, king: int) -> None:
        world, vigil.won = self.world, True
        burst(world, BONES, 300, world_position(world, king))
        world.despawn_many([king, *world.entities(Curse)])
        world.get(vigil.witch, Invulnerability).remaining = 2 * DAWN_TIME
        world.emit(PlaySound("sounds/roar.wav", pitch=0.7))
        shake(world, 12)
        self.end(vigil, "Dawn", after=DAWN_TIME + 0.5)

    def brighten(self, vigil: Vigil, dt: float) -> None:
        """The sun comes up, and the dead crumble, the nearest first."""
        world, ambient = self.world, self.world.resource(Ambient)
        ambient.color = tuple(now + (day - now) * dt for now, day in zip(ambient.color, DAWN, strict=True))
        crumbling = within(world, vigil.witch, WIDTH, Monster)[:14]
        world.emit_many(Hit, attacker=vigil.witch, target=crumbling, damage=999)

    def end(self, vigil: Vigil, heading: str, after: float) -> None:
        world, vigil.over = self.world, True
        score, best = vigil.kills + KING_BONUS * vigil.won, world.resource(Best).score
        details = f"{clock(night_of(world).time)}    Level {vigil.level}    Score {score:,}\n"
        details += "New best!" if score > best else f"Best {best:,}"
        world.spawn(Sequence([Wait(after), Emit(GameOver(heading, details, won=vigil.won, score=score))]))
