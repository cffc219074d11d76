"""Enemies, pickups and machinery."""

from ecs_engine.assets.source.kit.canvas import Canvas, sprite
from ecs_engine.assets.source.kit.effects import bobbing, star
from ecs_engine.assets.source.kit.noise import direction, wave
from ecs_engine.assets.source.kit.palette import Ink
from ecs_engine.assets.source.kit.sheet import Clip, Files, sheet
from ecs_engine.assets.source.ui import HEART


def _beetle(step: float, height: float = 10) -> Canvas:
    canvas, alive = Canvas(24, 16), height >= 9
    floor = 12 + (step % 180 == 60) if alive else 15
    spread = 7.5 if alive else 9.5
    for leg, x in enumerate((6, 10, 14)):
        forward, lift = direction(step + 180 * leg, 1.6)
        canvas.fill(canvas.stroke(0.8, (x, floor - 1), (x + forward, 14.5 + min(0, lift))), Ink.DUSK)
    canvas.ball(10.5, floor - 1, spread, height - 1, Ink.VIOLET, canvas.y < floor)
    for x, up in ((6, 0.35), (10, 0.7), (12, 0.3)):
        canvas.fill(canvas.oval(x, floor - height * up, 1.2) & canvas.painted, Ink.GOLD)
    canvas.solid(
        canvas.oval(18, floor - 3, 3.6, 3.4 if alive else 2.6), Ink.SLATE, edge=Ink.BLACK, shiny=False
    )
    canvas.stamp("...q ..qa .qa.", 19, floor - 9 + (not alive) * 2)
    canvas.stamp("kk. wwk wkk www" if alive else "w.w .w. w.w", 17, floor - 6 + (not alive))
    return canvas.outlined()


def _bat(beat: float, *, alive: bool = True) -> Canvas:
    canvas = Canvas(28, 22)
    lift = direction(beat)[0]
    y = round(11 + lift)
    wrist, tip = (7, y - 2 - 5 * lift), (1.5 + abs(lift), y - 8 * lift)
    wing = canvas.polygon(
        (12, y - 2), wrist, tip, (5, y + 2 - 4 * lift), (7, y + 4 - 3 * lift), (9, y + 2), (12, y + 3)
    )
    bone = canvas.stroke(0.8, (12, y - 1), wrist, tip)
    canvas.fill(wing | wing[:, ::-1], Ink.PINK)
    canvas.fill(bone | bone[:, ::-1], Ink.PLUM)
    canvas.stamp("V......V VV....VV VpV..VpV", 10, y - 6)
    canvas.ball(14, y, 4.6, 4.4, Ink.VIOLET)
    canvas.stamp("yy.yy yk.yk ..... kkkkk .w.w." if alive else "..... kk.kk ..... .kkk. .krk.", 12, y - 2)
    return canvas.outlined()


def _coin(half_width: float) -> Canvas:
    canvas = Canvas(12, 12)
    canvas.solid(canvas.oval(6, 6, half_width, 5), Ink.GOLD)
    canvas.fill(canvas.oval(6, 6, half_width * 0.56, 3), Ink.ORANGE)
    canvas.fill(canvas.oval(6.6, 6.6, half_width * 0.4, 2.4), Ink.GOLD)
    canvas.fill(canvas.oval(6 - half_width * 0.5, 3.5, 0.8, 1), Ink.WHITE)
    return canvas.outlined(Ink.BROWN)


def _dust(age: int) -> Canvas:
    canvas, radius = Canvas(20, 12), (2, 3, 2.8, 2, 1.2)[age]
    for x, y in (
        (10, 10 - 1.6 * age),
        (7.5 - 1.3 * age, 10.5 - 0.6 * age),
        (12.5 + 1.3 * age, 10.5 - 0.9 * age),
    ):
        canvas.solid(canvas.oval(x, y, radius), Ink.WHITE)
    return canvas


def _anchor() -> Canvas:
    canvas = Canvas(14, 14)
    canvas.solid(canvas.oval(7, 7, 6) & ~canvas.oval(7, 7, 3.2), Ink.GOLD)
    canvas.solid(canvas.rect(5, 1, 4, 4), Ink.STEEL)
    return canvas.outlined()


def _lift() -> Canvas:
    canvas = Canvas(48, 8)
    canvas.solid(canvas.rect(1, 1, 46, 6), Ink.TAN, 2)
    canvas.fill((canvas.column % 9 == 6) & canvas.painted, Ink.BROWN)
    for left in (1, 41):
        canvas.solid(canvas.rect(left, 1, 6, 6), Ink.STEEL)
        canvas.stamp("wm md", left + 2, 3)
    return canvas.outlined()


