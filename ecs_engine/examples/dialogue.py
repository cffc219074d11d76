"""A cut-scene with dialogue, a typed answer and a choice, as one Sequence.

Enter or a click goes on, and the arrows choose.
"""

from ecs_engine import App, Assets, Screen, World, assets
from ecs_engine.components import Animator, Emit, Fade, Markup, PlayClip, Repeat
from ecs_engine.components import Say, Sequence, Sprite, Together, Transform, Tween
from ecs_engine.events import PlaySound
from ecs_engine.systems import standard_systems

BAT = "platformer/bat.sheet.toml"
TOLL = "Well met, [color=gold]{name}[/]! The toll is [b]one[/b] [icon=platformer/coin.sheet.toml]."


def bat_says(text: str, *, choices: dict[str, list[object]] | None = None, ask: str = "") -> Say:
    return Say(Markup(text), "Bat", portrait=BAT, choices=choices or (), ask=bool(ask), name=ask)


def build(world: World) -> None:
    for name in ("sky", "mountains", "forest"):
        world.spawn(Transform(240, 215), Sprite(f"platformer/{name}.png"))
    world.resource(Screen).background = (168, 105, 74)
    world.spawn(Transform(240, 94), Sprite("flappy/ground.png"))
    fox = world.spawn(
        Transform(0, 110, scale_x=2, scale_y=2), Sprite("platformer/hero.sheet.toml"), Animator()
    )
    world.spawn(Transform(300, 170, scale_x=2, scale_y=2), Sprite(BAT), Animator("fly"))

    def walk(start: float, end: float, seconds: float) -> list[object]:
        move = Tween("Transform.x", end, seconds, start=start, target=fox)
        return [PlayClip("walk", target=fox), move, PlayClip("idle", target=fox)]

    pay = [Emit(PlaySound("sounds/coin.wav")), bat_says("Go in peace, {name}."), walk(190, 540, 3)]
    scene = Repeat(
        0,
        Together(Tween("Fade.alpha", 0, 0.5), walk(-40, 190, 2)),
        bat_says("Halt! Who goes there?", ask="name"),
        bat_says(TOLL, choices={"Pay": pay, "Run": walk(190, 540, 0.8)}),
        Tween("Fade.alpha", 1, 0.5),
    )
    world.spawn(Fade(), Sequence([scene]))


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Dialogue").run()
