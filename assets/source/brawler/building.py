"""Floors, walls and the plan. Lines on floors are 2 pixels thick, since the camera halves their height."""

from ecs_engine.assets.source.kit.canvas import Canvas
from ecs_engine.assets.source.kit.noise import scatter
from ecs_engine.assets.source.kit.palette import Ink
from ecs_engine.assets.source.kit.sheet import Clip, Files, sheet

WALL = 64, 80

TILE = 16
"""Pixels to a unit of the floor plan."""

PLAN = {
    "open_plan": [(0, 4, 0), (6, 4, 0), (6, 0, 0), (24, 0, 0), (24, 16, 0), (0, 16, 0)],
    "kitchen": [(24, -2, 0), (40, -2, 0), (40, 9, 0), (24, 9, 0)],
    "ramp": [(24, 9, 0), (28, 9, 2), (28, 16, 2), (24, 16, 0)],
    "corner_office": [(28, 9, 2), (40, 9, 2), (40, 16, 2), (28, 16, 2)],
}


def _floor_plan() -> str:
    """An OBJ file with y up, as a modelling tool would export it."""
    lines, count = [f"# The walkable floor of the office. A unit is {TILE} pixels."], 0
    for name, corners in PLAN.items():
        lines += [f"o {name}", *(f"v {x} {z} {-y}" for x, y, z in corners)]
        lines.append("f " + " ".join(str(count + index + 1) for index in range(len(corners))))
        count += len(corners)
    return "\n".join(lines) + "\n"


def _carpet() -> Canvas:
    canvas = Canvas(32, 32, Ink.SLATE)
    canvas.fill(
        (canvas.column == 0) & (canvas.row % 4 < 2) | (canvas.row < 2) & (canvas.column % 2 == 0), Ink.DUSK
    )
    canvas.stamp(".e. .e. e.e e.e .e. .e.", 15, 14)
    return canvas


def _floor_tiles() -> Canvas:
    canvas = Canvas(32, 32, Ink.STEEL)
    canvas.fill((canvas.column < 16) == (canvas.row < 16), Ink.MIST)
    return canvas


def _ramp() -> Canvas:
    canvas = Canvas(16, 16, Ink.STEEL)
    canvas.fill(canvas.column % 8 == 0, Ink.SLATE)
    canvas.fill(canvas.column % 8 == 1, Ink.MIST)
    return canvas


def _red_carpet() -> Canvas:
    canvas = Canvas(32, 32, Ink.WINE)
    canvas.fill(abs(abs(canvas.x - 16) + abs(canvas.y - 16) - 16) < 1.5, Ink.RED)
    canvas.box(15, 14, 2, 4, Ink.GOLD)
    return canvas


def _panelling() -> Canvas:
    canvas = Canvas(16, 32, Ink.UMBER)
    canvas.solid(canvas.rect(1, 0, 15, 29), Ink.BROWN, shiny=False)
    return canvas


def _railing() -> Canvas:
    canvas = Canvas(64, 18)
    for left in range(3, 64, 16):
        canvas.box(left, 2, 2, 16, Ink.ORANGE)
    canvas.solid(canvas.rect(0, 0, 64, 3), Ink.GOLD)
    return canvas


def _facade() -> Canvas:
    """The storeys below, where a few lights are still on."""
    canvas = Canvas(128, 64, Ink.NIGHT)
    for top in (0, 32):
        canvas.box(0, top, 128, 5, Ink.DUSK)
        for left in range(2, 128, 16):
            lit = (left * 5 + top * 3) % 7 < 2
            canvas.solid(canvas.rect(left, top + 10, 12, 17), Ink.TAN if lit else Ink.NAVY, shiny=False)
            canvas.box(left, top + 10, 12, 3, Ink.CLAY if lit else Ink.BLACK)
    return canvas


