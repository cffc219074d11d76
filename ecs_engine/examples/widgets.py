"""Widgets: a form that makes a hero.

The mouse, the arrows with Enter, or a pad work it.
"""

from ecs_engine import App, Assets, World, assets
from ecs_engine.components import Animator, Button, Choice, Ease, Grid, Label, Panel
from ecs_engine.components import Parent, Pivot, ScreenAnchor, Slider, Sprite, Text
from ecs_engine.components import TextField, TileMap, Toggle, Tooltip, Transform, Tween
from ecs_engine.events import Clicked, ValueChanged
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)
KINDS = "witch", "skeleton", "ghoul", "ghost"


def build(world: World) -> None:
    world.spawn(Transform(-220, -340), TileMap("horde/graveyard.ldtk"))
    place, sprite = Transform(360, 120, scale_x=5, scale_y=5), Sprite("horde/witch.sheet.toml")
    hero = world.spawn(place, sprite, animator := Animator("walk"))
    world.spawn(Transform(360, 40), name := Text("", size=20, outline=INK))

    panel = world.spawn(Panel(width=210), ScreenAnchor(Pivot.MIDDLE_LEFT), Transform(20, 0))
    world.spawn(Parent(panel), Label("New hero", size=20))
    form = world.spawn(Parent(panel), Grid(columns=2))
    for widget in (
        Choice(KINDS, name="Kind", grow=1),
        TextField(name="Name", placeholder="Type one", max_length=12),
        Slider(5, low=2, high=8, step=1, name="Size"),
        Toggle(on=True, name="Walks"),
    ):
        world.spawn(Parent(form), Label(widget.name, name=f"{widget.name} label"))
        world.spawn(Parent(form), widget)
    world.spawn(Parent(panel), Button("Jump"), Tooltip("For joy"))

    def change(event: ValueChanged) -> None:
        match event.name, event.value:
            case "Kind", int(index):
                sprite.sheet = f"horde/{KINDS[index]}.sheet.toml"
            case "Name", str(text):
                name.text = text
            case "Size", float(size) | int(size):
                place.scale_x = place.scale_y = size
            case "Walks", walks:
                animator.paused = not walks

    def jump(event: Clicked) -> None:
        world.add(hero, Tween("Transform.y", 170, 0.25, Ease.OUT_QUAD, start=120, yoyo=True))

    world.on(ValueChanged, change)
    world.on(Clicked, jump)


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Widgets").run()
