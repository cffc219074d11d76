"""The title, pause, options and ending of all the demos. Each is a scene: a function that returns a World."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field

from ecs_engine import Assets, Settings, System, World
from ecs_engine.assets import FOLDER
from ecs_engine.components import (
    Ease,
    Menu,
    Music,
    Pivot,
    ScreenAnchor,
    Sprite,
    Text,
    Transform,
    Tween,
)
from ecs_engine.events import MenuChosen, MenuMoved, PlaySound, TweenFinished
from ecs_engine.systems import OptionsSystem, measure_text, standard_systems

INK, PAPER, MIST, GOLD = (33, 26, 51), (255, 250, 240), (205, 217, 232), (255, 210, 77)

DEBUG_KEYS = (
    "F1 inspector    F2 shapes    F3 markers    F4 pivots    F5 grid    F6 contacts\n"
    "F7 navmesh    F8 tiles    F9 entities    F10 HUD    F11 fullscreen"
)

ENDING_STEPS = 45
"""How long a bot looks at the ending."""

MOVES = {"left": "Left", "right": "Right", "up": "Up", "down": "Down"}


@dataclass(frozen=True)
class GameOver:
    """A game emits this to show its ending."""

    heading: str
    details: str = ""
    _: KW_ONLY
    won: bool = False
    score: int = 0


@dataclass
class Best:
    """A resource: the highest score of the earlier rounds."""

    score: int = 0


def new_world(dimensions: int = 2, *, seed: int = 0) -> World:
    """An empty world with every standard system and the demos' art."""
    return World(standard_systems(), Assets(FOLDER), dimensions, seed=seed)


def label(
    world: World,
    text: str,
    point: Pivot,
    x: float,
    y: float,
    *,
    size: int = 10,
    color: tuple[int, ...] = PAPER,
) -> int:
    """Outlined writing on the HUD, `x` and `y` from a point of the screen."""
    return world.spawn(Transform(x, y), ScreenAnchor(point), Text(text, size=size, color=color, outline=INK))


class PauseSystem(System):
    def __init__(self, scene: Callable[[], World]) -> None:
        self.scene = scene

    def process(self, dt: float) -> None:
        if self.world.input.pressed("pause"):
            self.world.scenes.push(self.scene)


class ResumeSystem(System):
    def process(self, dt: float) -> None:
        controls, scenes = self.world.input, self.world.scenes
        if (controls.pressed("pause") or controls.pressed("cancel")) and not scenes.requests:
            scenes.pop()


