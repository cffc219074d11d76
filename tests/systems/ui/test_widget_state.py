import random

import pytest

from ecs_engine import App, World
from ecs_engine.components import (
    Button,
    Choice,
    Grid,
    Label,
    Markup,
    Panel,
    Parent,
    ScrollArea,
    ScrollList,
    Slider,
    TextField,
    Theme,
    Toggle,
    Tooltip,
    Transform,
    Tween,
)
from ecs_engine.events import Cancelled, Clicked
from ecs_engine.systems import WidgetSystem, standard_systems, widget_rect

CONTROLS = "pad:up pad:down pad:left pad:right pad:a pad:b key:tab key:enter key:end mouse:left mouse:left"


def rules(world):
    def ask(event):
        dialog = world.spawn(Panel(modal=True))
        world.spawn(Parent(dialog), TextField("name"))

    world.on(Clicked, ask)
    world.on(Cancelled, lambda event: world.despawn(event.entity))
    return world


def build(world):
    world.add_resource(Theme(gap=2))
    grid = world.spawn(Parent(world.spawn(Panel())), Grid(2))
    area = world.spawn(Parent(grid), ScrollArea(height=50))
    lines = [str(number) for number in range(50)]
    for widget in (ScrollList(lines), TextField(), Slider(), Choice(lines), Label(Markup("[b]Hi[/b]"))):
        world.spawn(Parent(grid), widget, Tooltip("Help"))
    for widget in (Button("Ask"), *(Toggle(line) for line in lines[:5])):
        world.spawn(Parent(area), widget)
    return world


def mash(controls, seed):
    """Each call leaves nothing held, or on its way, two steps later."""
    dice = random.Random(seed)
    controls.move_mouse(dice.uniform(140, 340), dice.uniform(60, 210))
    controls.tap(dice.choice(CONTROLS.split()))
    controls.scroll(dice.choice([0, 0, 0, -0.7]))
    controls.compose("ni" * (dice.random() < 0.1))
    controls.type_key(dice.choice(["left", "backspace", "a", "x", "v"]), ctrl=True, shift=dice.random() < 0.5)
    if dice.random() < 0.5:
        controls.type("é ")


def play(world, seeds):
    hashes = []
    for seed in seeds:
        world.input.copy_text("pasted")
        mash(world.input, seed)
        world.step()
        world.step()
        hashes.append(world.state_hash())
    return hashes


@pytest.mark.parametrize("start", [0, 1000, 2000])
def test_a_save_in_the_middle_of_play_goes_on_alike(tmp_path, start):
    world = build(rules(World([WidgetSystem()])))
    play(world, range(start, start + 40))
    world.save(tmp_path / "save")
    snapshot, later = world.snapshot(), range(start + 40, start + 90)
    expected = play(world, later)
    world.restore(snapshot)
    assert play(world, later) == expected
    loaded = rules(World([WidgetSystem()]))
    loaded.load(tmp_path / "save")
    assert play(loaded, later) == expected


def test_going_back_to_before_the_widgets_leaves_no_trace_of_them():
    world = World([WidgetSystem()])
    snapshot, expected = world.snapshot(), play(world, range(3))
    play(build(world), range(3))
    world.restore(snapshot)
    assert play(world, range(3)) == expected


def test_a_replay_holds_typing_and_the_clipboard(tmp_path, capsys):
    def bot(world):
        if world.steps % 2:
            mash(world.input, world.steps)

    first, second = (build(rules(World(standard_systems()))) for _ in range(2))
    App(first).run(["--headless", "--frames", "200", "--record", str(tmp_path / "run")], bot=bot)
    App(second).run(["--headless", "--replay", str(tmp_path / "run")])
    assert "200 of 200 steps replayed identically" in capsys.readouterr().out
    assert [field.text for _, (field,) in second.query(TextField)] not in ([""], ["", "name"])


def test_a_tween_slides_a_root_and_fades_it():
    world = World(standard_systems())
    panel = world.spawn(Panel(), Transform(0, 100), Tween("Panel.alpha", 1, 0.1, start=0))
    world.spawn(Tween("Transform.y", 0, 0.1, target=panel))
    world.step(0.05)
    assert (world.get(panel, Panel).alpha, widget_rect(world, panel)[1]) == (0.5, 127 + 50)
