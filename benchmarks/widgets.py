"""What idle widgets add to a small game's frame, and what a long list costs against a short one."""

from collections.abc import Callable
from statistics import median

from benchmarks import small_game
from benchmarks.frames import prepare
from benchmarks.report import Row, Study, figure, marked
from benchmarks.trial import Trial
from benchmarks.workers import Side, alternate, scaled
from ecs_engine import Assets, Renderer, World, assets
from ecs_engine.components import (
    Button,
    Grid,
    Image,
    Label,
    Panel,
    Parent,
    ProgressBar,
    ScrollList,
    Slider,
    Toggle,
)
from ecs_engine.systems import RenderSystem, WidgetSystem

PANEL, SELECTION = (49, 44, 84), (60, 118, 204)
"""Colours of the built-in theme."""

MOST = 1.2

DRAWING = {"prepared": "prepare and upload", "gl": "drawn by OpenGL", "software": "drawn in software"}


def fill_screen(world: World, count: int) -> None:
    """A panel over nearly the whole screen, with a grid of six kinds of widget."""
    grid = world.spawn(Parent(world.spawn(Panel(padding=6))), Grid(15, gap=0))
    for number in range(count - 2):
        kinds = (
            Button(str(number)),
            Label("Item"),
            Toggle(on=True),
            Slider(0.5, width=30),
            ProgressBar(0.5, width=30),
            Image("ui/heart_full.png"),
        )
        world.spawn(Parent(grid), kinds[number % len(kinds)])


def _frame(world: World, drawing: str) -> Callable[[], None]:
    def frame() -> None:
        world.step()
        if drawing == "prepared":
            prepare(world, 0.5)
            return
        world.render(0.5)
        if drawing == "gl":
            from OpenGL.GL import glFinish

            glFinish()

    return frame


def _share(world: World, renderer: Renderer, color: tuple[int, ...]) -> float:
    world.render()
    return float((renderer.pixels()[..., :3] == color).all(axis=2).mean())


def idle(count: int, drawing: str) -> Trial:
    """The hero stands still on both sides, since widgets take the keys. The outcome is whether they show."""
    renderer = Renderer.offscreen(480, 270, backend="software" if drawing == "software" else "gl")
    world = small_game.build(renderer)
    world.input.release("right")
    if count:
        fill_screen(world, count)
    return Trial(_frame(world, drawing), lambda: _share(world, renderer, PANEL) > 0.3).after(60)


def scrolling(count: int) -> Trial:
    """Twelve rows show, and the list moves in every frame. The outcome is whether its selection shows."""
    renderer = Renderer.offscreen(480, 270, backend="gl")
    world = World([WidgetSystem(), RenderSystem(renderer)], Assets(assets.FOLDER))
    rows = ScrollList([f"Row {number:05}" for number in range(count)], rows=12)
    world.spawn(rows)

    def jump() -> None:
        rows.selected = count - 1 - rows.selected

    return Trial(_frame(world, "prepared"), lambda: _share(world, renderer, SELECTION) > 0.005, before=jump)


def _row(name: str, maker: Callable[..., Trial], scenes: list[dict], shown: list[bool], effort: float) -> Row:
    results = alternate([(Side(maker), scene) for scene in scenes], scaled(600, effort))
    assert [result.outcome for result in results] == shown, "the widgets were not drawn"
    base, more = (median(result.seconds) * 1000 for result in results)
    return (
        name,
        figure(base),
        figure(more),
        marked(f"{more / base:.2f}", holds=more / base <= MOST),
        f"{MOST}",
    )


def rows(effort: float) -> list[Row]:
    found = [
        _row(
            f"A small game without and with 200 idle widgets, {words}",
            idle,
            [{"count": count, "drawing": drawing} for count in (0, 200)],
            [False, True],
            effort,
        )
        for drawing, words in DRAWING.items()
    ]
    lists = [{"count": 30}, {"count": 10_000}]
    return [*found, _row("Scrolling a list of 30 and of 10,000 rows", scrolling, lists, [True, True], effort)]


WIDGETS = Study("widgets", ("A frame with widgets", "First, ms", "Second, ms", "Ratio", "Must"), rows)
