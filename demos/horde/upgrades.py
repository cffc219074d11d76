"""What the witch may learn at each level, and the scene in which she chooses."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ecs_engine import System, World
from ecs_engine.components import (
    Align,
    Button,
    Column,
    Health,
    Image,
    Invulnerability,
    Label,
    Parent,
    Pivot,
    Row,
    Timer,
    Tween,
)
from ecs_engine.demos.horde.witch import Vigil
from ecs_engine.demos.screens import GOLD, MIST, new_world
from ecs_engine.events import Clicked, FocusMoved, PlaySound, TimerFired

ICONS = "horde/icons.sheet.toml"
TOP_RANK = 5


class Upgrade(NamedTuple):
    title: str
    about: str
    more: str = ""
    """What each later rank adds, if `about` does not say."""


UPGRADES = {
    "sparks": Upgrade("Sparks", "Two more flames in the fan, and they pierce deeper"),
    "wisps": Upgrade("Wisps", "Cold fires circle you", "One more wisp, and all bite harder"),
    "bell": Upgrade("Grave bell", "A toll that throws back the crowd", "A wider, harder toll"),
    "storm": Upgrade("Storm", "Lightning falls among them", "One more bolt, and all strike harder"),
    "stars": Upgrade("Stardust", "A spiral of stars, without end", "Two more arms to the spiral"),
    "might": Upgrade("Black brew", "Every spell hurts a quarter more"),
    "haste": Upgrade("Hourglass", "Every spell comes sooner"),
    "boots": Upgrade("Boots", "Walk faster"),
    "magnet": Upgrade("Lodestone", "Gather gems from further off"),
    "heart": Upgrade("Stout heart", "More health, and heal by half"),
}


def experience_needed(level: int) -> int:
    return 2 * level * (level + 2)


def icon(world: World, name: str) -> int:
    return int(world.assets.sheet(ICONS).clips[name].frames[0])


def learn(world: World, name: str) -> None:
    vigil = world.resource(Vigil)
    vigil.ranks[name] = vigil.rank(name) + 1
    world.get(vigil.witch, Invulnerability).remaining = 0.6
    if name == "heart":
        health = world.get(vigil.witch, Health)
        health.maximum += 20
        health.current = min(health.current + health.maximum / 2, health.maximum)


class LevelSystem(System):
    def process(self, dt: float) -> None:
        world, vigil = self.world, self.world.resource(Vigil)
        if vigil.over or vigil.experience < experience_needed(vigil.level):
            return
        vigil.experience -= experience_needed(vigil.level)
        vigil.level += 1
        unlearnt = [name for name in UPGRADES if vigil.rank(name) < TOP_RANK]
        if offers := {name: vigil.rank(name) for name in world.random.permutation(unlearnt)[:3].tolist()}:
            world.scenes.push(choice, vigil.level, offers, partial(learn, world))


def choice(level: int, offers: dict[str, int], take: Callable[[str], None]) -> World:
    """A scene over the frozen game, with a card for each upgrade on offer and its present rank."""
    world = new_world()
    root = world.spawn(Column(modal=True, gap=10), Tween("Column.alpha", 1, 0.2, start=0))
    world.spawn(Parent(root), Label(f"Level {level}", size=20, color=GOLD, align=Align.CENTER))
    # The cards wake after a moment, since the player may still be steering or dashing.
    cards = world.spawn(Parent(root), Row(gap=8, enabled=False), Timer(0.35, repeat=False))
    for name, rank in offers.items():
        title, about, more = UPGRADES[name]
        face = Button(name=name, style="slot", width=116, height=124, align=Pivot.TOP_MIDDLE)
        card = world.spawn(Parent(cards), face)
        world.spawn(Parent(card), Image(ICONS, icon(world, name), width=36, height=36))
        world.spawn(Parent(card), Label(title, color=GOLD))
        world.spawn(Parent(card), Label("★" * (rank + 1) if rank else "New!"))
        world.spawn(Parent(card), Label(more if rank and more else about, color=MIST, align=Align.CENTER))

    def on_click(event: Clicked) -> None:
        take(event.name)
        world.emit(PlaySound("sounds/pickup.wav"))
        world.scenes.pop()

    world.on(Clicked, on_click)
    world.on(TimerFired, lambda _: setattr(world.get(cards, Row), "enabled", True))
    world.on(FocusMoved, lambda _: world.emit(PlaySound("sounds/select.wav", volume=0.5)))
    world.emit(PlaySound("sounds/score.wav"))
    return world
