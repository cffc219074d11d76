"""Puts the night together, and ends it."""

from ecs_engine import System, World
from ecs_engine.components import (
    Ambient,
    Animator,
    Emit,
    Health,
    Invulnerability,
    Light,
    PlayerInput,
    Sequence,
    Sprite,
    Transform,
    Tween,
    Wait,
)
from ecs_engine.demos.horde.blows import BONES, CRUMBLE_STEPS, BlowSystem, CrumbleSystem
from ecs_engine.demos.horde.graveyard import AIR, HEIGHT, WIDTH, spawn_camera, spawn_graveyard
from ecs_engine.demos.horde.hud import HudSystem, MinimapSystem, clock, spawn_hud
from ecs_engine.demos.horde.king import Curse, King, KingSystem
from ecs_engine.demos.horde.loot import PickupSystem
from ecs_engine.demos.horde.monsters import HuntSystem, Monster, places_around, spawn_monsters
from ecs_engine.demos.horde.upgrades import LevelSystem
from ecs_engine.demos.horde.waves import WAVES, WaveSystem
from ecs_engine.demos.horde.weapons import SpellSystem
from ecs_engine.demos.horde.witch import BLOOD, Vigil, WitchSystem, bind_controls, shake, spawn_witch
from ecs_engine.demos.screens import Best, GameOver
from ecs_engine.events import Hit, PlaySound
from ecs_engine.systems import burst, within, world_position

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
    spawn_hud(world)
    fight = WitchSystem, WaveSystem, KingSystem, HuntSystem, SpellSystem, BlowSystem, CrumbleSystem
    for system in (*fight, PickupSystem, LevelSystem, EndingSystem, HudSystem, MinimapSystem):
        world.add_system(system())


class EndingSystem(System):
    """Plays the ending, when the witch or the King falls."""

    def process(self, dt: float) -> None:
        world, vigil = self.world, self.world.resource(Vigil)
        if vigil.won:
            self.brighten(vigil)
        if vigil.over:
            return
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

    def brighten(self, vigil: Vigil) -> None:
        """The sun comes up, and the dead crumble, the nearest first."""
        world, ambient = self.world, self.world.resource(Ambient)
        ambient.color = tuple(min(now + 1, day) for now, day in zip(ambient.color, DAWN, strict=True))
        if world.steps % CRUMBLE_STEPS == 0:
            crumbling = within(world, vigil.witch, WIDTH + HEIGHT, Monster)[:80]
            world.emit_many(Hit, attacker=vigil.witch, target=crumbling, damage=999)

    def end(self, vigil: Vigil, heading: str, after: float) -> None:
        world, vigil.over = self.world, True
        score, best = vigil.kills + KING_BONUS * vigil.won, world.resource(Best).score
        details = f"{clock(vigil.time)}    Level {vigil.level}    Score {score:,}\n"
        details += "New best!" if score > best else f"Best {best:,}"
        world.spawn(Sequence([Wait(after), Emit(GameOver(heading, details, won=vigil.won, score=score))]))