def _crate() -> Canvas:
    canvas = Canvas(16, 16)
    inside = canvas.rect(3, 3, 10, 10)
    canvas.fill(inside, Ink.CLAY)
    canvas.fill(inside & (canvas.column % 3 == 0), Ink.BROWN)
    canvas.solid(inside & canvas.stroke(1.5, (3, 13), (13, 3)), Ink.TAN, shiny=False)
    canvas.solid(canvas.rect(1, 1, 14, 14) & ~inside, Ink.TAN, edge=Ink.BROWN)
    canvas.fill((canvas.column % 11 == 2) & (canvas.row % 11 == 2), Ink.UMBER)
    return canvas.outlined()


def _flag(phase: float) -> Canvas:
    canvas = Canvas(28, 48)
    along = canvas.x - 5
    ripple = wave(along / 18 - phase) * along / 9
    down = canvas.y - 7 - ripple
    cloth = (along > 0) & (along < 21) & (down > 0) & (down < 15)
    canvas.fill(cloth, Ink.WHITE)
    canvas.fill(cloth & ((along // 5.25 + down // 5) % 2 == 0), Ink.RED)
    canvas.darken(cloth & (wave(along / 18 - phase + 0.25) < -0.6))
    canvas.solid(canvas.rect(3, 5, 2, 42), Ink.MIST)
    canvas.ball(4, 4, 2.6, 2.6, Ink.GOLD)
    canvas.solid(canvas.rect(1, 44, 6, 4), Ink.SLATE)
    return canvas.outlined()


def _lantern(flame: float) -> Canvas:
    canvas = Canvas(16, 32)
    canvas.solid(canvas.rect(7, 14, 3, 16), Ink.CLAY)
    canvas.solid(canvas.rect(4, 28, 9, 4) | canvas.rect(4, 14, 9, 2), Ink.SLATE)
    canvas.box(4, 6, 9, 8, Ink.SLATE)
    canvas.box(5, 6, 7, 8, Ink.ORANGE if flame else Ink.NIGHT)
    canvas.solid(canvas.polygon((8.5, 0.5), (15.5, 6), (1.5, 6)), Ink.RED if flame else Ink.SLATE)
    if flame:
        canvas.fill(canvas.oval(8.5, 10.5, flame, 3.6), Ink.GOLD)
        canvas.fill(canvas.oval(8.5, 11, flame / 2, flame * 0.8), Ink.WHITE)
    return canvas.outlined()


def files() -> Files:
    sparkles = [star(13, 4, size, size / 3.2, (Ink.GOLD, Ink.WHITE)) for size in (3, 6.5, 5, 3.5, 2)]
    return {
        **sheet(
            "beetle",
            "bottom_middle",
            walk=Clip([_beetle(step) for step in range(0, 360, 60)]),
            death=Clip([_beetle(0, height) for height in (7, 4, 6, 5)], 12, loop=False),
        ),
        **sheet(
            "bat",
            fly=Clip([_bat(beat) for beat in (0, 50, 110, 180, 240, 290)], 12),
            death=Clip([_bat(beat, alive=False) for beat in (180, 90, 0)], loop=False),
        ),
        **sheet("coin", spin=Clip([_coin(half_width) for half_width in (5, 4.2, 2.6, 1.2, 2.6, 4.2)])),
        **sheet("heart", float=Clip(bobbing(sprite(HEART)), 8)),
        **sheet("dust", "bottom_middle", puff=Clip([_dust(age) for age in range(5)], 16, loop=False)),
        **sheet("sparkle", twinkle=Clip(sparkles, 16, loop=False)),
        **sheet("flag", (4, 48), wave=Clip([_flag(index / 6) for index in range(6)])),
        **sheet(
            "checkpoint",
            "bottom_middle",
            off=Clip([_lantern(0)]),
            on=Clip([_lantern(flame) for flame in (2.4, 3, 3.5, 2.8)], 8),
        ),
        "hook.png": sprite("..mww... ....mw.. .....mw. tcmmmmww .....em. ....em.. ..eem..."),
        "chain.png": sprite(".mw. e..m .se."),
        "anchor.png": _anchor(),
        "lift.png": _lift(),
        "crate.png": _crate(),
    }