def _city() -> Canvas:
    canvas = Canvas(480, 270)
    canvas.gradient(canvas.y / 110, (Ink.BLACK, Ink.NIGHT, Ink.PLUM, Ink.VIOLET))
    for x, y in scatter(50, 480, 50, 3):
        canvas.box(x, y, 1, 1, Ink.STEEL)
    for seed, highest, ink, lamp in ((1, 30, Ink.NIGHT, Ink.DUSK), (2, 100, Ink.BLACK, Ink.CLAY)):
        for left, (narrower, lower) in zip(range(0, 480, 30), scatter(16, 10, 70, seed), strict=True):
            tower = Canvas(32 - narrower, 270, ink)
            windows = (tower.column % 5 > 2) & (tower.row % 7 > 3) & (tower.column < tower.width - 2)
            tower.fill(windows & ((tower.column // 5 * 3 + (tower.row // 7) ** 2 + left) % 7 < 2), lamp)
            canvas.stamp_around(tower, left + 11 * seed, highest + lower)
    canvas.box(0, 230, 480, 40, Ink.BLACK)
    return canvas


def _wall() -> Canvas:
    canvas = Canvas(*WALL, Ink.SAND)
    canvas.fill((canvas.column % 8 == 4) & (canvas.row % 4 > 0), Ink.CREAM)
    canvas.box(0, 60, 64, 20, Ink.TEAL)
    canvas.fill((canvas.row > 59) & (canvas.column % 16 == 0), Ink.PINE)
    for top, height, ink in (
        (0, 3, Ink.WHITE),
        (3, 2, Ink.TAN),
        (58, 2, Ink.WHITE),
        (60, 2, Ink.PINE),
        (76, 4, Ink.NIGHT),
    ):
        canvas.box(0, top, 64, height, ink)
    return canvas


def _window_wall() -> Canvas:
    canvas, view = _wall(), Canvas(44, 36)
    view.gradient(view.y / 36, (Ink.PLUM, Ink.VIOLET, Ink.PINK, Ink.PEACH))
    for left, top, width in ((0, 20, 7), (9, 12, 8), (18, 26, 6), (26, 17, 9), (37, 23, 7)):
        view.box(left, top, width, 36, Ink.NIGHT)
        lamps = view.rect(left + 1, top + 2, width - 2, 36) & (view.column % 2 == 0) & (view.row % 4 < 2)
        view.fill(lamps & ((view.column * 3 + view.row // 4 * 7) % 5 < 3), Ink.GOLD)
    view.fill((view.row < 6) & (view.row % 3 < 2), Ink.MIST)
    view.box(21, 0, 2, 36, Ink.WHITE)
    canvas.box(7, 10, 50, 43, Ink.CLAY)
    canvas.solid(canvas.rect(8, 11, 48, 40) | canvas.rect(6, 49, 52, 3), Ink.WHITE)
    canvas.stamp(view, 10, 13)
    return canvas


def _chart_wall() -> Canvas:
    canvas = _wall()
    canvas.solid(canvas.rect(6, 15, 34, 26), Ink.SLATE)
    canvas.box(8, 17, 30, 22, Ink.WHITE)
    for left, height in ((11, 14), (17, 10), (23, 11), (29, 4)):
        canvas.box(left, 37 - height, 4, height, Ink.SKY)
    canvas.fill(canvas.stroke(0.8, (11, 20), (19, 24), (25, 22), (35, 33)), Ink.RED)
    canvas.fill(canvas.oval(51, 22, 7), Ink.NIGHT)
    canvas.fill(canvas.oval(51, 22, 5.5), Ink.WHITE)
    canvas.stamp("...k ...k ...k ...k kkkr", 48, 18)
    return canvas


def _lift(gap: int) -> Canvas:
    canvas = Canvas(48, 68)
    canvas.solid(canvas.rect(0, 8, 48, 60) | canvas.rect(16, 0, 16, 8), Ink.DUSK)
    canvas.box(19, 2, 10, 4, Ink.GOLD if gap else Ink.NIGHT)
    canvas.gradient(canvas.y / 68, (Ink.WHITE, Ink.CREAM, Ink.GOLD), within=canvas.rect(4, 12, 40, 56))
    for left in (4, 24 + gap):
        canvas.solid(canvas.rect(left, 12, 20 - gap, 56), Ink.STEEL)
        canvas.box(left, 40, 19 - gap, 3, Ink.MIST)
    return canvas


def files() -> Files:
    doors = [_lift(gap) for gap in (0, 6, 12, 18)]
    return {
        "floor.obj": _floor_plan(),
        "carpet.png": _carpet(),
        "red_carpet.png": _red_carpet(),
        "tiles.png": _floor_tiles(),
        "ramp.png": _ramp(),
        "panelling.png": _panelling(),
        "railing.png": _railing(),
        "facade.png": _facade(),
        "city.png": _city(),
        "wall.png": _wall(),
        "wall_window.png": _window_wall(),
        "wall_chart.png": _chart_wall(),
        **sheet(
            "lift",
            "bottom_middle",
            shut=Clip(doors[:1]),
            open=Clip([*doors[1:], *doors[3:] * 7, *doors[2::-1]], 12, loop=False),
        ),
    }