@dataclass(kw_only=True)
class Screens:
    """The scenes of one demo. `build` fills a world with the game, and `scenery` with the title's picture.

    `actions` are those that a player may rebind, with their labels, and `bind` makes those that are its own.
    """

    build: Callable[[World], object]
    scenery: Callable[[World], object]
    logo: str
    music: str
    controls: str
    dimensions: int = 2
    actions: Mapping[str, str] = field(default_factory=dict)
    bind: Callable[[World], object] = lambda world: None

    def title(self) -> World:
        world = new_world(self.dimensions)
        self.scenery(world)
        world.spawn(Music(self.music))
        logo = world.spawn(Transform(), ScreenAnchor(Pivot.CENTER), Sprite(self.logo))
        world.spawn(Tween("Transform.y", 64, 0.9, Ease.OUT_BOUNCE, start=170, target=logo))
        world.spawn(
            Tween("Transform.y", 68, 1.2, Ease.IN_OUT_SINE, delay=0.9, yoyo=True, times=0, target=logo)
        )
        hint = world.get(label(world, self.controls, Pivot.BOTTOM_MIDDLE, 0, 4), Text)
        _veil(world, Pivot.BOTTOM_MIDDLE, measure_text(world, hint)[1] + 6)
        # The moment of the choice seeds the game: each round differs, and a replay still repeats it.
        choices = {
            "Play": lambda: world.scenes.switch(self.play, world.steps),
            "Options": lambda: world.scenes.push(self.options),
            "Quit": world.scenes.quit,
        }
        _menu(world, -30, choices)
        return world

    def play(self, seed: int = 0) -> World:
        world = new_world(self.dimensions, seed=seed)
        world.add_resource(Best(world.resource(Settings).get("best", 0)))
        world.spawn(Music(self.music))
        self.build(world)
        world.add_system(PauseSystem(self.pause))
        world.on(GameOver, lambda result: world.scenes.push(self.ending, result))
        return world

    def pause(self) -> World:
        world = self._overlay("Paused", PAPER)
        world.add_system(ResumeSystem())
        label(world, self.controls, Pivot.CENTER, 0, 48, color=MIST)
        label(world, DEBUG_KEYS, Pivot.BOTTOM_MIDDLE, 0, 10, color=MIST)
        choices = {
            "Resume": world.scenes.pop,
            "Restart": lambda: _leave(world, self.play, world.steps),
            "Options": lambda: world.scenes.push(self.options),
            "Title": lambda: _leave(world, self.title),
        }
        _menu(world, -26, choices)
        return world

    def options(self) -> World:
        world = new_world()
        self.bind(world)
        world.spawn(Music(self.music))
        world.add_system(OptionsSystem({**self.actions, "pause": "Pause"}, sample="sounds/select.wav"))
        return world

    def ending(self, result: GameOver) -> World:
        world = self._overlay(result.heading, GOLD if result.won else PAPER)
        world.emit(PlaySound("sounds/win.wav" if result.won else "sounds/lose.wav"))
        settings = world.resource(Settings)
        settings.set("best", max(settings.get("best", 0), result.score))
        label(world, result.details, Pivot.CENTER, 0, 26, size=20, color=MIST)
        choices = {
            "Play again": lambda: _leave(world, self.play, world.steps),
            "Title": lambda: _leave(world, self.title),
        }
        menu = _menu(world, -50, choices)
        # The player may still be hammering the button that also confirms.
        world.get(menu, Menu).active = False
        world.add(menu, Tween("Text.alpha", 1, 0.6, Ease.IN_CUBIC, start=0))

        def wake(event: TweenFinished) -> None:
            if event.entity == menu:
                world.get(menu, Menu).active = True

        world.on(TweenFinished, wake)
        return world

    def _overlay(self, heading: str, color: tuple[int, ...]) -> World:
        world = new_world()
        world.spawn(Music(self.music, volume=0.3))
        world.add(_veil(world, Pivot.CENTER, 300), Tween("Sprite.alpha", 0.75, 0.15, start=0))
        words = label(world, heading, Pivot.CENTER, 0, 100, size=30, color=color)
        world.add(words, Tween("Transform.y", 84, 0.3, Ease.OUT_BACK))
        return world


def autoplay(bot: Callable[[World], object]) -> Callable[[World], None]:
    """A bot for a whole demo. It chooses Play, lets `bot` play, and prints the ending and quits there."""

    def play(world: World) -> None:
        menus = [str(text.text) for _, (_, text) in world.query(Menu, Text)]
        if not menus:
            bot(world)
        elif not menus[0].startswith("Play again"):
            world.input.tap("confirm")
        elif world.steps == ENDING_STEPS:
            print(*(text.text for _, (text,) in world.query(Text, without=Menu)), sep="\n")
            world.scenes.quit()

    return play


def _veil(world: World, point: Pivot, height: float) -> int:
    """Darken a band across the screen, by stretching a square of 3 pixels."""
    square = Sprite("ui/particle_square.png", pivot=point, tint=INK, alpha=0.75)
    return world.spawn(Transform(scale_x=200, scale_y=height / 3), ScreenAnchor(point), square)


def _menu(world: World, y: float, choices: dict[str, Callable[[], None]]) -> int:
    menu = label(world, "\n".join(choices), Pivot.CENTER, 0, y, size=20)
    world.add(menu, Menu(color=GOLD))
    world.on(MenuMoved, lambda _: world.emit(PlaySound("sounds/select.wav", volume=0.5)))
    world.on(MenuChosen, lambda _: world.emit(PlaySound("sounds/select.wav")))
    world.on(MenuChosen, lambda event: choices[event.item]())
    return menu


def _leave(world: World, scene: Callable[..., World], *args: object) -> None:
    """Close an overlay, and replace the game under it."""
    world.scenes.pop()
    world.scenes.switch(scene, *args)
